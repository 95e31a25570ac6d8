#include "core/read/data_js.h"

#include "core/base/text.h"
#include "core/model/direction.h"
#include "core/read/catalog.h"
#include "core/read/gbench.h"
#include "core/read/provenance.h"

#include <ctype.h>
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

// What a suite's tool says of its values.
typedef struct {
    const char *name;
    Direction direction;
    bool is_custom;      // the user chose the direction
    const char *setting; // starts the part of "extra" that tells benchmarks of one name apart
} ActionTool;

// The directions are those of biggerIsBetter in the action's src/write.ts. NULL for another tool.
static const ActionTool *find_tool(const char *name) {
    static const ActionTool tools[] = {
        {"benchmarkdotnet", .direction = LESS_IS_BETTER},
        {"benchmarkjs", .direction = MORE_IS_BETTER},
        {"benchmarkluau", .direction = LESS_IS_BETTER},
        {"cargo", .direction = LESS_IS_BETTER},
        {"catch2", .direction = LESS_IS_BETTER},
        {"customBiggerIsBetter", MORE_IS_BETTER, .is_custom = true},
        {"customSmallerIsBetter", LESS_IS_BETTER, .is_custom = true},
        {"go", LESS_IS_BETTER, .setting = "times\n"}, // "4 procs" follows
        {"googlecpp", .direction = LESS_IS_BETTER},
        {"jmh", LESS_IS_BETTER, .setting = "threads:"},
        {"julia", .direction = LESS_IS_BETTER},
        {"pytest", .direction = MORE_IS_BETTER},
    };
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (text_equal(name, tools[i].name))
            return &tools[i];
    return NULL;
}

// A unit such as "ns/iter" or "ops/sec". Each scale is 0 where the unit has no such part.
typedef struct {
    Label text;
    double time, size, per_time;
    bool is_count;      // it is named like a count or a loss, as "allocs/op" and "errors/s" are
    bool is_plain_rate; // it is work in a time, as "MB/s", "ops/ms" and "GFLOPS" are
} UnitParts;

static UnitParts parse_unit(const char *unit) {
    // Go may append other metrics.
    UnitParts parts = {.text = label_printf("%.*s", (int)strcspn(unit, "\t"), unit)};
    Label copy = parts.text;
    char *below = copy.text;
    const char *above = text_trim(strsep(&below, "/"));
    parts.time = scale_of(times, above);
    parts.size = scale_of(sizes, above);
    parts.per_time = scale_of(times, below ? text_trim(below) : NULL);
    if (parts.time != 0 || parts.size != 0) {
        parts.is_plain_rate = parts.size != 0 && parts.per_time != 0;
        return parts;
    }
    MetricInfo whole = metric_of_column("", parts.text.text, UNIT_NONE);
    parts.is_count = metric_of_column("", above, UNIT_NONE).is_tally;
    parts.is_plain_rate = whole.direction == MORE_IS_BETTER && !whole.is_unsure;
    return parts;
}

// The action declares that less is better even for Go's MB/s and JMH's ops/s, so a rate overrules
// the suite. It takes a plain one to overrule the user.
static bool is_known_rate(const UnitParts *unit, const ActionTool *tool) {
    bool is_custom = tool && tool->is_custom;
    return unit->is_plain_rate ||
           (unit->per_time != 0 && unit->time == 0 && !unit->is_count && !is_custom);
}

// A result has one record for each name, so metrics that differ share only their short name.
static MetricInfo name_metric(const UnitParts *unit, bool is_rate) {
    if (unit->time != 0 && unit->per_time == 0)
        return (MetricInfo){"time", "time", .unit = UNIT_SECONDS};
    if (unit->size != 0 && unit->per_time != 0)
        return (MetricInfo){"bandwidth", "bandwidth", .unit = UNIT_BYTES_PER_SECOND};
    if (unit->size != 0)
        return (MetricInfo){"size", "size", .unit = UNIT_BYTES};
    if (unit->time == 0 && unit->per_time != 0)
        return (MetricInfo){is_rate ? "throughput" : "frequency", "throughput",
                            .unit = UNIT_ITEMS_PER_SECOND};
    if (unit->is_count && !is_rate)
        return (MetricInfo){"count", "value", .unit = UNIT_COUNT};
    return (MetricInfo){is_rate ? "rate" : "value", "value", .unit = UNIT_NONE};
}

// How the values of one unit are read.
typedef struct {
    MetricInfo info;
    double scale;    // to the metric's unit
    Label kept_unit; // one that has no conversion; else empty
} Conversion;

static Conversion conversion_for(const char *text, const ActionTool *tool) {
    UnitParts unit = parse_unit(text);
    bool is_rate = is_known_rate(&unit, tool);
    MetricInfo info = name_metric(&unit, is_rate);
    bool is_converted = info.unit != UNIT_NONE && info.unit != UNIT_COUNT;
    info.preference = 1;
    info.direction = tool ? tool->direction : LESS_IS_BETTER;
    if (is_rate)
        info.direction = MORE_IS_BETTER;
    else if (!tool && !is_converted)
        info.basis = BASIS_NOTHING;
    if (!is_converted)
        return (Conversion){info, 1, unit.text};
    double above = unit.time + unit.size;
    return (Conversion){info, .scale = (above != 0 ? above : 1) /
                                       (unit.per_time != 0 ? unit.per_time : 1)};
}

// Reads the benchmarks of one entry.
typedef struct {
    const ActionTool *tool; // or NULL
    Catalog catalog;
    Map conversions; // by unit
    Map by_name;     // the benchmarks, if they are Google Benchmark's
} EntryReader;

static const char *text_of(const cJSON *bench, const char *key) {
    const char *text = json_string(bench, key);
    return text ? text : "";
}

// "extra" starts with the iterations, which all the aggregates of one benchmark share.
static bool have_same_iterations(const cJSON *a, const cJSON *b) {
    const char *left = text_of(a, "extra"), *right = text_of(b, "extra");
    size_t length = strcspn(left, "\n");
    return length == strcspn(right, "\n") && strncmp(left, right, length) == 0;
}

// Whether the start of the benchmark's name has a mean and a standard deviation like it.
static bool has_aggregates(const EntryReader *reader, const cJSON *bench, size_t length) {
    static const char *const always[] = {"mean", "stddev"};
    bool found = true;
    for (size_t i = 0; i < COUNT_OF(always) && found; i++) {
        char *name = string_printf("%.*s_%s", (int)length, text_of(bench, "name"), always[i]);
        const cJSON *aggregate = map_get(&reader->by_name, name);
        found = aggregate && have_same_iterations(aggregate, bench);
        free(name);
    }
    return found;
}

// As gbench_aggregate_stat. The action keeps no run_type, and a real benchmark may be called
// "reduce_mean", so the end of the name is not enough.
static Stat stat_of(const EntryReader *reader, const cJSON *bench, bool has_value) {
    const char *name = text_of(bench, "name"), *suffix = strrchr(name, '_');
    Stat stat = suffix && reader->by_name.count ? gbench_aggregate_stat(suffix + 1) : STAT_VALUE;
    if (stat == STAT_VALUE || stat == STAT_COUNT)
        return has_value ? STAT_VALUE : stat;
    return has_aggregates(reader, bench, (size_t)(suffix - name)) ? stat : STAT_VALUE;
}

// Benchmarks of one name are repetitions, unless their units or settings differ.
static CatalogState *state_of(EntryReader *reader, const cJSON *bench, Stat stat,
                              const Conversion *conversion) {
    const char *full = text_of(bench, "name"), *unit = conversion->kept_unit.text;
    const char *lead = reader->tool ? reader->tool->setting : NULL;
    const char *setting = lead ? strstr(text_of(bench, "extra"), lead) : NULL;
    size_t length = stat == STAT_VALUE ? strlen(full) : (size_t)(strrchr(full, '_') - full);
    char *name = string_printf("%.*s", (int)length, full);
    char *key =
        string_printf("%s\t%s\t%s\t%s", conversion->info.name, unit, setting ? setting : "", name);
    CatalogState *state = catalog_find(&reader->catalog, key);
    if (!state) {
        state = catalog_add(&reader->catalog, name, key);
        if (*unit)
            catalog_set_axis(&reader->catalog, state, "Unit", VALUE_TEXT, unit, AXIS_IDENTIFYING);
    }
    free(key);
    free(name);
    return state;
}

static void read_benchmark(EntryReader *reader, const cJSON *bench) {
    double value;
    bool has_value = json_number(json_member(bench, "value"), &value);
    Stat stat = stat_of(reader, bench, has_value);
    if (stat == STAT_COUNT)
        return;
    const char *unit = text_of(bench, "unit");
    Conversion *conversion = map_object(&reader->conversions, unit, sizeof *conversion);
    if (!conversion->info.name)
        *conversion = conversion_for(unit, reader->tool);
    CatalogState *state = state_of(reader, bench, stat, conversion);
    Measure *measure = catalog_measure(&reader->catalog, state, conversion->info);
    if (!has_value)
        measure->gaps += stat == STAT_VALUE;
    else if (stat == STAT_VALUE)
        vec_push(&measure->samples, value * conversion->scale);
    else
        measure_set(measure, stat, stat == STAT_STDEV_RELATIVE ? value : value * conversion->scale);
}

static void read_benchmarks(Json *json, const cJSON *benches, const char *tool, Builder *builder) {
    EntryReader reader = {.tool = find_tool(tool)};
    for (const cJSON *bench = benches->child; bench && !json->failed; bench = bench->next) {
        if (!json_string(bench, "name"))
            json_fail(json, "a benchmark of this entry has no name");
        else if (text_equal(tool, "googlecpp"))
            map_first(&reader.by_name, text_of(bench, "name"), bench);
    }
    for (const cJSON *bench = benches->child; bench && !json->failed; bench = bench->next)
        read_benchmark(&reader, bench);
    catalog_emit(&reader.catalog, builder, NO_DEVICE, json->error); // one axis is never too many
    catalog_release(&reader.catalog);
    map_release(&reader.conversions);
    map_release(&reader.by_name);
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
    read_benchmarks(json, benches, json_string(entry, "tool"), &builder);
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
// NULL for any other text.
static const char *find_object(const char *text) {
    const char *object = strchr(text, '{'), *before = object;
    while (before && before > text && isspace((unsigned char)before[-1]))
        before--;
    return before == text || (before && before[-1] == '=') ? object : NULL;
}

ReadOutcome data_js_read(const char *path, const char *text, size_t length, DataJs *data,
                         Error *error) {
    *data = (DataJs){0};
    const char *object = find_object(text);
    if (!object)
        return READ_NOT_A_RESULT;
    Json json;
    json_init(&json, text, length, error);
    json.at = object;
    json_enter(&json, '{', "the file");
    bool has_entries = false;
    while (json_next_member(&json)) {
        has_entries |= text_equal(json.key, "entries");
        if (text_equal(json.key, "entries"))
            read_suites(&json, path, data);
        else
            json_value(&json);
    }
    json.at += json_peek(&json) == ';';
    bool is_foreign = !has_entries && !json.failed;
    bool done = json_finish(&json) && (data->entries.count || fail(error, "it has no entries"));
    json_release(&json);
    vec_sort(&data->entries, by_date);
    if (done)
        return READ_DONE;
    error_set(error, "%s: as the data.js of github-action-benchmark: %s", path, error->text);
    return is_foreign ? READ_NOT_A_RESULT : READ_FAILED;
}

void data_js_release(DataJs *data) {
    for (size_t i = 0; i < data->entries.count; i++)
        result_unref(data->entries.items[i].result);
    vec_release(&data->entries);
    strings_release(&data->suites);
}
