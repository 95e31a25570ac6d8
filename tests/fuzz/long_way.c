#include "tests/fuzz/long_way.h"

#include "core/base/text.h"

#include <string.h>

static void describe_metric(const Metric *metric, Buf *out) {
    buf_printf(out, "%s %d %d %x %x", metric->info->name, metric->info->unit,
               metric->info->direction, metric->recorded, metric->nulls);
    for (Stat stat = 0; stat < STAT_COUNT; stat++)
        buf_printf(out, " %a", metric_stat(metric, stat));
    for (SampleKind series = 0; series < SAMPLE_KIND_COUNT; series++) {
        const SampleSource *source = metric_source(metric, series);
        if (source)
            buf_printf(out, " %s %lld", source->file ? source->file : "", (long long)source->count);
    }
}

static void describe_state(const Benchmark *benchmark, const State *state, Buf *out) {
    buf_printf(out, "\n%s %d %s", benchmark->name, state->device,
               state->skip_reason ? state->skip_reason : "ran");
    for (size_t i = 0; i < benchmark->axis_count; i++)
        buf_printf(out, " %s=%s", benchmark->axes[i].name,
                   state_value(state, i) ? state_value(state, i)->text : "");
    for (size_t i = 0; i < state->metric_count; i++)
        describe_metric(&state->metrics[i], out);
    for (size_t i = 0; i < state->text_count; i++)
        buf_printf(out, " %s=%s", state->texts[i].name, state->texts[i].text);
}

static char *describe(const Result *result) {
    Buf text = {0};
    for (size_t b = 0; b < result->benchmarks.count; b++)
        for (size_t s = 0; s < result->benchmarks.items[b].state_count; s++)
            describe_state(&result->benchmarks.items[b], &result->benchmarks.items[b].states[s],
                           &text);
    for (size_t i = 0; i < result->problems.count; i++)
        buf_printf(&text, "\n%s", result->problems.items[i].cause);
    return buf_take(&text);
}

// The count of objects so far, in binary, as blanks after each one's brace.
static Buf laid_out_anew(const char *text, size_t length) {
    Buf copy = {0};
    size_t objects = 0;
    for (const char *at = text, *end = text + length; at < end;) {
        size_t token = json_token_length(at, end);
        buf_add_bytes(&copy, at, token);
        for (size_t bits = *at == '{' ? ++objects : 0; bits; bits /= 2)
            buf_add_char(&copy, bits % 2 ? '\t' : '\r');
        at += token;
    }
    return copy;
}

void require_same_the_long_way(Reader *reader, const char *text, size_t length,
                               const Result *result) {
    Buf copy = laid_out_anew(text, length);
    Json json;
    Builder builder;
    Error error;
    json_init(&json, buf_text(&copy), copy.length, &error);
    builder_init(&builder, result->path);
    ReadOutcome outcome = reader(&json, &builder);
    Result *again = builder_finish(&builder);
    char *quick = describe(result), *slow = describe(again);
    if (outcome != READ_DONE || !text_equal(quick, slow))
        abort();
    free(quick);
    free(slow);
    result_unref(again);
    json_release(&json);
    buf_release(&copy);
}
