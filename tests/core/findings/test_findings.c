#include "core/base/text.h"
#include "core/stats/distribution.h"
#include "core/view/drill_down.h"
#include "core/view/selection.h"
#include "core/words/highlight.h"
#include "tests/support/support.h"

#include <string.h>

Test(findings, ranks_agree_with_a_sort) {
    Random random = {1};
    for (size_t count = 1; count < 60; count++) {
        double sorted[60], values[60], spare[60];
        size_t distinct = 1 + random_below(&random, 2 * count);
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = 1 + (double)random_below(&random, distinct);
        sort_positive(sorted, count);
        for (size_t rank = 0; rank < count; rank++)
            cr_assert_eq(value_at_rank(memcpy(spare, values, count * sizeof *values), count, rank),
                         sorted[rank]);
    }
}

static const AxisValue sizes[] = {{"16", "2^4", .kind = VALUE_INTEGER},
                                  {"32", "2^5", .kind = VALUE_INTEGER},
                                  {"0.123456789", "0.12346", .kind = VALUE_REAL}};
static const AxisValue types[] = {{"I8", "I8", .kind = VALUE_TEXT},
                                  {"a,b", "a,b", .kind = VALUE_TEXT}};

static void expect_text(const Restriction *restrictions, size_t count, const char *words,
                        const char *specs) {
    Group group = {.axes = (GroupAxis[]){{.name = "T{ct}"}, {.name = "N{io}"}}, .axis_count = 2};
    Finding finding = {&group, restrictions, .restriction_count = count};
    Buf text = {0}, joined = {0};
    Strings list = {0};
    finding_describe_region(&finding, &text);
    finding_axis_specs(&finding, &list);
    for (size_t i = 0; i < list.count; i++)
        buf_printf(&joined, "%s%s", i ? " " : "", list.items[i]);
    cr_expect_str_eq(buf_text(&text), words);
    cr_expect_str_eq(buf_text(&joined), specs);
    strings_release(&list);
    buf_release(&text);
    buf_release(&joined);
}

Test(findings, regions_in_words_and_as_filters) {
    const AxisValue *n[] = {&sizes[2], &sizes[0], &sizes[1]}, *t[] = {&types[0], &types[1]};
    expect_text(NULL, 0, "all rows", "");
    expect_text((Restriction[]){{0, SPAN_LISTED, t, 1}, {1, SPAN_AT_LEAST, n + 1, 2}}, 2,
                "T=I8, N >= 2^4", "T{ct}=I8 N{io}>=2^4");
    expect_text(&(Restriction){0, SPAN_LISTED, t, 2}, 1, "T in {I8, \"a,b\"}", "T{ct}=[I8,a\\,b]");
    expect_text(&(Restriction){0, SPAN_LISTED, t + 1, 1}, 1, "T=\"a,b\"", "T{ct}=a,b");
    expect_text(&(Restriction){1, SPAN_AT_MOST, n, 2}, 1, "N <= 2^4", "N{io}<=2^4");
    expect_text(&(Restriction){1, SPAN_BETWEEN, n, 3}, 1, "N from 0.12346 to 2^5",
                "N{io}>=0.123456789 N{io}<=2^5");
    const AxisValue *many[] = {t[0], t[0], t[0], t[0], t[0], t[0], t[0]};
    expect_text(&(Restriction){0, SPAN_LISTED, many, 7}, 1, "T in {I8, I8, I8, I8, I8 and 2 more}",
                "T{ct}=[I8,I8,I8,I8,I8,I8,I8]");
}

Test(findings, the_shift_in_words) {
    Buf text = {0};
    shift_describe(&(Shift){9, 10, 0.9, .status = STATUS_FAST}, &text);
    cr_expect(strstr(buf_text(&text), "9 of 10 benchmarks got faster alike (-10.0"));
    shift_describe(&(Shift){10, 10, 1.1, .status = STATUS_SLOW}, &text);
    cr_expect(strstr(buf_text(&text), "All 10 benchmarks got slower alike (+10.0"));
    cr_expect(text_ends_with(buf_text(&text), "the machine may have changed."));
    shift_describe(&(Shift){10, 10, 1.1, STATUS_SLOW, .is_discounted = true}, &text);
    cr_expect(text_ends_with(buf_text(&text), "the clock explains all of it."));
    buf_release(&text);
}

static Comparison *open_fixtures(View *view) {
    view_init(view);
    Error error;
    const char *roots[] = {SOURCE_DIR "/fixtures/before", SOURCE_DIR "/fixtures/after"};
    Comparison *comparison = comparison_open(roots, &view->criteria, 1, NULL, &error);
    cr_assert(comparison);
    comparison_wait(comparison, -1);
    return comparison;
}

static void expect_filters_select(const Comparison *comparison, const Finding *finding) {
    View view;
    Error error;
    Strings specs = {0};
    view_init(&view);
    view_focus_on(&view, finding->group, true);
    finding_axis_specs(finding, &specs);
    for (size_t i = 0; i < specs.count; i++)
        cr_assert(view_add_axis_filter(&view, specs.items[i], EVERY_BENCHMARK, &error));
    Selection selection;
    selection_init(&selection, comparison, &view);
    size_t count = 0;
    for (size_t i = 0; i < selection.counted.count; i++)
        if (isfinite(selection.counted.items[i]->verdict.diff))
            cr_assert(count < finding->row_count &&
                      selection.counted.items[i] == finding->rows[count++]);
    cr_expect_eq(count, finding->row_count);
    selection_release(&selection);
    strings_release(&specs);
    view_release(&view);
}

Test(findings, a_kept_finder_gives_in_steps_what_a_new_one_does_and_filters_select_it) {
    View view;
    Comparison *comparison = open_fixtures(&view);
    Selection selection;
    selection_init(&selection, comparison, &view);
    cr_assert(selection.findings.list.count && selection.findings.slow_rows);
    Finder *finder = finder_new();
    Findings again = {0};
    finder_start(finder, selection.comparison->rows, &selection.comparison->criteria.thresholds,
                 selection.counted.items + 1, selection.counted.count / 2);
    cr_assert_not(finder_work(finder, 1, &again)); // dropped halfway through the survey
    finder_start(finder, selection.comparison->rows, &selection.comparison->criteria.thresholds,
                 selection.counted.items + 1, selection.counted.count / 2);
    cr_assert(finder_work(finder, SIZE_MAX, &again));
    selection_start_search(&selection, finder);
    size_t steps = 1;
    while (!finder_work(finder, 1, &again))
        steps++;
    cr_expect_gt(steps, 2);
    finder_free(finder);
    cr_assert_eq(again.list.count, selection.findings.list.count);
    for (size_t i = 0; i < again.list.count; i++) {
        cr_expect_eq(again.list.items[i].ratio, selection.findings.list.items[i].ratio);
        expect_filters_select(comparison, &again.list.items[i]);
    }
    findings_release(&again);
    selection_release(&selection);
    comparison_free(comparison);
    view_release(&view);
}
