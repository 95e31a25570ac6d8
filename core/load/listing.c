#include "core/load/listing.h"

#include "core/base/text.h"
#include "core/load/format.h"
#include "core/read/nvbench_summary.h"

#include <string.h>

#define LISTING_NAME "the list"

enum { MOST_STATES = 1 << 20 }; // of one benchmark

const char *listing_option(Tool tool) {
    return tool == TOOL_GOOGLE_BENCHMARK ? "--benchmark_list_tests=true" : "--jsonlist-benches";
}

// Google Benchmark prints a name on each line. They are dressed as a result, so that its reader
// splits them into benchmarks and axes.
static Result *read_gbench(const char *text, Error *error) {
    Buf json = {0};
    buf_add(&json, "{\"benchmarks\": [");
    for (const char *line = text + strspn(text, "\n"); *line; line += strspn(line, "\n")) {
        buf_add(&json, "{\"run_type\": \"iteration\", \"name\": \"");
        for (; *line && *line != '\n'; line++)
            buf_printf(&json, strchr("\"\\", *line) ? "\\%c" : "%c", *line);
        buf_add(&json, line[strspn(line, "\n")] ? "\"}," : "\"}");
    }
    buf_add(&json, "]}");
    Result *result;
    read_result_text(LISTING_NAME, json.data, json.length, NULL, &result, error);
    buf_release(&json);
    return result;
}

// A type has only its input string. That of a number may be rounded, or an exponent.
static bool set_value(Builder *builder, const cJSON *axis, const cJSON *entry) {
    Label spare;
    const char *name = json_string(axis, "name"), *type = json_string(axis, "type");
    const char *text = json_scalar(json_member(entry, "value"), &spare);
    text = text ? text : json_string(entry, "input_string");
    if (name && text_equal(json_string(axis, "flags"), "pow2"))
        builder_axis(builder, name)->is_power_of_two = true;
    return name && text && builder_set_axis(builder, name, nvbench_axis_kind(type), text);
}

// The state's number is read in mixed radix, with a digit for each axis.
static bool add_state(Builder *builder, const cJSON *axes, size_t number) {
    for (const cJSON *axis = axes; axis; axis = axis->next) {
        const cJSON *values = json_member(axis, "values");
        size_t count = (size_t)cJSON_GetArraySize(values);
        if (!count || !set_value(builder, axis, cJSON_GetArrayItem(values, (int)(number % count))))
            return false;
        number /= count;
    }
    builder_end_state(builder, NO_DEVICE, NULL, false);
    return true;
}

static bool add_benchmark(Builder *builder, const cJSON *benchmark) {
    const cJSON *axes = json_first(json_member(benchmark, "axes"), cJSON_Array);
    const char *name = json_string(benchmark, "name");
    double count = 1;
    for (const cJSON *axis = axes; axis; axis = axis->next)
        count *= cJSON_GetArraySize(json_member(axis, "values"));
    bool valid = name && count <= MOST_STATES;
    for (size_t number = 0; valid && number < (size_t)count; number++)
        valid = add_state(builder, axes, number);
    if (valid)
        builder_end_benchmark(builder, name);
    return valid;
}

// The program may log lines before the list.
static Result *read_nvbench(const char *text, Error *error) {
    const char *start = *text == '{' || !strstr(text, "\n{") ? text : strstr(text, "\n{");
    Json json;
    Builder builder;
    json_init(&json, start, strlen(start), error);
    builder_init(&builder, LISTING_NAME);
    const cJSON *benchmark = json_first(json_member(json_value(&json), "benchmarks"), cJSON_Array);
    bool valid = benchmark;
    for (; valid && benchmark; benchmark = benchmark->next)
        valid = add_benchmark(&builder, benchmark);
    json_release(&json);
    Result *result = builder_finish(&builder);
    if (valid)
        return result;
    result_unref(result);
    error_set(error, "it printed no list of NVBench's benchmarks");
    return NULL;
}

Result *listing_read(Tool tool, const char *text, Error *error) {
    return tool == TOOL_GOOGLE_BENCHMARK ? read_gbench(text, error) : read_nvbench(text, error);
}
