#include "core/report/listings.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/config/config.h"
#include "core/report/json_writer.h"
#include "core/session/metric_list.h"

static bool is_json(const Format *format) {
    return format && format->write == report_json;
}

static void write_metric(const ListedMetric *metric, Buf *out) {
    const char *unit = quantity_scale(metric->info.unit, 1, 1).name;
    buf_add(out, "{");
    json_string_member(out, "name", metric_shortest_name(&metric->info));
    json_string_member(out, "recorded_as", metric->info.name);
    json_string_member(out, "unit", *unit ? unit : NULL);
    json_string_member(out, "better", direction_word(metric->info.direction));
    json_string_member(out, "guess", direction_guess(&metric->info));
    json_number_member(out, "ref_states", (double)metric->states[REF]);
    json_number_member(out, "cmp_states", (double)metric->states[CMP]);
    buf_add(out, "}");
}

static void write_metrics(const MetricList *list, Buf *out) {
    buf_add(out, "{\"schema\": 1,\n \"metrics\": [");
    for (size_t i = 0; i < list->count; i++) {
        json_separate(out, "\n  ");
        write_metric(&list->items[i], out);
    }
    buf_add(out, "]}\n");
}

void list_metrics_as(const Format *format, const Comparison *comparison, Buf *out) {
    MetricList list = metric_list(comparison);
    (is_json(format) ? write_metrics : metric_list_write)(&list, out);
    vec_release(&list);
}

static void write_clean_string(Buf *out, const char *text) {
    char *clean = text_printf_clean("%s", text);
    json_write_string(out, clean);
    free(clean);
}

static bool write_setting(void *out, const TomlEntry *entry, Error *error) {
    (void)error;
    if (entry->kind == TOML_TABLE)
        return true;
    json_separate(out, "\n ");
    const char *member = entry->key + strcspn(entry->key, ".");
    write_clean_string(out, entry->item
                                ? label_printf(ACCEPT_TABLE ".%zu%s", entry->item - 1, member).text
                                : entry->key);
    buf_add(out, ": ");
    if (entry->kind == TOML_STRINGS)
        json_write_strings(out, &entry->strings, " ");
    else if (entry->kind == TOML_STRING || entry->kind == TOML_DATE)
        write_clean_string(out, entry->string);
    else if (entry->kind == TOML_BOOLEAN)
        buf_add(out, entry->number > 0 ? "true" : "false");
    else
        buf_add(out, isfinite(entry->number) ? format_exact(entry->number).text : "null");
    return true;
}

// The JSON is made from the TOML, so that the two always hold the same settings.
void dump_config_as(const Format *format, const Criteria *criteria, bool for_script, Buf *out) {
    Buf toml = {0};
    Error never;
    Criteria shown = *criteria;
    shown.tolerances.has_gpu_time |= is_json(format); // TOML has the default as a comment
    config_write(&shown, for_script, is_json(format) ? &toml : out);
    if (is_json(format)) {
        buf_add(out, "{");
        toml_read(buf_text(&toml), toml.length, write_setting, out, &never);
        buf_add(out, "\n}\n");
    }
    buf_release(&toml);
}
