#include "core/read/data_js.h"

#include "core/base/text.h"
#include "core/read/provenance.h"

#include <strings.h>

typedef struct {
    const char *name;
    double scale; // to seconds or to bytes
} NamedScale;

static const NamedScale times[] = {{"ps", 1e-12},
                                   {"ns", 1e-9},
                                   {"nsec", 1e-9},
                                   {"nanoseconds", 1e-9},
                                   {"us", 1e-6},
                                   {"µs", 1e-6},
                                   {"μs", 1e-6},
                                   {"usec", 1e-6},
                                   {"ms", 1e-3},
                                   {"microseconds", 1e-6},
                                   {"milliseconds", 1e-3},
                                   {"msec", 1e-3},
                                   {"s", 1},
                                   {"sec", 1},
                                   {"second", 1},
                                   {"seconds", 1},
                                   {"min", 60},
                                   {"minutes", 60},
                                   {0}};

static const NamedScale sizes[] = {{"B", 1},        {"bytes", 1},    {"Bytes", 1},    {"kB", 1e3},
                                   {"KB", 1e3},     {"MB", 1e6},     {"GB", 1e9},     {"TB", 1e12},
                                   {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {0}};

// 0 if the name is not in the table. Case tells a byte from a bit, but nothing in a time.
static double scale_of(const NamedScale *table, const char *name) {
    for (const NamedScale *entry = table; name && entry->name; entry++)
        if ((table == times ? strcasecmp : strcmp)(entry->name, name) == 0)
            return entry->scale;
    return 0;
}

static MetricInfo metric(const char *name, Unit unit, Direction direction) {
    return (MetricInfo){name, .preference = 1, .unit = unit, .direction = direction};
}

// What a unit such as "ns/iter" or "ops/sec" measures, and its scale to the base unit.
static MetricInfo parse_unit(const char *unit, double *scale) {
    Label copy =
        label_printf("%.*s", (int)strcspn(unit, "\t"), unit); // Go may append other metrics
    char *below = copy.text;
    const char *above = text_trim(strsep(&below, "/"));
    double time = scale_of(times, above), size = scale_of(sizes, above);
    double per_time = scale_of(times, below ? text_trim(below) : NULL);
    *scale = (time != 0 ? time : size != 0 ? size : 1) / (per_time != 0 ? per_time : 1);
    if (time != 0 && per_time == 0)
        return metric("time", UNIT_SECONDS, LESS_IS_BETTER);
    if (per_time != 0 && size != 0)
        return metric("bandwidth", UNIT_BYTES_PER_SECOND, MORE_IS_BETTER);
    if (per_time != 0 && time == 0)
        return metric("throughput", UNIT_ITEMS_PER_SECOND, MORE_IS_BETTER);
    if (size != 0)
        return metric("size", UNIT_BYTES, LESS_IS_BETTER);
    *scale = 1;
    return metric("value", UNIT_NONE, LESS_IS_BETTER);
}

// The two custom tools say which way is better. For the others the unit does: the action itself
// takes JMH's operations a second for a time.
static MetricInfo metric_for(const char *tool, const char *unit, double *scale) {
    MetricInfo info = parse_unit(unit, scale);
    if (text_equal(tool, "customBiggerIsBetter"))
        info.direction = MORE_IS_BETTER;
    else if (text_equal(tool, "customSmallerIsBetter"))
        info.direction = LESS_IS_BETTER;
    return info;
}

// A unit that has no conversion is kept as an axis, so that it is shown.
static bool read_benchmark(Json *json, Builder *builder, const char *tool, const cJSON *bench) {
    const char *name = json_string(bench, "name"), *unit = json_string(bench, "unit");
    if (!name)
        return json_fail(json, "a benchmark of this entry has no name");
    double scale, value;
    MetricInfo info = metric_for(tool, unit ? unit : "", &scale);
    if (info.unit == UNIT_NONE && unit && *unit)
        builder_set_axis(builder, "Unit", VALUE_TEXT, unit);
    bool has_value = json_number(json_member(bench, "value"), &value);
    if (has_value)
        builder_set_stat(builder, builder_declare(builder, info), STAT_VALUE, value * scale);
    builder_end_state(builder, NO_DEVICE, NULL, has_value);
    builder_end_benchmark(builder, name);
    return true;
}

static void read_entry(Json *json, const char *path, DataJs *data) {
    const cJSON *entry = json_value(json), *benches = json_member(entry, "benches");
    if (!benches || !cJSON_IsArray(benches)) {
        json_fail(json, "this entry has no list of \"benches\"");
        return;
    }
    Builder builder;
    builder_init(&builder, path);
    builder_add_device(&builder, (Device){NO_DEVICE, .name = "host"});
    provenance_read(&builder, entry);
    for (const cJSON *bench = benches->child; bench && !json->failed; bench = bench->next)
        read_benchmark(json, &builder, json_string(entry, "tool"), bench);
    builder.result->tool = TOOL_GITHUB_ACTION;
    DataJsEntry added = {
        .suite = data->suites.count - 1, data->entries.count, builder.result->date};
    if (added.order && vec_last(&data->entries)->suite == added.suite)
        added.date = greater(vec_last(&data->entries)->date, added.date);
    added.result = builder_finish(&builder);
    vec_push(&data->entries, added);
}

// The cursor keeps only the start of a key, so the suite's name is parsed again from the text.
static char *key_after(const char *position, const char *end) {
    const char *start = position + strcspn(position, "\"");
    cJSON *key = cJSON_ParseWithLength(start, json_token_length(start, end));
    char *name = text_printf_clean("%s", key && cJSON_IsString(key) ? key->valuestring : "");
    cJSON_Delete(key);
    return name;
}

static void read_suites(Json *json, const char *path, DataJs *data) {
    json_enter(json, '{', "\"entries\"");
    for (const char *before = json->at; json_next_member(json); before = json->at) {
        vec_push(&data->suites, key_after(before, json->end));
        json_enter(json, '[', "a suite");
        while (json_next_item(json))
            read_entry(json, path, data);
    }
}

static int by_date(const void *a, const void *b) {
    const DataJsEntry *left = a, *right = b;
    if (left->date != right->date)
        return left->date < right->date ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

// The file is JSON, after "window.BENCHMARK_DATA =" unless the action was told to keep plain JSON.
bool data_js_read(const char *path, const char *text, size_t length, DataJs *data, Error *error) {
    *data = (DataJs){0};
    Json json;
    json_init(&json, text, length, error);
    json.at += strcspn(text, "{");
    json_enter(&json, '{', "the file");
    while (json_next_member(&json)) {
        if (text_equal(json.key, "entries"))
            read_suites(&json, path, data);
        else
            json_value(&json);
    }
    json.at += json_peek(&json) == ';';
    bool done = json_finish(&json) && (data->entries.count || fail(error, "it has no \"entries\""));
    json_release(&json);
    vec_sort(&data->entries, by_date);
    return done ||
           fail(error, "%s: as the data.js of github-action-benchmark: %s", path, error->text);
}

void data_js_release(DataJs *data) {
    for (size_t i = 0; i < data->entries.count; i++)
        result_unref(data->entries.items[i].result);
    vec_release(&data->entries);
    strings_release(&data->suites);
}
