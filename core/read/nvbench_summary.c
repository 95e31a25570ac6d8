#include "core/read/nvbench_summary.h"

#include "core/base/text.h"

const cJSON *first_entry(const cJSON *collection) {
    return json_first(collection, cJSON_Array | cJSON_Object);
}

const char *entry_name(const cJSON *entry) {
    return entry->string ? entry->string : json_string(entry, "name");
}

ValueKind nvbench_axis_kind(const char *type) {
    if (text_equal(type, "int64"))
        return VALUE_INTEGER;
    return text_equal(type, "float64") ? VALUE_REAL : VALUE_TEXT;
}

// Before JSON 1.0.0, summaries had names in place of tags. Returns today's tag for such a name, or
// else the name itself.
static const char *old_summary_tag(const char *name) {
    static const char *const tags[][2] = {
        {"Number of Samples (Cold)", "nv/cold/sample_size"},
        {"Average CPU Time (Cold)", "nv/cold/time/cpu/mean"},
        {"CPU Relative Standard Deviation (Cold)", "nv/cold/time/cpu/stdev/relative"},
        {"Average GPU Time (Cold)", "nv/cold/time/gpu/mean"},
        {"GPU Relative Standard Deviation (Cold)", "nv/cold/time/gpu/stdev/relative"},
        {"Element Throughput", "nv/cold/bw/item_rate"},
        {"Average Global Memory Throughput", "nv/cold/bw/global/bytes_per_second"},
        {"Percent Peak Global Memory Throughput", "nv/cold/bw/global/utilization"},
        {"Number of Samples (Batch)", "nv/batch/sample_size"},
        {"Average GPU Time (Batch)", "nv/batch/time/gpu/mean"},
    };
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (text_equal(name, tags[i][0]))
            return tags[i][1];
    return name;
}

// Returns the first field of an old summary. Its hint, if any, is one of the fields.
static const cJSON *old_summary_fields(const cJSON *summary, const char **hint) {
    const cJSON *list = json_member(summary, "values");
    const cJSON *keyed = summary->string ? summary : NULL;
    const cJSON *fields = first_entry(cJSON_IsArray(list) ? list : keyed);
    *hint = NULL;
    for (const cJSON *field = fields; field; field = field->next)
        if (text_equal(entry_name(field), "hint"))
            *hint = json_string(field, "value");
    return fields;
}

// The fields of an old summary that only describe it, and hold no measurement.
static const char *const old_labels[] = {"hint", "name", "short_name", "description", "hide", NULL};

// The earliest builds wrote percentages as such, and later ones as fractions. No file says which,
// but the default noise target of a state is 0.5 in the former and 0.005 in the latter. Builds that
// key summaries by name all write fractions.
static bool old_state_is_in_percent(const cJSON *state) {
    double target;
    return cJSON_IsArray(json_member(state, "summaries")) &&
           json_number(json_member(state, "max_noise"), &target) && target >= 0.1;
}

// Summaries that belong to a timing as well, as one of its statistics. Those with STAT_COUNT give
// the path of a sidecar file of samples instead.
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
    {GPU_TIME, "gpu", 2, UNIT_SECONDS, LESS_IS_BETTER, .timing = NULL},
    {CPU_ONLY_TIME, "cpu", 1, UNIT_SECONDS, LESS_IS_BETTER, .timing = NULL},
    {"nv/cold/time/cpu", "cpu", 0, UNIT_SECONDS, LESS_IS_BETTER, .timing = NULL},
    {"nv/batch/time/gpu", "batch", 0, UNIT_SECONDS, LESS_IS_BETTER, .timing = NULL},
    {"nv/cold/bw/global/bytes_per_second", "bandwidth", 0, UNIT_BYTES_PER_SECOND, MORE_IS_BETTER,
     .timing = GPU_TIME},
    {"nv/cold/bw/global/utilization", NULL, 0, UNIT_FRACTION, MORE_IS_BETTER, .timing = GPU_TIME},
    {"nv/cold/bw/item_rate", "throughput", 0, UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER,
     .timing = GPU_TIME},
    {"nv/cpu_only/bw/global/bytes_per_second", "bandwidth", 0, UNIT_BYTES_PER_SECOND,
     MORE_IS_BETTER, .timing = CPU_ONLY_TIME},
    {"nv/cpu_only/bw/item_rate", "throughput", 0, UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER,
     .timing = CPU_ONLY_TIME},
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
    bool is_fallback, is_of_gpu_time;
    const struct Attachment *attachment;
    size_t last_state; // if a tag repeats, the first counts
} SummaryTag;

// Most summaries are a tag and one number, and in the next state only the number is new. When that
// state hits the parse cache, this lets the summary be read without any lookup by name.
struct CachedSummary {
    SummaryTag *tag;     // NULL for any other kind of summary
    size_t value_slot;   // see json_slot
    size_t key_slots[3]; // of the tag and of the field's name and type, which must not have changed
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
            // A percentage can be of anything.
            metric->info->is_unsure = hints[i].unit == UNIT_FRACTION || hints[i].unit == UNIT_HERTZ;
        }
    }
    return metric;
}

static void interpret(Summaries *summaries, SummaryTag *tag, const char *name, const char *hint) {
    TagParts parts = tag_split(name);
    tag->stat = parts.stat;
    tag->is_fallback = parts.is_fallback;
    // The hint of a dispersion gives the unit of the dispersion and not of its metric, and in some
    // builds it is wrong, so it is ignored.
    char *metric = string_printf("%.*s", (int)parts.name_length, name);
    tag->metric = metric_named(summaries, metric, stat_is_dispersion(tag->stat) ? NULL : hint);
    tag->is_of_gpu_time = text_equal(metric, GPU_TIME);
    free(metric);
    for (size_t i = 0; i < COUNT_OF(attachments); i++) {
        if (text_equal(name, attachments[i].tag)) {
            tag->attachment = &attachments[i];
            tag->is_of_gpu_time = text_equal(attachments[i].timing, GPU_TIME);
            tag->timing = metric_named(summaries, attachments[i].timing, NULL);
        }
    }
}

// Returns the meaning of the tag; NULL if this state has used it already.
static SummaryTag *first_use_of_tag(Summaries *summaries, const char *name, const char *hint) {
    SummaryTag *tag = map_object(&summaries->tags, name, sizeof *tag);
    if (!tag->metric)
        interpret(summaries, tag, name, hint);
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

static bool is_superseded(const SummaryTag *tag) {
    return tag->is_fallback && (tag->metric->recorded >> tag->stat & 1);
}

static void record(Summaries *summaries, const SummaryTag *tag, double number) {
    builder_set_stat(summaries->builder, tag->metric, tag->stat, number * summaries->scale);
    if (tag->attachment)
        builder_set_stat(summaries->builder, tag->timing, tag->attachment->stat, number);
}

// A state's first number is always kept, since it shows that the state was measured.
static bool is_unwanted(const Summaries *summaries, const SummaryTag *tag) {
    return summaries->json->only_gpu_time && !tag->is_of_gpu_time &&
           summaries->builder->state_metrics.count;
}

static void read_value(Summaries *summaries, const SummaryTag *tag, const char *name,
                       const cJSON *field) {
    Builder *builder = summaries->builder;
    if (is_superseded(tag) || is_unwanted(summaries, tag))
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
        text_equal(json_string(field, "type"), "int64")) {
        info->unit = UNIT_COUNT;
        info->is_integer = true;
    }
    record(summaries, tag, number);
}

// A user's summary may have fields besides "value". Each is a metric or a text of its own.
static void read_extra_field(Summaries *summaries, const char *name, const cJSON *field) {
    const char *field_name = entry_name(field);
    char *full_name = string_printf("%s:%s", name, field_name ? field_name : "");
    const SummaryTag *tag = first_use_of_tag(summaries, full_name, NULL);
    if (tag && !tag->attachment)
        read_value(summaries, tag, full_name, field);
    free(full_name);
}

// After a failed write NVBench leaves out both fields, and so declares nothing.
static void read_sidecar(Summaries *summaries, const SummaryTag *tag, const char *name,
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
    const SummaryTag *tag = first_use_of_tag(summaries, name, hint);
    if (tag && tag->attachment && tag->attachment->stat == STAT_COUNT) {
        read_sidecar(summaries, tag, name, fields);
        return;
    }
    for (const cJSON *field = fields; tag && field; field = field->next) {
        if (text_equal(entry_name(field), "value"))
            read_value(summaries, tag, name, field);
        else if (!is_old || !text_is_among(entry_name(field), old_labels))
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

// For a summary that has just been read in full.
static CachedSummary cache_summary(Summaries *summaries, const cJSON *summary) {
    const cJSON *field = first_entry(json_member(summary, "data"));
    const cJSON *name = json_member(field, "name"), *type = json_member(field, "type");
    const cJSON *tag_name = json_member(summary, "tag"), *value = json_member(field, "value");
    if (!cJSON_IsString(tag_name) || !cJSON_IsString(name) || !cJSON_IsString(type) ||
        !cJSON_IsString(value))
        return (CachedSummary){0};
    SummaryTag *tag = map_get(&summaries->tags, tag_name->valuestring);
    double number;
    bool is_one_number = !field->next && !field->string && text_equal(name->valuestring, "value") &&
                         !text_equal(type->valuestring, "string") &&
                         parse_real(value->valuestring, &number) && !tag->is_fallback &&
                         (!tag->attachment || tag->attachment->stat != STAT_COUNT);
    const Json *json = summaries->json;
    if (!is_one_number || !json->cache.tree)
        return (CachedSummary){0};
    size_t from = summaries->last_slot;
    summaries->last_slot = json_slot(json, value, from);
    return (CachedSummary){tag,
                           summaries->last_slot,
                           {json_slot(json, tag_name, from), json_slot(json, name, from),
                            json_slot(json, type, from)}};
}

// Returns false if the summary has to be read in full.
static bool read_cached_summary(Summaries *summaries, const CachedSummary *cached) {
    double number;
    bool is_valid = cached->tag && cached->tag->last_state != summaries->state;
    for (size_t i = 0; is_valid && i < COUNT_OF(cached->key_slots); i++)
        is_valid = !json_slot_has_changed(summaries->json, cached->key_slots[i]);
    if (is_valid && is_unwanted(summaries, cached->tag))
        return true;
    if (!is_valid || !parse_real(json_slot_string(summaries->json, cached->value_slot), &number))
        return false;
    cached->tag->last_state = summaries->state;
    record(summaries, cached->tag, number);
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
    const Json *json = summaries->json;
    bool is_cached = json->is_cache_hit && json->cache.text == summaries->cached_state;
    size_t index = 0;
    summaries->state++;
    if (!is_cached) {
        summaries->cached.count = summaries->last_slot = 0;
        // Slots are only learnt from a value that cJSON has just parsed.
        summaries->cached_state = json->is_cache_hit ? NULL : json->cache.text;
    }
    for (const cJSON *summary = first_entry(json_member(state, "summaries")); summary;
         summary = summary->next) {
        summaries->scale = 1;
        if (is_cached && read_cached_summary(summaries, &summaries->cached.items[index++]))
            continue;
        if (!read_summary(summaries, state, summary))
            return false;
        if (!is_cached)
            vec_push(&summaries->cached, cache_summary(summaries, summary));
    }
    return true;
}

// The batch measurement has a warm-up of its own, which comes after the GPU time was recorded.
void summaries_add_warm_up(Summaries *summaries, double seconds) {
    MetricDraft *time = metric_named(summaries, GPU_TIME, NULL);
    if (!time->in_state)
        builder_set_stat(summaries->builder, time, STAT_VALUE, seconds);
}

void summaries_release(Summaries *summaries) {
    vec_release(&summaries->cached);
    map_release(&summaries->tags);
}
