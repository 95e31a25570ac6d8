#include "tests/support/support.h"

#include <math.h>
#include <string.h>

#define GPU "nv/cold/time/gpu"
#define SUMMARY(tag, hint, value)                                                                \
    "{'tag':'" tag "','hint':'" hint "','data':[{'name':'value','type':'float64','value':" value \
    "}]}"

// Single quotes stand for double ones.
static Result *read_state(const char *state) {
    char *text = string_printf("{'benchmarks':[{'states':[%s],'name':'b','axes':"
                               "[{'name':'N','flags':'pow2'}]}],'meta':{'argv':['./b','-d']}}",
                               state);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return result_from_text(text);
}

static Result *read_summaries(const char *const *summaries, size_t count) {
    Buf state = {0};
    for (size_t i = 0; i < count; i++)
        buf_printf(&state, "%s%s", i ? "," : "{'device':0,'summaries':[", summaries[i]);
    buf_add(&state, "]}");
    Result *result = read_state(buf_text(&state));
    buf_release(&state);
    return result;
}

Test(nvbench, every_summary_is_kept_with_its_unit_and_direction) {
    static const char *const summaries[] = {
        SUMMARY("nv/cold/time/cpu/stdev/absolute", "percentage", "'2e-6'"),
        SUMMARY("nv/cold/time/cpu/mean", "duration", "'5e-5'"),
        SUMMARY("nv/cold/bw/item_rate", "item_rate", "4e9"),
        "{'tag':'my ratio','data':[{'name':'value','type':'float64','value':'1.5'},"
        "{'name':'peak','type':'int64','value':'7'},{'name':'by','type':'string','value':'64'}]}",
    };
    Result *result = read_summaries(summaries, COUNT_OF(summaries));
    const State *state = result->benchmarks.items[0].states;
    const Metric *cpu = state_metric(state, "nv/cold/time/cpu");
    cr_expect(cpu->info->unit == UNIT_SECONDS && cpu->info->direction == LESS_IS_BETTER);
    cr_expect(metric_stat(cpu, STAT_MEAN) == 5e-5 && metric_stat(cpu, STAT_STDEV) == 2e-6);
    cr_expect_eq(state_metric(state, "nv/cold/bw/item_rate")->info->direction, MORE_IS_BETTER);
    cr_expect_eq(metric_stat(state_metric(state, "my ratio"), STAT_VALUE), 1.5);
    cr_expect_eq(metric_stat(state_metric(state, "my ratio:peak"), STAT_VALUE), 7);
    cr_expect(state->text_count == 1 && strcmp(state->texts[0].text, "64") == 0);
    cr_expect_str_eq(result->argv.items[1], "-d");
    result_unref(result);
}

Test(nvbench, nulls_repeats_and_the_older_spelling_of_iqr) {
    static const char *const summaries[] = {
        SUMMARY(GPU "/mean", "", "null"),
        SUMMARY(GPU "/mean", "", "'1'"),
        SUMMARY(GPU "/stdev/relative", "", "null"),
        SUMMARY(GPU "/median", "", "NaN"),
        SUMMARY(GPU "/ir/absolute", "", "'1'"),
        SUMMARY(GPU "/iqr/absolute", "", "'2'"),
        SUMMARY(GPU "/ir/relative", "", "'3'"),
        SUMMARY(GPU "/max", "", "'1,5'"),
        SUMMARY("nv/cold/sm_clock_rate/mean", "", "'9'"),
    };
    Result *result = read_summaries(summaries, COUNT_OF(summaries));
    const Metric *gpu = state_metric(result->benchmarks.items[0].states, GPU);
    cr_expect(!metric_has(gpu, STAT_MEAN), "the first of a repeated tag counts");
    cr_expect(isinf(metric_stat(gpu, STAT_STDEV_RELATIVE)));
    cr_expect(metric_has(gpu, STAT_MEDIAN) && isnan(metric_stat(gpu, STAT_MEDIAN)));
    cr_expect(metric_stat(gpu, STAT_IQR) == 2 && metric_stat(gpu, STAT_IQR_RELATIVE) == 3);
    cr_expect_eq(metric_stat(gpu, STAT_CLOCK), 9);
    cr_expect(!metric_has(gpu, STAT_MAX) && strstr(result->problems.items[0].cause, "'1,5'"));
    result_unref(result);
}

Test(nvbench, axis_values_have_one_spelling_and_a_label) {
    Result *result = read_state("{'axis_values':[{'name':'N','type':'int64','value':'1024'},"
                                "{'name':'R','type':'float64','value':'1.0e0'},"
                                "{'name':'V','type':'string','value':'1.10'},"
                                "{'name':'Big','type':'int64','value':'9007199254740993'},"
                                "{'name':'E','type':'string','value':'\\u001b'}]}");
    static const char *const wanted[][2] = {{"1024", "2^10"},
                                            {"1", "1"},
                                            {"1.10", "1.10"},
                                            {"9007199254740993", "9007199254740993"},
                                            {"\\x1b", "\\x1b"}};
    const State *state = result->benchmarks.items[0].states;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        cr_expect_str_eq(state_value(state, i)->text, wanted[i][0]);
        cr_expect_str_eq(state_value(state, i)->label, wanted[i][1]);
    }
    cr_expect_eq(state->device, NO_DEVICE);
    result_unref(result);
}
