#include "core/config/acceptance.h"

#include "core/base/file.h"
#include "core/base/text.h"

#include <time.h>

Acceptance *acceptance_new(void) {
    Acceptance *entry = mem_zeroed(1, sizeof *entry);
    entry->up_to = entry->from = entry->to = NAN;
    return entry;
}

void acceptance_free(Acceptance *entry) {
    name_filter_free(entry->benchmark);
    for (size_t i = 0; i < entry->axes.count; i++)
        axis_filter_release(&entry->axes.items[i]);
    vec_release(&entry->axes);
    free(entry->device);
    free(entry->metric);
    free(entry->run);
    free(entry->last_run);
    free(entry->until);
    free(entry->reason);
    free(entry->source);
    free(entry);
}

bool acceptance_add_axis(Acceptance *entry, const char *spec, Error *error) {
    AxisFilter filter;
    if (!axis_filter_parse(&filter, spec, error))
        return fail(error, "bad axis filter '%s': %s", spec, error->text);
    vec_push(&entry->axes, filter);
    return true;
}

static void write_text(const char *key, const char *text, Buf *out) {
    if (!text)
        return;
    buf_printf(out, "%s = ", key);
    toml_write_string(text, out);
    buf_add_char(out, '\n');
}

static void write_number(const char *key, double value, Buf *out) {
    if (!isnan(value))
        buf_printf(out, "%s = %s\n", key, toml_float(value).text);
}

void acceptance_write(const Acceptance *entry, Buf *out) {
    buf_add(out, "\n[[" ACCEPT_TABLE "]]\n");
    write_text("benchmark", name_filter_pattern(entry->benchmark), out);
    for (size_t i = 0; i < entry->axes.count; i++) {
        buf_add(out, i ? ", " : "axes = [");
        toml_write_string(entry->axes.items[i].spec, out);
    }
    buf_add(out, entry->axes.count ? "]\n" : "");
    write_text("device", entry->device, out);
    write_text("metric", entry->metric, out);
    write_text("run", entry->run, out);
    write_text("last_run", entry->last_run, out);
    write_number("up_to", entry->up_to, out);
    write_number("from", entry->from, out);
    write_number("to", entry->to, out);
    if (entry->until)
        buf_printf(out, "until = %s\n", entry->until);
    write_text("reason", entry->reason, out);
}

bool acceptance_has_expired(const Acceptance *entry) {
    Label today = {""};
    struct tm fields;
    if (entry->until && gmtime_r(&(time_t){time(NULL)}, &fields))
        strftime(today.text, sizeof today.text, "%F", &fields);
    return entry->until && strcmp(today.text, entry->until) > 0;
}

static bool is_text(const TomlEntry *value, Error *error) {
    return (value->kind == TOML_STRING && *text_skip_space(value->string)) ||
           fail(error, "%s must be some text in quotes", value->key);
}

static bool read_text(char **text, const TomlEntry *value, Error *error) {
    if (!is_text(value, error))
        return false;
    *text = text_printf_clean("%s", value->string);
    return true;
}

static bool read_benchmark(Acceptance *entry, const TomlEntry *value, Error *error) {
    return is_text(value, error) && ((entry->benchmark = name_filter_new(value->string, error)) ||
                                     fail(error, "bad regex '%s': %s", value->string, error->text));
}

static bool read_axes(Acceptance *entry, const TomlEntry *value, Error *error) {
    bool valid = value->kind == TOML_STRINGS ||
                 fail(error, "%s must be a list, such as [\"T=F32\", \"N>=512\"]", value->key);
    for (size_t i = 0; valid && i < value->strings.count; i++)
        valid = acceptance_add_axis(entry, value->strings.items[i], error);
    return valid;
}

static bool read_device(Acceptance *entry, const TomlEntry *value, Error *error) {
    TomlEntry text = *value;
    text.kind = value->kind == TOML_INTEGER ? TOML_STRING : value->kind;
    return read_text(&entry->device, &text, error);
}

static bool read_until(Acceptance *entry, const TomlEntry *value, Error *error) {
    if ((value->kind != TOML_DATE && value->kind != TOML_STRING) || !toml_is_date(value->string))
        return fail(error, "%s must be a date, such as 2027-01-31", value->key);
    entry->until = mem_string(value->string);
    return true;
}

static bool read_level(double *level, const TomlEntry *value, Error *error) {
    *level = value->number;
    return (toml_is_number(value) && *level >= 0 && isfinite(*level)) ||
           fail(error, "%s must be a number of 0 or more; a time is in seconds", value->key);
}

static bool read_key(Acceptance *entry, const TomlEntry *value, Error *error) {
    const char *key = value->key + strlen(ACCEPT_TABLE ".");
    if (text_equal(key, "benchmark"))
        return read_benchmark(entry, value, error);
    if (text_equal(key, "axes"))
        return read_axes(entry, value, error);
    if (text_equal(key, "device"))
        return read_device(entry, value, error);
    if (text_equal(key, "metric"))
        return read_text(&entry->metric, value, error);
    if (text_equal(key, "run"))
        return read_text(&entry->run, value, error);
    if (text_equal(key, "last_run"))
        return read_text(&entry->last_run, value, error);
    if (text_equal(key, "until"))
        return read_until(entry, value, error);
    if (text_equal(key, "up_to"))
        return (toml_fraction(value, &entry->up_to) && entry->up_to >= 0) ||
               fail(error, "%s must be 0 or more; 80%% is written 0.8", value->key);
    if (text_equal(key, "from"))
        return read_level(&entry->from, value, error);
    if (text_equal(key, "to"))
        return read_level(&entry->to, value, error);
    if (text_equal(key, "reason"))
        return read_text(&entry->reason, value, error);
    return fail(error,
                "unknown key %s; [[" ACCEPT_TABLE
                "]] has benchmark, axes, device, metric, run, last_run, until, "
                "up_to, from, to and reason",
                value->key);
}

bool acceptances_visit(Acceptances *all, const char *path, const TomlEntry *entry, Error *error) {
    bool is_header = entry->kind == TOML_TABLE;
    if (!entry->item || is_header != text_equal(entry->key, ACCEPT_TABLE))
        return fail(error, "%s: each entry starts with the line [[" ACCEPT_TABLE "]]", entry->key);
    if (!is_header)
        return read_key(*vec_last(&all->list), entry, error);
    Acceptance *added = acceptance_new();
    added->line = entry->line;
    added->source = text_printf_clean("%s, line %zu", path_name(path), entry->line);
    vec_push(&all->list, added);
    return true;
}

// NULL if it lacks none.
static const char *missing_key(const Acceptance *entry) {
    if (!entry->benchmark)
        return "benchmark";
    if (!entry->reason)
        return "reason";
    if (isnan(entry->from) && !isnan(entry->to))
        return "from, which goes with to";
    return acceptance_is_removal(entry) && !isnan(entry->from) ? "up_to, which goes with from"
                                                               : NULL;
}

bool acceptances_check(const Acceptances *all, Error *error) {
    for (size_t i = 0; i < all->list.count; i++)
        if (missing_key(all->list.items[i]))
            return fail(error, "line %zu: this [[" ACCEPT_TABLE "]] needs the key %s",
                        all->list.items[i]->line, missing_key(all->list.items[i]));
    return true;
}

void acceptances_take(Acceptances *into, Acceptances *from, size_t count) {
    from->list.count -= count;
    for (size_t i = 0; i < count; i++)
        vec_push(&into->list, from->list.items[from->list.count + i]);
}

void acceptances_release(Acceptances *all) {
    for (size_t i = 0; i < all->list.count; i++)
        acceptance_free(all->list.items[i]);
    vec_release(&all->list);
}
