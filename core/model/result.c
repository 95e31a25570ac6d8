#include "core/model/result.h"

#include "core/base/text.h"

#include <string.h>

const Result *result_ref(const Result *result) {
    if (result)
        ((Result *)result)->other_references++;
    return result;
}

void result_unref(const Result *shared) {
    Result *result = (Result *)shared;
    if (!result || result->other_references--)
        return;
    vec_release(&result->argv);
    vec_release(&result->devices);
    vec_release(&result->benchmarks);
    strings_release(&result->warnings);
    arena_release(&result->arena);
    free(result);
}

const char *tool_samples_option(Tool tool) {
    return tool == TOOL_GOOGLE_BENCHMARK   ? "--benchmark_repetitions, and not just aggregates,"
           : tool == TOOL_PYTEST_BENCHMARK ? "--benchmark-save-data"
           : tool == TOOL_NSIGHT_COMPUTE   ? "several launches of the kernel, and compare its time,"
                                           : "--jsonbin";
}

const char *side_name(Side side) {
    return side == REF ? "REF" : "CMP";
}

const Device *result_device(const Result *result, int id) {
    for (size_t i = 0; i < result->devices.count; i++)
        if (result->devices.items[i].id == id)
            return &result->devices.items[i];
    return NULL;
}

const AxisValue *state_value(const State *state, size_t axis) {
    return state && axis < state->value_count ? state->values[axis] : NULL;
}

const Metric *state_metric(const State *state, const char *name) {
    for (size_t i = 0; state && i < state->metric_count; i++)
        if (text_equal(state->metrics[i].info->name, name))
            return &state->metrics[i];
    return NULL;
}

bool benchmark_ran_on(const Benchmark *benchmark, int device) {
    for (size_t i = 0; i < benchmark->device_count; i++)
        if (benchmark->devices[i] == device)
            return true;
    return false;
}

size_t axis_bare_length(const char *name) {
    const char *brace = strrchr(name, '{');
    return brace && brace != name && text_ends_with(name, "}") ? (size_t)(brace - name)
                                                               : strlen(name);
}
