// From inputs to the kinds of problem, and from those to the answer. The sides are written as
// support/scenario.h says.
#include "core/base/text.h"
#include "core/conclude/conclusion.h"
#include "tests/support/scenario.h"
#include "tests/support/support.h"

#include <string.h>

#define IS PROBLEM_BIT

typedef struct {
    const char *name, *ref, *cmp;
    ProblemMask kinds; // all that it has
    const char *options;
} Case;

static void expect_case(const Case *each, const char *more_options, Answer answer) {
    Buf options = {0}, kinds = {0};
    buf_add(&options, each->options ? each->options : "");
    if (more_options) {
        buf_separate(&options, " ");
        buf_add(&options, more_options);
    }
    Scenario scenario;
    scenario_init(&scenario, each->ref, each->cmp, options.length ? options.data : NULL);
    const Conclusion *conclusion = &scenario.conclusion;
    for (ProblemKind kind = 0; kind < PROBLEM_KIND_COUNT; kind++)
        if (problem_mask_has(conclusion->kinds, kind))
            buf_printf(&kinds, " [%s]", problem_kind_word(kind));
    cr_expect(conclusion->kinds == each->kinds && conclusion->answer == answer, "%s (%s): %s%s: %s",
              each->name, buf_text(&options), answer_name(conclusion->answer), buf_text(&kinds),
              conclusion->text);
    cr_expect_eq(conclusion->reruns.count > 0, answer == ANSWER_INCONCLUSIVE, "%s: %zu reruns",
                 each->name, conclusion->reruns.count);
    scenario_release(&scenario);
    buf_release(&options);
    buf_release(&kinds);
}

// Neither a rule nor a display filter may alter any of them.
static void expect_answer(const Case *cases, size_t count, Answer answer) {
    static const char *const views[] = {NULL, "--rule robust", "--rule noise --sort name",
                                        "--status added --threshold-diff 99"};
    for (size_t i = 0; i < count; i++)
        for (size_t view = 0; view < COUNT_OF(views); view++)
            expect_case(&cases[i], views[view], answer);
}

Test(conclusion, passes) {
    static const Case cases[] = {
        {"unchanged", "1000, 50", "1000, 50", 0, NULL},
        {"faster", "1000", "500", 0, NULL},
        {"within a wide tolerance", "1000", "1200", 0, "--tolerance 30"},
        {"an added row", "1000", "1000, 50", 0, NULL},
        {"a mended error", "1000, error", "1000, 50", 0, NULL},
        {"skipped on both sides", "1000, skipped", "1000, skipped", 0, NULL},
        {"all under --skip-time", "4 warm-up", "4 warm-up", 0, NULL},
        {"a slower row out of scope", "1000, 1000", "1000, 2000", 0, "-a N=1"},
        {"less memory", "1000 peak_memory=200", "1000 peak_memory=100", 0, NULL},
        {"more memory, but only the time is named", "1000 peak_memory=100", "1000 peak_memory=200",
         IS(UNGATED), "--metric gpu"},
        {"a gain in a direction that is given", "1000 score=100", "1000 score=200", 0,
         "--metric score --more-is-better score"},
        {"another GPU, as meant", "1000", "1000 other-gpu", 0, "--ignore-devices"},
        {"another GPU, by device lists", "1000", "1000 other-gpu", IS(WARNING),
         "--reference-devices 0 --compare-devices 0"},
        {"noise with no sign of a slowdown", "1000 spread=0.5", "1010 spread=0.5", IS(UNDECIDED),
         NULL},
        {"a benchmark's own tolerance", "1000", "1200", IS(TOLERATED),
         "--set tolerance.benchmarks.copy=0.5"},
        {"a slower batch time", "1000 batch=500", "1000 batch=1500", IS(UNGATED), NULL},
    };
    expect_answer(cases, COUNT_OF(cases), ANSWER_PASS);
}

Test(conclusion, regressions) {
    static const Case cases[] = {
        {"a slower row", "1000, 1000", "1000, 1200", IS(SLOWER), NULL},
        {"a slower region", "8x 1000", "4x 1000, 4x 1200", IS(SLOWER), NULL},
        {"no gain makes up for it", "1000, 1000", "100, 1200", IS(SLOWER), NULL},
        {"slower under --skip-time", "4 warm-up", "400 warm-up", IS(SLOWER), NULL},
        {"more memory", "1000 peak_memory=100", "1000 peak_memory=200", IS(SLOWER), NULL},
        {"a first allocation", "1000 allocs=0", "1000 allocs=1", IS(SLOWER), NULL},
        {"a second metric", "1000 calls=10", "1000 calls=20", IS(SLOWER),
         "--metric gpu --metric calls"},
        {"worse by a guess", "1000 score=200", "1000 score=100", IS(SLOWER), "--metric score"},
        {"an error", "1000, 50", "1000, error", IS(FAILED), NULL},
        {"nothing but an error", "1000", "error", IS(FAILED), NULL},
        {"began to be skipped", "1000, 50", "1000, skipped", IS(FAILED), NULL},
        {"a removed row", "1000, 50", "1000", IS(FAILED), NULL},
        {"missing from a round", "1000, 50|1000, 50", "1000, 50|1000", IS(FAILED), NULL},
        {"no time in a round under --skip-time", "4 warm-up|4 warm-up", "4 warm-up|0", IS(FAILED),
         NULL},
        {"a second metric vanished", "1000 calls=10", "1000", IS(FAILED),
         "--metric gpu --metric calls"},
        {"slower and inconclusive", "1000, 1000", "1200, 1000 far=10",
         IS(SLOWER) | IS(INCONCLUSIVE), NULL},
        {"failed and inconclusive", "1000, 1000", "error, 1000 far=10",
         IS(FAILED) | IS(INCONCLUSIVE), NULL},
        {"slower and unreadable", "1000", "1200 broken", IS(SLOWER) | IS(UNREADABLE), NULL},
        {"slower on another GPU", "1000", "1200 other-gpu", IS(SLOWER) | IS(INCOMPARABLE), NULL},
    };
    expect_answer(cases, COUNT_OF(cases), ANSWER_REGRESSION);
}

Test(conclusion, inconclusive) {
    static const Case cases[] = {
        {"a lower clock", "1000", "1250 clock=0.8", IS(INCONCLUSIVE), NULL},
        {"far samples", "1000", "1000 far=10", IS(INCONCLUSIVE), NULL},
        {"a far run", "1000|1000|1000", "1000|5000|1000|1000", IS(INCONCLUSIVE), NULL},
        {"a doubling among wild runs", "100|1000", "200|2500", IS(INCONCLUSIVE), NULL},
        {"from a time of zero", "0, 1000", "50, 1000", IS(INCONCLUSIVE), NULL},
        {"beside a gain", "1000, 1000", "500, 1000 far=10", IS(INCONCLUSIVE), NULL},
    };
    expect_answer(cases, COUNT_OF(cases), ANSWER_INCONCLUSIVE);
}

Test(conclusion, incomplete) {
    static const Case cases[] = {
        {"an unreadable file in CMP", "1000", "1000 broken", IS(UNREADABLE), NULL},
        {"an unreadable file in REF", "1000 broken", "1000", IS(UNREADABLE), NULL},
        {"damaged samples", "1000", "1000 damaged", IS(DAMAGED) | IS(WARNING), NULL},
        {"another GPU", "1000", "1000 other-gpu", IS(INCOMPARABLE), NULL},
        {"faster on another GPU", "1000", "500 other-gpu", IS(INCOMPARABLE), NULL},
        {"better by a guess", "1000 score=100", "1000 score=200", IS(INCOMPARABLE),
         "--metric score"},
        {"every row is skipped", "skipped", "skipped", IS(UNCOVERED), NULL},
        {"a benchmark that is not there", "1000", "1000", IS(UNCOVERED), "-b copy -b cpoy"},
        {"an axis value that is not there", "1000", "1000", IS(UNCOVERED), "-a N=[1,7]"},
        {"a second pattern", "1000", "1000", IS(UNCOVERED), "-f sort -f copy"},
        {"a direction for no metric", "1000", "1000", IS(UNCOVERED), "--more-is-better scroe"},
        {"a second metric that only CMP has", "1000", "1000 calls=10", IS(UNCOVERED),
         "--metric gpu --metric calls"},
        {"an infinite tolerance", "1000", "1000", IS(UNCOVERED),
         "--set tolerance.benchmarks.copy=inf"},
        {"a gpu_time in the wrong unit", "1000", "1200", IS(UNCOVERED) | IS(WARNING),
         "--set tolerance.gpu_time=1"},
        {"failed and unreadable", "1000, 50", "1000 broken", IS(FAILED) | IS(UNREADABLE), NULL},
        {"failed on another GPU", "1000, 50", "1000 other-gpu, error",
         IS(FAILED) | IS(INCOMPARABLE), NULL},
        {"inconclusive and unreadable", "1000", "1000 far=10 broken",
         IS(INCONCLUSIVE) | IS(UNREADABLE), NULL},
    };
    expect_answer(cases, COUNT_OF(cases), ANSWER_INCOMPLETE);
}

Test(conclusion, the_answer_for_each_kind_alone_and_beside_a_slowdown_or_a_failure) {
    static const struct {
        ProblemKind kind;
        const char *alone, *with_failure;
    } cases[] = {
        {PROBLEM_UNREADABLE, "incomplete", "incomplete"},
        {PROBLEM_DAMAGED, "incomplete", "incomplete"},
        {PROBLEM_UNCOVERED, "incomplete", "incomplete"},
        {PROBLEM_INCOMPARABLE, "incomplete", "incomplete"},
        {PROBLEM_SLOWER, "regression", "regression"},
        {PROBLEM_FAILED, "regression", "regression"},
        {PROBLEM_OPEN, "pass", "regression"},
        {PROBLEM_INCONCLUSIVE, "inconclusive", "regression"},
        {PROBLEM_UNDECIDED, "pass", "regression"},
        {PROBLEM_ACCEPTED, "pass", "regression"},
        {PROBLEM_TOLERATED, "pass", "regression"},
        {PROBLEM_UNGATED, "pass", "regression"},
        {PROBLEM_UNUSED, "pass", "regression"},
        {PROBLEM_WARNING, "pass", "regression"},
    };
    _Static_assert(COUNT_OF(cases) == PROBLEM_KIND_COUNT, "a kind has no case");
    cr_expect_eq(answer_for(0), ANSWER_PASS);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ProblemMask kind = 1U << cases[i].kind;
        const char *word = problem_kind_word(cases[i].kind);
        cr_expect_str_eq(answer_name(answer_for(kind)), cases[i].alone, "%s", word);
        cr_expect_str_eq(answer_name(answer_for(kind | IS(FAILED))), cases[i].with_failure,
                         "%s and failed", word);
        cr_expect_eq(answer_for(kind | IS(SLOWER)), ANSWER_REGRESSION, "%s and slower", word);
    }
}

Test(conclusion, the_sentence_leads_with_the_answer) {
    static const struct {
        const char *ref, *cmp, *start, *part, *options;
    } cases[] = {
        {"1000", "1000", "No slowdown: ", "within 2%", NULL},
        {"1000", "1200", "Slower: 1 row", "+20.0% in ", NULL},
        {"8x 1000", "4x 1000, 4x 1200", "Slower: 1 region", "+20.0% in ", NULL},
        {"1000, 50", "1000, error", "Failed: ", "out of memory", NULL},
        {"1000", "1000 broken", "Incomplete: ", "b.json", NULL},
        {"1000", "1250 clock=0.8", "Inconclusive: 1 row looks slower", "clock", NULL},
        {"1000", "1200", "Tolerated: ", "--set lets through +20.0% in ",
         "--set tolerance.benchmarks.copy=0.5"},
        {"1000 batch=500", "1000 batch=1500", "No slowdown: ", "; not gated: batch time +200",
         NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, cases[i].ref, cases[i].cmp, cases[i].options);
        const char *text = scenario.conclusion.text;
        cr_expect(text_starts_with(text, cases[i].start) && strstr(text, cases[i].part),
                  "%s...%s: %s", cases[i].start, cases[i].part, text);
        scenario_release(&scenario);
    }
}

Test(conclusion, each_row_is_counted_by_its_outcome) {
    Scenario scenario;
    scenario_init(&scenario, "7x 1000, 1000 spread=0.5, 4 warm-up, error, 1000",
                  "2000, 2x 500, 3x 1000, 1000 far=10, 1000 spread=0.5, 4 warm-up, 1000, error",
                  NULL);
    RowCounts rows = scenario.conclusion.rows;
    cr_expect(rows.slower == 1 && rows.faster == 2 && rows.within == 3);
    cr_expect(rows.undecided == 2 && rows.inconclusive == 1);
    cr_expect(rows.too_fast == 1 && rows.unmeasured == 1 && rows.failed == 1);
    scenario_release(&scenario);
}
