#include "core/read/nvbench_summary.h"

#include "core/base/text.h"
#include "core/read/nvbench_old.h"

#include <string.h>

#define GPU_TIME "nv/cold/time/gpu"
#define CPU_ONLY_TIME "nv/cpu_only/time/cpu"

// Summaries that also describe a timing. Those with no statistic name a sidecar.
static const struct Attachment {
    const char *tag, *timing;
    Stat stat;
    SampleKind series;
} attachments[] = {
    {"nv/cold/sm_clock_rate/mean", GPU_TIME, STAT_CLOCK, SAMPLE_KIND_COUNT},
    {"nv/cold/sample_size", GPU_TIME, STAT_SAMPLES, SAMPLE_KIND_COUNT},
    {"nv/cpu_only/sample_size", CPU_ONLY_TIME, STAT_SAMPLES, SAMPLE_KIND_COUNT},
    {"nv/json/bin:nv/cold/sample_times", GPU_TIME, STAT_COUNT, SAMPLE_TIMES},
    {"nv/json/freqs-bin:nv/cold/sample_freqs", GPU_TIME, STAT_COUNT, SAMPLE_CLOCKS},
    {"nv/json/bin:nv/cpu_only/sample_times", CPU_ONLY_TIME, STAT_COUNT, SAMPLE_TIMES},
};

static const MetricInfo known_metrics[] = {
    {GPU_TIME, "gpu", 2, UNIT_SECONDS, LESS_IS_BETTER, NULL},
    {CPU_ONLY_TIME, "cpu", 1, UNIT_SECONDS, LESS_IS_BETTER, NULL},
    {"nv/cold/time/cpu", "cpu", 0, UNIT_SECONDS, LESS_IS_BETTER, NULL},
    {"nv/batch/time/gpu", "batch", 0, UNIT_SECONDS, LESS_IS_BETTER, NULL},
    {"nv/cold/bw/global/bytes_per_second", "bandwidth", 0, UNIT_BYTES_PER_SECOND, MORE_IS_BETTER,
     GPU_TIME},
    {"nv/cold/bw/global/utilization", NULL, 0, UNIT_FRACTION, MORE_IS_BETTER, GPU_TIME},
    {"nv/cold/bw/item_rate", "throughput", 0, UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER, GPU_TIME},
    {"nv/cpu_only/bw/global/bytes_per_second", "bandwidth", 0, UNIT_BYTES_PER_SECOND,
     MORE_IS_BETTER, CPU_ONLY_TIME},
    {"nv/cpu_only/bw/item_rate", "throughput", 0, UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER,
     CPU_ONLY_TIME},
};

static const struct {
    const char *hint;
    Unit unit;
    Direction direction;
} hints[] = {
    {"duration", UNIT_SECONDS, LESS_IS_BETTER},
    {"percentage", UNIT_FRACTION, MORE_IS_BETTER},
    {"item_rate", UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER},
    {"byte_rate", UNIT_BYTES_PER_SECOND, MORE_IS_BETTER},
    {"bytes", UNIT_BYTES, LESS_IS_BETTER},
    {"frequency", UNIT_HERTZ, MORE_IS_BETTER},
    {"sample_size", UNIT_COUNT, LESS_IS_BETTER},
};

// What a tag means, worked out when the file first uses it.
typedef struct {
    MetricDraft *metric, *timing;
    Stat stat;
    bool is_fallback;
    const struct Attachment *attachment;
    size_t last_state; // if a tag repeats, the first counts
} Tag;

// Most summaries are a tag and one number, and in the next state only the number is new. Then
// nothing needs to be looked up again.
struct Shortcut {
    Tag *tag; // NULL for any other summary
    const cJSON *value;
    struct {
        const cJSON *node;
        const char *string;
    } unchanged[3]; // the tag, and the field's name and type
};

static MetricDraft *metric_named(Summaries *summaries, const char *name, const char *hint) {
    MetricDraft *metric = builder_metric(summaries->builder, name);
    for (size_t i = 0; i < COUNT_OF(known_metrics); i++)
        if (text_equal(name, known_metrics[i].name))
            *metric->info = known_metrics[i];
    for (size_t i = 0; i < COUNT_OF(hints) && metric->info->unit == UNIT_NONE; i++) {
        if (text_equal(hint, hints[i].hint)) {
            metric->info->unit = hints[i].unit;
            metric->info->direction = hints[i].direction;
        }
    }
    return metric;
}

static void interpret(Summaries *summaries, Tag *tag, const char *name, const char *hint) {
    TagParts parts = tag_split(name);
    tag->stat = parts.stat;
    tag->is_fallback = parts.is_fallback;
    // A dispersion's hint is about the dispersion, and in some builds is wrong even so.
    char *metric = string_printf("%.*s", (int)parts.name_length, name);
    tag->metric = metric_named(summaries, metric, stat_is_dispersion(tag->stat) ? NULL : hint);
    free(metric);
    for (size_t i = 0; i < COUNT_OF(attachments); i++) {
        if (text_equal(name, attachments[i].tag)) {
            tag->attachment = &attachments[i];
            tag->timing = metric_named(summaries, attachments[i].timing, NULL);
        }
    }
}

// NULL if this state has used the tag before.
static Tag *claim_tag(Summaries *summaries, const char *name, const char *hint) {
    void **slot = map_slot(&summaries->tags, name);
    if (!*slot) {
        *slot = arena_zeroed(&summaries->arena, 1, sizeof(Tag));
        interpret(summaries, *slot, name, hint);
    }
    Tag *tag = *slot;
    if (tag->last_state == summaries->state)
        return NULL;
    tag->last_state = summaries->state;
    return tag;
}

static void warn_bad_number(Summaries *summaries, const char *name, const char *text) {
    if (summaries->bad_numbers++ == 0)
        builder_warn(summaries->builder,
                     "%s: line %zu: %s is '%.40s', not a number; such values count as absent",
                     summaries->builder->result->path, json_line(summaries->json), name, text);
}

static bool is_superseded(const Tag *tag) {
    return tag->is_fallback && (tag->metric->recorded >> tag->stat & 1);
}

static void record(Summaries *summaries, const Tag *tag, double number) {
    builder_set_stat(summaries->builder, tag->metric, tag->stat, number * summaries->scale);
    if (tag->attachment)
        builder_set_stat(summaries->builder, tag->timing, tag->attachment->stat, number);
}

static void read_value(Summaries *summaries, const Tag *tag, const char *name, const cJSON *field) {
    Builder *builder = summaries->builder;
    if (is_superseded(tag))
        return;
    const cJSON *value = json_member(field, "value");
    if (cJSON_IsNull(value)) {
        builder_set_null(builder, tag->metric, tag->stat);
        return;
    }
    Label spare;
    double number;
    const char *text = json_scalar(value, &spare);
    bool is_text = text_equal(json_string(field, "type"), "string");
    if (is_text || !text || !parse_real(text, &number)) {
        if (!is_text)
            warn_bad_number(summaries, name, text ? text : "");
        builder_add_text(builder, name, text ? text : "");
        return;
    }
    MetricInfo *info = tag->metric->info;
    if (info->unit == UNIT_NONE && tag->stat == STAT_VALUE &&
        text_equal(json_string(field, "type"), "int64"))
        info->unit = UNIT_COUNT;
    record(summaries, tag, number);
}

// A user's summary may have fields besides "value". Each is a metric or a text of its own.
static void read_extra_field(Summaries *summaries, const char *name, const cJSON *field) {
    const char *field_name = entry_name(field);
    char *full_name = string_printf("%s:%s", name, field_name ? field_name : "");
    const Tag *tag = claim_tag(summaries, full_name, NULL);
    if (tag && !tag->attachment)
        read_value(summaries, tag, full_name, field);
    free(full_name);
}

// After a failed write NVBench leaves out both fields, and so declares nothing.
static void read_sidecar(Summaries *summaries, const Tag *tag, const char *name,
                         const cJSON *fields) {
    const char *file = NULL, *size = NULL;
    Label spare;
    for (const cJSON *field = fields; field; field = field->next) {
        if (text_equal(entry_name(field), "filename"))
            file = json_string(field, "value");
        else if (text_equal(entry_name(field), "size"))
            size = json_scalar(json_member(field, "value"), &spare);
    }
    SampleSource source = {.file = file};
    if (file && size && parse_integer(size, &source.count) && source.count >= 0)
        builder_set_source(summaries->builder, tag->timing, tag->attachment->series, source);
    else if (file && size)
        warn_bad_number(summaries, name, size);
}

static void read_fields(Summaries *summaries, const char *name, const char *hint,
                        const cJSON *fields, bool is_old) {
    const Tag *tag = claim_tag(summaries, name, hint);
    if (tag && tag->attachment && tag->attachment->stat == STAT_COUNT) {
        read_sidecar(summaries, tag, name, fields);
        return;
    }
    for (const cJSON *field = fields; tag && field; field = field->next) {
        if (text_equal(entry_name(field), "value"))
            read_value(summaries, tag, name, field);
        else if (!is_old || !old_field_is_label(entry_name(field)))
            read_extra_field(summaries, name, field);
    }
}

static void read_old_summary(Summaries *summaries, const cJSON *state, const cJSON *summary) {
    const char *hint;
    const cJSON *fields = old_summary_fields(summary, &hint);
    summaries->scale = text_equal(hint, "percentage") && old_state_is_in_percent(state) ? 0.01 : 1;
    summaries->builder->result->tool = TOOL_OLD_NVBENCH;
    read_fields(summaries, old_summary_tag(entry_name(summary)), hint, fields, true);
}

// For a summary that has just been read the long way, and gave a number.
static Shortcut shortcut_for(const Summaries *summaries, const cJSON *summary) {
    const cJSON *field = first_entry(json_member(summary, "data"));
    const cJSON *nodes[] = {json_member(summary, "tag"), json_member(field, "name"),
                            json_member(field, "type")};
    Shortcut shortcut = {.value = json_member(field, "value")};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        shortcut.unchanged[i].node = nodes[i];
        if (!(shortcut.unchanged[i].string = cJSON_GetStringValue(nodes[i])))
            return (Shortcut){0};
    }
    Tag *tag = map_get(&summaries->tags, nodes[0]->valuestring);
    double number;
    bool is_plain = !field->next && !field->string && text_equal(nodes[1]->valuestring, "value") &&
                    !text_equal(nodes[2]->valuestring, "string") &&
                    cJSON_IsString(shortcut.value) &&
                    parse_real(shortcut.value->valuestring, &number) && !tag->is_fallback &&
                    (!tag->attachment || tag->attachment->stat != STAT_COUNT);
    shortcut.tag = is_plain ? tag : NULL;
    return shortcut;
}

static bool take_shortcut(Summaries *summaries, const Shortcut *shortcut) {
    double number;
    bool holds = shortcut->tag && shortcut->tag->last_state != summaries->state;
    for (size_t i = 0; holds && i < COUNT_OF(shortcut->unchanged); i++)
        holds = shortcut->unchanged[i].node->valuestring == shortcut->unchanged[i].string;
    if (!holds || !parse_real(shortcut->value->valuestring, &number))
        return false;
    shortcut->tag->last_state = summaries->state;
    record(summaries, shortcut->tag, number);
    return true;
}

static bool read_summary(Summaries *summaries, const cJSON *state, const cJSON *summary) {
    const char *tag = json_string(summary, "tag");
    if (tag)
        read_fields(summaries, tag, json_string(summary, "hint"),
                    first_entry(json_member(summary, "data")), false);
    else if (entry_name(summary))
        read_old_summary(summaries, state, summary);
    else
        return json_fail(summaries->json, "a summary of this state has no tag");
    return true;
}

bool summaries_read(Summaries *summaries, const cJSON *state) {
    bool is_echo = summaries->json->is_echo && summaries->json->echo.text == summaries->learnt_from;
    size_t index = 0;
    summaries->state++;
    if (!is_echo)
        summaries->shortcuts.count = 0;
    summaries->learnt_from =
        is_echo || !summaries->json->is_echo ? summaries->json->echo.text : NULL;
    for (const cJSON *summary = first_entry(json_member(state, "summaries")); summary;
         summary = summary->next) {
        summaries->scale = 1;
        if (is_echo && take_shortcut(summaries, &summaries->shortcuts.items[index++]))
            continue;
        if (!read_summary(summaries, state, summary))
            return false;
        if (!is_echo)
            vec_push(&summaries->shortcuts, shortcut_for(summaries, summary));
    }
    return true;
}

void summaries_release(Summaries *summaries) {
    vec_release(&summaries->shortcuts);
    map_release(&summaries->tags);
    arena_release(&summaries->arena);
}
