#include "core/base/text.h"
#include "core/match/series.h"
#include "core/model/builder.h"

#include <criterion/criterion.h>

enum { MOST_RUNS = 8 };
static const DeviceList all_devices;
static const Result *results[MOST_RUNS];
static size_t result_count;
static Matches matches;

static void release(void) {
    matches_release(&matches);
    for (size_t i = 0; i < result_count; i++)
        result_unref(results[i]);
}

TestSuite(series, .fini = release);

// One state for each letter, on the axis T; and on a second axis too, if `extra` is not NULL.
static void add_run(const char *letters, const char *extra) {
    Builder builder;
    builder_init(&builder, "synthetic.json");
    for (const char *letter = letters; *letter; letter++) {
        builder_set_axis(&builder, "T", VALUE_TEXT, (char[]){*letter, '\0'});
        if (extra)
            builder_set_axis(&builder, "Extra", VALUE_TEXT, extra);
        builder_end_state(&builder, 0, NULL, false);
    }
    builder_end_benchmark(&builder, "synthetic");
    results[result_count++] = builder_finish(&builder);
}

// Each series as its value in every run, or "-" where the run lacks it.
static void expect_series(const size_t *run_counts, size_t source_count, const char *wanted) {
    MatchSource sources[MOST_RUNS];
    for (size_t i = 0, run = 0; i < source_count; run += run_counts[i++])
        sources[i] = (MatchSource){results + run, run_counts[i], .devices = &all_devices};
    matches_init(&matches, "file", sources, (RunRange){0, source_count}, source_count,
                 &(MatchRules){0});
    cr_assert_eq(matches.benchmarks.count, 1);
    const MatchedBenchmark *benchmark = matches.benchmarks.items;
    Buf got = {0};
    for (size_t i = 0; i < benchmark->devices->series_count; i++) {
        buf_separate(&got, " ");
        for (size_t run = 0; run < result_count; run++) {
            const State *state = series_state(&benchmark->devices->series[i], run);
            buf_add(&got, state ? matched_value(benchmark->axes, run, state)->text : "-");
        }
    }
    cr_expect_str_eq(buf_text(&got), wanted);
    buf_release(&got);
}

Test(series, every_state_of_every_run_is_kept_in_the_last_sources_order) {
    add_run("abc", NULL);
    add_run("ad", NULL);
    add_run("ea", NULL);
    add_run("b", NULL);
    add_run("ba", NULL);
    expect_series((size_t[]){2, 1, 2}, 3, "b--bb aaa-a --e-- c---- -d---");
}

Test(series, a_state_is_stored_only_from_its_first_run_to_its_last) {
    const char *runs[] = {"a", "ab", "c", "cb", "c", "d"};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        add_run(runs[i], NULL);
    expect_series((size_t[]){1, 1, 1, 1, 1, 1}, 6, "-----d --ccc- -b-b-- aa----");
    RunRange span = matches.benchmarks.items->devices->series[2].span;
    cr_expect(span.first == 1 && span.end == 4);
}

Test(series, repeats_match_in_their_order) {
    add_run("aba", NULL);
    add_run("a", NULL);
    add_run("aaa", NULL);
    expect_series((size_t[]){1, 1, 1}, 3, "aaa a-a --a b--");
}

Test(series, a_source_may_lack_the_file) {
    add_run("ab", NULL);
    add_run("b", NULL);
    expect_series((size_t[]){1, 0, 1}, 3, "bb a-");
}

Test(series, a_constant_axis_that_one_source_lacks_is_ignored) {
    add_run("ab", "x");
    add_run("ab", NULL);
    add_run("ab", "x");
    expect_series((size_t[]){1, 1, 1}, 3, "aaa bbb");
}

Test(series, an_axis_on_which_two_sources_differ_keeps_them_apart) {
    add_run("a", "x");
    add_run("a", NULL);
    add_run("a", "y");
    expect_series((size_t[]){1, 1, 1}, 3, "--a -a- a--");
}
