#include "core/read/data_js.h"

#include "core/base/text.h"
#include "core/read/action_units.h"
#include "core/read/catalog.h"
#include "core/read/gbench.h"
#include "core/read/provenance.h"

#include <ctype.h>

// One repetition of a benchmark. It may have several measures, as Go's have a time and allocations.
typedef struct {
    size_t row;                 // among those of its name
    char *name, *first_measure; // owned
} Repetition;

// Reads the benchmarks of one entry.
typedef struct {
    const ActionTool *tool; // or NULL
    size_t suite;
    Map *facts; // as in FileReader
    Catalog catalog;
    Repetition current;
    Map conversions;  // by unit
    Map by_name;      // the benchmarks, if they are Google Benchmark's
    Map magnitudes;   // the first value of each row, by its name and its number
    Map first_values; // by an axis's key in `facts`
} EntryReader;

static const char *text_of(const cJSON *bench, const char *key) {
    const char *text = json_string(bench, key);
    return text ? text : "";
}

// An aggregate's iterations are the repetitions that it is made from.
static long iterations_of(const cJSON *bench) {
    const char *extra = text_of(bench, "extra");
    return strtol(extra + strcspn(extra, " "), NULL, 10);
}

// The value of the benchmark that is named as this one's first `length` bytes and a suffix, if it
// has as many iterations; else NAN.
static double sibling_value(const EntryReader *reader, const cJSON *bench, size_t length,
                            const char *suffix) {
    char *name = string_printf("%.*s_%s", (int)length, text_of(bench, "name"), suffix);
    const cJSON *sibling = map_get(&reader->by_name, name);
    free(name);
    double value = NAN;
    if (sibling && iterations_of(sibling) == iterations_of(bench))
        json_number(json_member(sibling, "value"), &value);
    return value;
}

// Whether the start of the benchmark's name has the aggregates that several repetitions always get.
// Before version 1.6 they had no "cv", and only their values tell them from real benchmarks: a
// median is always within a standard deviation of the mean, and in some entry that is small.
static bool has_aggregates(const EntryReader *reader, const cJSON *bench, size_t length) {
    static const double ROUNDING = 1e-3;
    double mean = sibling_value(reader, bench, length, "mean");
    double median = sibling_value(reader, bench, length, "median");
    double stdev = sibling_value(reader, bench, length, "stddev");
    if (iterations_of(bench) == 1 || isnan(mean + median + stdev))
        return false;
    if (!isnan(sibling_value(reader, bench, length, "cv")))
        return true;
    char *key =
        string_printf("%zu\taggregates\t%.*s", reader->suite, (int)length, text_of(bench, "name"));
    if (stdev < mean / 2 && fabs(mean - median) <= stdev + ROUNDING * mean)
        map_first(reader->facts, key, reader->facts);
    bool found = map_get(reader->facts, key);
    free(key);
    return found;
}

// What follows the last underscore in the name of one of Google Benchmark's; else NULL.
static const char *suffix_of(const EntryReader *reader, const cJSON *bench) {
    const char *underscore = strrchr(text_of(bench, "name"), '_');
    return underscore && reader->by_name.count ? underscore + 1 : NULL;
}

// One item of "benches".
typedef struct {
    char *name; // owned; without an aggregate's suffix
    Stat stat;
    double value; // converted; NAN if it has none
    const Conversion *conversion;
    Label setting;
} Item;

// The action keeps no run_type, and a real benchmark may be called "reduce_mean", so the end of the
// name is not enough to tell an aggregate.
static void read_name(const EntryReader *reader, const cJSON *bench, Item *item) {
    const char *name = text_of(bench, "name"), *suffix = suffix_of(reader, bench);
    size_t length = suffix ? (size_t)(suffix - 1 - name) : 0;
    item->stat = gbench_aggregate_stat(suffix);
    if (item->stat != STAT_VALUE && !has_aggregates(reader, bench, length))
        item->stat = STAT_VALUE;
    item->name =
        item->stat == STAT_VALUE ? mem_string(name) : string_printf("%.*s", (int)length, name);
}

// Go leaves out a setting of 1.
static Label setting_of(const ActionTool *tool, const cJSON *bench) {
    const char *at = tool && tool->setting ? strstr(text_of(bench, "extra"), tool->lead) : NULL;
    return label_printf("%ld", at ? strtol(at + strlen(tool->lead), NULL, 10) : 1);
}

// The unit, or what it measures if it is converted.
static const char *kind_of(const Item *item) {
    const Conversion *conversion = item->conversion;
    return *conversion->kept_unit.text ? conversion->kept_unit.text : conversion->info.name;
}

// A count may be zero in only some repetitions.
static bool are_alike(double a, double b, double factor) {
    return a == 0 || b == 0 || !(fabs(log(a / b)) >= log(factor));
}

// A value that is unlike those of its name so far is from another benchmark with the same name.
// Repetitions usually come together, so the row that it directly follows, if any, takes more.
static size_t row_by_magnitude(EntryReader *reader, const Repetition *repetition, double value,
                               size_t follows) {
    for (size_t row = 0;; row++) {
        char *key = string_printf("%zu\t%s\t%s", row, repetition->name, repetition->first_measure);
        double *first = map_object(&reader->magnitudes, key, sizeof *first);
        free(key);
        *first = *first == 0 ? value : *first;
        if (are_alike(value, *first,
                      row == follows && reader->tool && reader->tool->repeats ? 10 : 2))
            return row;
    }
}

// Starts another repetition unless the item is an aggregate or a further measure of the current
// one. The action names the measures of one line of Go's as in "BenchmarkSort - B/op".
static void follow_repetition(EntryReader *reader, const Item *item) {
    bool is_go = reader->tool && text_equal(reader->tool->name, "go");
    const char *dash = is_go ? strstr(item->name, " - ") : NULL;
    size_t length = dash ? (size_t)(dash - item->name) : strlen(item->name);
    Repetition *current = &reader->current;
    Repetition next = {0, string_printf("%s\t%.*s", item->setting.text, (int)length, item->name),
                       string_printf("%s\t%s", kind_of(item), item->name)};
    size_t follows = text_equal(next.name, current->name) ? current->row : SIZE_MAX;
    bool continues =
        follows != SIZE_MAX &&
        (item->stat != STAT_VALUE || !text_equal(next.first_measure, current->first_measure));
    free(continues ? next.name : current->name);
    free(continues ? next.first_measure : current->first_measure);
    if (continues)
        return;
    *current = next;
    current->row = row_by_magnitude(reader, current, item->value, follows);
}

// Notes the item's value of an axis. Returns whether any entry of the suite is known to have
// several for that name.
static bool axis_varies(EntryReader *reader, const Item *item, const char *axis,
                        const char *value) {
    char *key = string_printf("%zu\t%s\t%s", reader->suite, axis, item->name);
    const char *first =
        map_first(&reader->first_values, key, arena_string(&reader->catalog.arena, value));
    if (!text_equal(first, value))
        map_first(reader->facts, key, reader->facts);
    bool varies = map_get(reader->facts, key);
    free(key);
    return varies;
}

static void set_axes(EntryReader *reader, const Item *item, CatalogState *state) {
    const char *setting = reader->tool ? reader->tool->setting : NULL;
    if (axis_varies(reader, item, "Unit", kind_of(item)) || *item->conversion->kept_unit.text)
        catalog_set_axis(&reader->catalog, state, "Unit", VALUE_TEXT, kind_of(item),
                         AXIS_IDENTIFYING);
    if (setting && axis_varies(reader, item, setting, item->setting.text))
        catalog_set_axis(&reader->catalog, state, setting, VALUE_INTEGER, item->setting.text,
                         AXIS_IDENTIFYING);
}

static CatalogState *state_of(EntryReader *reader, const Item *item) {
    follow_repetition(reader, item);
    char *key = string_printf("%zu\t%s\t%s\t%s", reader->current.row, item->setting.text,
                              kind_of(item), item->name);
    CatalogState *state = catalog_find(&reader->catalog, key);
    if (!state) {
        state = catalog_add(&reader->catalog, item->name, key);
        set_axes(reader, item, state);
    }
    free(key);
    return state;
}

static void read_benchmark(EntryReader *reader, const cJSON *bench) {
    double value = NAN;
    bool has_value = json_number(json_member(bench, "value"), &value);
    if (!has_value && gbench_is_complexity(suffix_of(reader, bench)))
        return;
    const char *unit = text_of(bench, "unit");
    Conversion *conversion = map_object(&reader->conversions, unit, sizeof *conversion);
    if (!conversion->info.name)
        *conversion = action_conversion(unit, reader->tool);
    Item item = {.value = has_value ? value * conversion->scale : NAN,
                 conversion,
                 setting_of(reader->tool, bench)};
    read_name(reader, bench, &item);
    Measure *measure = catalog_measure(&reader->catalog, state_of(reader, &item), conversion->info);
    if (!has_value)
        measure->gaps += item.stat == STAT_VALUE;
    else if (item.stat == STAT_VALUE)
        vec_push(&measure->samples, item.value);
    else
        measure_set(measure, item.stat, item.stat == STAT_STDEV_RELATIVE ? value : item.value);
    free(item.name);
}

typedef struct {
    Json json;
    const char *path;
    DataJs *data;
    // What one entry has shown of a suite's benchmark, and holds for all: that an axis has several
    // values, or that it has aggregates. A set.
    Map *facts;
    // The entry in hand, which the next one may join. Its result is NULL if there is none.
    Builder builder;
    Direction direction;
    Map names; // of its benchmarks
} FileReader;

static void read_benchmarks(FileReader *file, const cJSON *benches, const char *tool) {
    Json *json = &file->json;
    EntryReader reader = {action_tool_find(tool), file->data->suites.count, .facts = file->facts};
    for (const cJSON *bench = benches->child; bench && !json->failed; bench = bench->next) {
        map_first(&file->names, text_of(bench, "name"), file);
        if (!json_string(bench, "name"))
            json_fail(json, "a benchmark of this entry has no name");
        else if (text_equal(tool, "googlecpp"))
            map_first(&reader.by_name, text_of(bench, "name"), bench);
    }
    for (const cJSON *bench = benches->child; bench && !json->failed; bench = bench->next)
        read_benchmark(&reader, bench);
    catalog_emit(&reader.catalog, &file->builder, NO_DEVICE,
                 json->error); // two axes are never too many
    catalog_release(&reader.catalog);
    free(reader.current.name);
    free(reader.current.first_measure);
    map_release(&reader.conversions);
    map_release(&reader.by_name);
    map_release(&reader.first_values);
    map_release(&reader.magnitudes);
}

static void finish_entry(FileReader *file) {
    DataJs *data = file->data;
    if (!file->builder.result)
        return;
    file->builder.result->tool = TOOL_GITHUB_ACTION;
    DataJsEntry added = {
        .suite = data->suites.count - 1, data->entries.count, file->builder.result->date};
    if (added.order && vec_last(&data->entries)->suite == added.suite)
        added.date = greater(vec_last(&data->entries)->date, added.date);
    added.result = builder_finish(&file->builder);
    vec_push(&data->entries, added);
    file->builder = (Builder){0};
    map_release(&file->names);
}

// Several jobs may each write a part of a suite for one commit. A result has one direction for each
// metric, so their tools must agree on it.
static bool joins_entry(const FileReader *file, const cJSON *entry, Direction direction) {
    const char *commit = json_string(json_member(entry, "commit"), "id");
    const cJSON *first = json_member(entry, "benches")->child;
    bool joins = first && commit && file->builder.result &&
                 text_equal(commit, file->builder.result->commit) && direction == file->direction;
    for (const cJSON *bench = first; bench && joins; bench = bench->next)
        joins = !map_get(&file->names, text_of(bench, "name"));
    return joins;
}

static void read_entry(FileReader *file) {
    const cJSON *entry = json_value(&file->json), *benches = json_member(entry, "benches");
    if (!benches || !cJSON_IsArray(benches)) {
        json_fail(&file->json, "this entry has no list of \"benches\"");
        return;
    }
    const char *tool = json_string(entry, "tool");
    Direction direction = action_tool_direction(action_tool_find(tool));
    if (!joins_entry(file, entry, direction)) {
        finish_entry(file);
        builder_init(&file->builder, file->path);
        builder_add_device(&file->builder, (Device){NO_DEVICE, .name = "host"});
        provenance_read(&file->builder, entry);
        file->direction = direction;
    }
    read_benchmarks(file, benches, tool);
}

// The cursor keeps only the start of a key, so the suite's name is parsed again from the text.
static char *key_after(const char *position, const char *end) {
    const char *start = position + strcspn(position, "\"");
    cJSON *key = cJSON_ParseWithLength(start, json_token_length(start, end));
    char *name = text_printf_clean("%s", key && cJSON_IsString(key) ? key->valuestring : "");
    cJSON_Delete(key);
    return name;
}

static void read_suites(FileReader *file) {
    Json *json = &file->json;
    json_enter(json, '{', "\"entries\"");
    for (const char *before = json->at; json_next_member(json); before = json->at) {
        vec_push(&file->data->suites, key_after(before, json->end));
        json_enter(json, '[', "a suite");
        while (json_next_item(json))
            read_entry(file);
        finish_entry(file);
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

static ReadOutcome read_file(const char *path, const char *text, size_t length, Map *facts,
                             DataJs *data, Error *error) {
    *data = (DataJs){0};
    const char *object = find_object(text);
    if (!object)
        return READ_NOT_A_RESULT;
    FileReader file = {.path = path, .data = data, .facts = facts};
    Json *json = &file.json;
    json_init(json, text, length, error);
    json->at = object;
    json_enter(json, '{', "the file");
    bool has_entries = false;
    while (json_next_member(json)) {
        has_entries |= text_equal(json->key, "entries");
        if (text_equal(json->key, "entries"))
            read_suites(&file);
        else
            json_value(json);
    }
    json->at += json_peek(json) == ';';
    bool is_foreign = !has_entries && !json->failed;
    bool done = json_finish(json) && (data->entries.count || fail(error, "it has no entries"));
    json_release(json);
    vec_sort(&data->entries, by_date);
    if (done)
        return READ_DONE;
    error_set(error, "%s: as the data.js of github-action-benchmark: %s", path, error->text);
    return is_foreign ? READ_NOT_A_RESULT : READ_FAILED;
}

// What a later entry shows holds for the earlier ones too, which takes a second pass.
ReadOutcome data_js_read(const char *path, const char *text, size_t length, DataJs *data,
                         Error *error) {
    Map facts = {0};
    ReadOutcome outcome = read_file(path, text, length, &facts, data, error);
    if (outcome == READ_DONE && facts.count) {
        data_js_release(data);
        outcome = read_file(path, text, length, &facts, data, error);
    }
    map_release(&facts);
    return outcome;
}

void data_js_release(DataJs *data) {
    for (size_t i = 0; i < data->entries.count; i++)
        result_unref(data->entries.items[i].result);
    vec_release(&data->entries);
    strings_release(&data->suites);
}
