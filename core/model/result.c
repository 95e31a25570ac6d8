#include "core/model/result.h"

#include "core/base/text.h"

#include <inttypes.h>

const Result *result_ref(const Result *result) {
    if (result)
        ((Result *)result)->other_references++;
    return result;
}

static void result_free(Result *result) {
    if (!result->original) {
        if (result->profile)
            result->free_profile(result->profile);
        if (result->cells)
            result->free_cells(result->cells);
        vec_release(&result->argv);
        vec_release(&result->devices);
        map_release(&result->selected);
    }
    result_unref(result->original);
    vec_release(&result->benchmarks);
    problems_release(&result->problems);
    arena_release(&result->arena);
    free(result);
}

void result_unref(const Result *shared) {
    for (Result *result = (Result *)shared, *next; result && !result->other_references--;
         result = next) {
        next = result->next_run;
        result_free(result);
    }
}

// The reference count is not copied, since another thread may be changing it.
static Result *copy_one(const Result *result) {
    Result *copy = mem_zeroed(1, sizeof *copy);
    size_t start = offsetof(Result, tool);
    memcpy((char *)copy + start, (const char *)result + start, sizeof *copy - start);
    copy->original = result_ref(result);
    copy->next_run = NULL;
    copy->problems = (Problems){0};
    problems_add_all(&copy->problems, &result->problems);
    memset(&copy->benchmarks, 0, sizeof copy->benchmarks);
    for (size_t i = 0; i < result->benchmarks.count; i++)
        vec_push(&copy->benchmarks, result->benchmarks.items[i]);
    return copy;
}

Result *result_copy(const Result *result) {
    Result *first = NULL;
    for (Result **link = &first; result; result = result->next_run, link = &(*link)->next_run)
        *link = copy_one(result);
    return first;
}

const Result *result_as_read(const Result *result) {
    while (result->original)
        result = result->original;
    return result;
}

const char *tool_samples_option(Tool tool) {
    static const char *const options[] = {
        [TOOL_NVBENCH] = "--jsonbin",
        [TOOL_OLD_NVBENCH] = "--jsonbin",
        [TOOL_GOOGLE_BENCHMARK] = "--benchmark_repetitions, and not just aggregates,",
        [TOOL_PYTEST_BENCHMARK] = "--benchmark-save-data",
        [TOOL_NSIGHT_COMPUTE] = "several launches of the kernel, and compare its time,",
        [TOOL_NSIGHT_SYSTEMS] = "the report cuda_gpu_trace, and several launches,",
        [TOOL_PYTORCH_PROFILER] = "several launches of the kernel, and compare its time,",
        [TOOL_PLAIN_TABLE] = "several rows for each state",
        [TOOL_GITHUB_ACTION] = "a history of result files, since data.js keeps no samples,",
    };
    return options[tool];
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

const char *state_label(const State *state) {
    for (size_t i = 0; state && state->name && i < state->text_count; i++)
        if (text_equal(state->texts[i].name, LABEL_TEXT))
            return state->texts[i].text;
    return NULL;
}

const Metric *state_metric(const State *state, const char *name) {
    for (size_t i = 0; state && i < state->metric_count; i++)
        if (text_equal(state->metrics[i].info->name, name))
            return &state->metrics[i];
    return NULL;
}

const Metric *state_find_metric(const State *state, const char *name) {
    const Metric *by_short_name = NULL, *by_end = NULL;
    size_t ends = 0;
    for (size_t i = 0; state && i < state->metric_count; i++) {
        const Metric *metric = &state->metrics[i];
        if (text_equal(metric->info->name, name))
            return metric;
        if (!by_short_name && text_equal(metric->info->short_name, name))
            by_short_name = metric;
        if (metric_is_called(metric->info, name) && ends++ == 0)
            by_end = metric;
    }
    return by_short_name ? by_short_name : ends == 1 ? by_end : NULL;
}

const Metric *state_main_metric(const State *state) {
    const Metric *best = NULL;
    for (size_t i = 0; state && i < state->metric_count; i++)
        if (state->metrics[i].info->preference > (best ? best->info->preference : 0))
            best = &state->metrics[i];
    return best;
}

uint64_t state_hash(const Benchmark *benchmark, const State *state) {
    uint64_t sum = 0;
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const Axis *axis = &benchmark->axes[i];
        const AxisValue *value = state_value(state, i);
        if (!value || axis->is_descriptive || axis->is_setting)
            continue;
        uint64_t hash = hash_text(0, value->text);
        for (size_t at = axis_bare_length(axis->name); at-- > 0;)
            hash = hash_number(hash, (unsigned char)axis->name[at]);
        sum += hash;
    }
    return hash_number(0, sum);
}

Label state_hash_key(uint64_t scope, const Benchmark *benchmark, const State *state) {
    return label_printf("%" PRIx64, hash_number(scope, state_hash(benchmark, state)));
}

size_t axis_bare_length(const char *name) {
    const char *brace = strrchr(name, '{');
    return brace && brace != name && text_ends_with(name, "}") ? (size_t)(brace - name)
                                                               : strlen(name);
}
