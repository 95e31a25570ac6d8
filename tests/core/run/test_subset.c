// The expected options were checked against the option parser of NVBench at commit 66212f1.
#include "core/base/text.h"
#include "core/model/builder.h"
#include "core/run/process.h"
#include "core/run/subset.h"

#include <criterion/criterion.h>
#include <regex.h>

// A benchmark for each name, each with a state for every value of one axis.
static Result *result_of(const char *const *names, const char *axis, const char *const *values) {
    Builder builder;
    builder_init(&builder, "result.json");
    for (; *names; names++) {
        for (const char *const *value = values; *value; value++) {
            builder_set_axis(&builder, axis, VALUE_TEXT, *value);
            builder_end_state(&builder, 0, NULL, true);
            vec_last(&builder.states)->name = *value;
        }
        builder_end_benchmark(&builder, *names);
    }
    return builder_finish(&builder);
}

// The options, joined by spaces, for the states of one benchmark that have their bit in `states`;
// for the whole of it if that is 0. It releases the result. The caller frees the text.
static char *options_for(Result *result, const char *const *earlier, SubsetUse use, size_t index,
                         unsigned states) {
    Subset subset = {result, .options = earlier};
    while (earlier[subset.option_count])
        subset.option_count++;
    const Benchmark *benchmark = &result->benchmarks.items[index];
    for (size_t i = 0; i < benchmark->state_count; i++)
        if (!states || states >> i & 1)
            vec_push(&subset.items, (SubsetItem){benchmark, states ? &benchmark->states[i] : NULL});
    Strings words = {0};
    Buf text = {0};
    Error error;
    bool done = subset_options(&subset, use, &words, &error);
    for (size_t i = 0; done && i < words.count; i++)
        buf_printf(&text, "%s%s", i ? " " : "", words.items[i]);
    buf_add(&text, done ? "" : "refused");
    strings_release(&words);
    vec_release(&subset.items);
    result_unref(result);
    return buf_take(&text);
}

static void expect(char *options, const char *wanted) {
    cr_expect_str_eq(options, wanted, "%s, not %s", options, wanted);
    free(options);
}

#define NO_OPTIONS ((const char *const[]){NULL})

static char *for_values(const char *axis, const char *const *values, SubsetUse use,
                        unsigned states) {
    return options_for(result_of(WORDS("k"), axis, values), NO_OPTIONS, use, 0, states);
}

static char *for_benchmark(const char *const *names, const char *const *earlier, SubsetUse use,
                           size_t index) {
    return options_for(result_of(names, "n", WORDS("1", "2")), earlier, use, index, 2);
}

Test(subset, a_value_with_a_colon_or_a_bracket_is_given_as_a_list) {
    const char *const *values = WORDS("demo::stamp", "I32", "[x");
    expect(for_values("T", values, SUBSET_ANY_BUILD, 1), "-b k -d 0 -a T=[demo::stamp,,]");
    expect(for_values("T", values, SUBSET_ANY_BUILD, 2), "-b k -d 0 -a T=I32");
    expect(for_values("T", values, SUBSET_ANY_BUILD, 3), "-b k -d 0 -a T=[demo::stamp,I32]");
    expect(for_values("T", values, SUBSET_ANY_BUILD, 4), "-b k -d 0 -a T=[[x,,]");
}

Test(subset, an_axis_that_cannot_be_spelled_is_left_whole) {
    for (const char *const *value = WORDS("4,8", "a]", " a", "a ", "", "a\033"); *value; value++)
        expect(for_values("dims", WORDS(*value, "b"), SUBSET_ANY_BUILD, 3), "-b k -d 0");
    for (const char *const *axis = WORDS("a:b", "t[ms]", "x=y"); *axis; axis++)
        expect(for_values(*axis, WORDS("1", "2"), SUBSET_ANY_BUILD, 1), "-b k -d 0");
}

Test(subset, a_name_that_reads_as_an_index_is_replaced_by_the_true_index) {
    const char *const *names = WORDS("a", "b", "1d_copy");
    expect(for_benchmark(names, NO_OPTIONS, SUBSET_ANY_BUILD, 2), "-b 2 -d 0 -a n=2");
    expect(for_benchmark(WORDS("1d_copy"), WORDS("-b", "7"), SUBSET_ANY_BUILD, 0),
           "-b 7 -d 0 -a n=2");
    expect(for_benchmark(names, WORDS("-b", "a"), SUBSET_ANY_BUILD, 2), "refused");
}

Test(subset, options_stay_with_the_benchmark_that_they_followed) {
    const char *const *earlier = WORDS("--no-batch", "--json", "-b", "-b", "2", "--min-samples",
                                       "500", "-b", "0", "--timeout", "1");
    const char *const *names = WORDS("third", "first");
    expect(for_benchmark(names, earlier, SUBSET_ANY_BUILD, 0),
           "--no-batch -b third --min-samples 500 -d 0 -a n=2");
    expect(for_benchmark(names, earlier, SUBSET_SAME_BUILD, 1),
           "--no-batch -b 0 --timeout 1 -d 0 -a n=2");
}

Test(subset, a_benchmark_named_twice_keeps_its_options_and_its_place) {
    const char *const *earlier = WORDS("-b", "k", "--timeout", "1", "-b", "k", "--timeout", "2");
    expect(for_benchmark(WORDS("k", "k"), earlier, SUBSET_ANY_BUILD, 1),
           "-b k --timeout 2 -d 0 -a n=2");
    expect(for_benchmark(WORDS("k", "k"), earlier, SUBSET_SAME_BUILD, 1),
           "-b k --timeout 1 -d 0 -a n=1 -b k --timeout 2 -d 0 -a n=2");
    expect(for_benchmark(WORDS("k", "k"), NO_OPTIONS, SUBSET_ANY_BUILD, 1), "-b 1 -d 0 -a n=2");
}

Test(subset, a_whole_benchmark_keeps_the_earlier_axes_and_devices) {
    expect(options_for(result_of(WORDS("k"), "n", WORDS("1", "1")),
                       WORDS("-d", "0", "-a", "n=[1,1]"), SUBSET_SAME_BUILD, 0, 0),
           "-b k -d 0 -a n=[1,1]");
}

Test(subset, appended_words_survive_field_splitting_and_add_no_second_benchmark) {
    expect(for_benchmark(WORDS("a", "b c"), WORDS("--no-batch"), SUBSET_APPENDED, 1),
           "-b 1 -d 0 -a n=2");
    expect(for_values("T", WORDS("unsigned char", "I8"), SUBSET_APPENDED, 1), "-b k -d 0");
    expect(for_benchmark(WORDS("a"), WORDS("-b", "a"), SUBSET_APPENDED, 0), "-d 0 -a n=2");
    expect(for_benchmark(WORDS("a", "b"), WORDS("-b", "a", "-b", "b"), SUBSET_APPENDED, 0),
           "refused");
}

Test(subset, a_google_benchmark_filter_matches_one_name_and_no_other) {
    const char *const *names =
        WORDS("f/8", "f/80", "xf/8", "f<int*, a[2]>/1.5", "f<int, a2>/1x5", "(a|b)+?{1}^$\\", "a");
    for (size_t i = 0; names[i]; i++) {
        Result *result = result_of(WORDS("f"), "arg0", names);
        result->tool = TOOL_GOOGLE_BENCHMARK;
        char *option = options_for(result, NO_OPTIONS, SUBSET_APPENDED, 0, 1U << i);
        regex_t filter;
        cr_assert(text_starts_with(option, "--benchmark_filter=") && !strchr(option, ' '));
        cr_assert_eq(regcomp(&filter, strchr(option, '=') + 1, REG_EXTENDED), 0, "%s", option);
        for (size_t k = 0; names[k]; k++)
            cr_expect_eq(regexec(&filter, names[k], 0, NULL, 0) == 0, k == i, "%s", option);
        regfree(&filter);
        free(option);
    }
}
