// pytest-benchmark's JSON. A test is its full name: "tests/test_x.py::test_sum[big-3]" is the state
// "big-3" of the benchmark "tests/test_x.py::test_sum".
#include "core/base/text.h"
#include "core/read/catalog.h"
#include "core/read/reader.h"

#include <string.h>

#define TIME "time"

// They can be filtered on, but play no part in matching: the text of an object has its address.
static void read_params(Catalog *catalog, CatalogState *state, const cJSON *params) {
    for (const cJSON *param = json_first(params, cJSON_Object); param; param = param->next) {
        Label spare;
        const char *text = json_scalar(param, &spare);
        char *printed = text ? NULL : cJSON_PrintUnformatted(param);
        text = text ? text : printed;
        ValueKind kind = !cJSON_IsNumber(param)                            ? VALUE_TEXT
                         : param->valuedouble == floor(param->valuedouble) ? VALUE_INTEGER
                                                                           : VALUE_REAL;
        if (text && !strstr(text, "UNSERIALIZABLE["))
            catalog_set_axis(catalog, state,
                             text_equal(param->string, "id") ? "param id" : param->string, kind,
                             text, AXIS_DESCRIPTIVE);
        cJSON_free(printed);
    }
}

static void read_stats(Catalog *catalog, Measure *measure, const cJSON *stats) {
    static const struct {
        const char *name;
        Stat stat;
    } names[] = {{"min", STAT_MIN},      {"max", STAT_MAX}, {"mean", STAT_MEAN},
                 {"stddev", STAT_STDEV}, {"q1", STAT_Q1},   {"median", STAT_MEDIAN},
                 {"q3", STAT_Q3},        {"iqr", STAT_IQR}, {"rounds", STAT_SAMPLES}};
    double value;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (json_number(json_member(stats, names[i].name), &value))
            measure_set(measure, names[i].stat, value);
    const cJSON *data = json_member(stats, "data");
    for (const cJSON *item = json_first(data, cJSON_Array); item; item = item->next) {
        if (!json_number(item, &value)) { // as when someone has cut the list short by hand
            catalog->invalid_lists++;
            measure->samples.count = 0;
            break;
        }
        vec_push(&measure->samples, value);
    }
    if (!measure->samples.count && measure->stats[STAT_SAMPLES] == 1 &&
        json_number(json_member(stats, "mean"), &value))
        vec_push(&measure->samples, value);
}

// It is one over the mean time, so it is judged by that time.
static void read_rate(Catalog *catalog, CatalogState *state, const cJSON *stats) {
    static const MetricInfo rate = {"ops",          "throughput",  0, UNIT_ITEMS_PER_SECOND,
                                    MORE_IS_BETTER, .timing = TIME};
    double value;
    if (json_number(json_member(stats, "ops"), &value))
        measure_set(catalog_measure(catalog, state, rate), STAT_VALUE, value);
}

// JSON has one type of number, so every whole one is taken for a count, unless its name says no.
static void read_extra_info(Catalog *catalog, CatalogState *state, const cJSON *extra) {
    for (const cJSON *item = json_first(extra, cJSON_Object); item; item = item->next) {
        if (!cJSON_IsNumber(item))
            continue;
        bool is_taken = text_equal(item->string, TIME) || text_equal(item->string, "ops");
        char *name = string_printf("%s%s", is_taken ? "extra_info/" : "", item->string);
        measure_set(catalog_measure(catalog, state, (MetricInfo){name, .is_tally = true}),
                    STAT_VALUE, item->valuedouble);
        free(name);
    }
}

// A folder may have brackets in its name too, so the search starts at the test's own.
static const char *find_id(const char *name) {
    const char *test = strstr(name, "::");
    return text_ends_with(name, "]") ? strchr(test ? test : name, '[') : NULL;
}

static bool read_row(Json *json, Catalog *catalog, const cJSON *row) {
    const char *name = json_string(row, json_string(row, "fullname") ? "fullname" : "name");
    if (!name)
        return json_fail(json, "a test has no fullname");
    const char *bracket = find_id(name);
    char *benchmark = mem_string(name), *id = bracket ? benchmark + (bracket - name) : NULL;
    if (id) {
        benchmark[strlen(benchmark) - 1] = '\0';
        *id++ = '\0';
    }
    CatalogState *state = catalog_add(catalog, benchmark, NULL);
    if (id)
        catalog_set_axis(catalog, state, "id", VALUE_TEXT, id, AXIS_IDENTIFYING);
    free(benchmark);
    read_params(catalog, state, json_member(row, "params"));
    MetricInfo time = {TIME, TIME, 1, UNIT_SECONDS, LESS_IS_BETTER, .timing = NULL};
    read_stats(catalog, catalog_measure(catalog, state, time), json_member(row, "stats"));
    read_rate(catalog, state, json_member(row, "stats"));
    read_extra_info(catalog, state, json_member(row, "extra_info"));
    return true;
}

static bool recognises(const cJSON *row) {
    return cJSON_IsObject(json_member(row, "stats"));
}

ReadOutcome pytest_read(Json *json, Builder *builder) {
    static const char *const fields[] = {
        "machine",        "system",          "release", "python_implementation",
        "python_version", "python_compiler", NULL};
    static const FlatFormat format = {
        TOOL_PYTEST_BENCHMARK,
        "machine_info",
        fields,
        "a single round has no spread to judge by; raise --benchmark-min-rounds",
        recognises,
        read_row};
    return flat_read(&format, json, builder);
}
