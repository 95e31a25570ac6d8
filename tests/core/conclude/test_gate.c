// What each gate answers for each kind of input. The sides are written as support/scenario.h says.
#include "core/base/text.h"
#include "core/conclude/gate.h"
#include "tests/support/scenario.h"
#include "tests/support/support.h"

#include <string.h>

#define REGRESSION (PROBLEM_BIT(SLOWER) | PROBLEM_BIT(FAILED))
#define UNDECIDED (PROBLEM_BIT(UNDECIDED) | PROBLEM_BIT(INCONCLUSIVE))

// The exit status for each answer.
static const int exits[] = {
    [ANSWER_PASS] = 0, [ANSWER_REGRESSION] = 1, [ANSWER_INCOMPLETE] = 2, [ANSWER_INCONCLUSIVE] = 3};

static GateResult result_of(const Scenario *scenario, const char *words) {
    Gate gate = {0};
    Error error;
    cr_assert(gate_parse(&gate, words, &error), "%s", error.text);
    return gate_apply(&gate, &scenario->conclusion);
}

static void expect_exit(const Scenario *scenario, const char *name, const char *gate, int status) {
    GateResult result = result_of(scenario, gate);
    cr_expect_eq(exits[result.answer], status, "%s, on %s: %s", name, gate, result.headline);
    cr_expect_eq(result.causes.count > 0, status != 0, "%s, on %s: causes", name, gate);
    cr_expect_eq(result.reruns.count > 0, status == 3, "%s, on %s: reruns", name, gate);
    cr_expect(status == 2 || result.is_met == (status == 1), "%s, on %s: is_met", name, gate);
    gate_result_release(&result);
}

Test(gate, each_gate_on_each_input) {
    static const char *const gates[] = {"regression", "slow", "finding",
                                        "undecided",  "fast", "removed"};
    static const struct {
        const char *name, *ref, *cmp;
        int exits[COUNT_OF(gates)];
        const char *options;
    } cases[] = {
        {"unchanged", "1000", "1000", {0, 0, 0, 0, 0, 0}, NULL},
        {"slower", "8x 1000", "4x 1000, 4x 1200", {1, 1, 1, 0, 0, 0}, NULL},
        {"faster", "8x 1000", "4x 1000, 4x 800", {0, 0, 0, 0, 1, 0}, NULL},
        {"noisy", "1000 spread=0.5", "1010 spread=0.5", {0, 0, 0, 1, 0, 0}, NULL},
        {"in doubt", "1000", "1000 far=10", {3, 3, 0, 1, 0, 0}, NULL},
        {"slower and in doubt", "1000, 1000", "1200, 1000 far=10", {1, 1, 1, 1, 0, 0}, NULL},
        {"an error", "1000, 50", "1000, error", {1, 0, 0, 0, 0, 0}, NULL},
        {"removed", "1000, 50", "1000", {1, 0, 0, 0, 0, 1}, NULL},
        {"more memory", "1000 peak_memory=1", "1000 peak_memory=2", {1, 0, 0, 0, 0, 0}, NULL},
        {"unreadable", "1000", "1000 broken", {2, 2, 2, 2, 2, 2}, NULL},
        {"damaged", "1000", "1000 damaged", {2, 2, 2, 2, 2, 2}, NULL},
        {"not covered", "1000", "1000", {2, 2, 2, 2, 2, 2}, "-b copy -b cpoy"},
        {"nothing is judged", "skipped", "skipped", {2, 2, 2, 2, 2, 2}, NULL},
        {"another GPU", "1000", "1000 other-gpu", {2, 2, 2, 2, 2, 0}, NULL},
        {"slower and unreadable", "1000", "1200 broken", {2, 2, 2, 2, 2, 2}, NULL},
        {"slower and damaged", "1000, 50", "1200, 50 damaged", {2, 1, 1, 2, 2, 2}, NULL},
        {"slower and not covered", "1000", "1200", {1, 1, 1, 2, 2, 2}, "-b copy -b cpoy"},
        {"slower on another GPU", "1000", "1200 other-gpu", {1, 1, 1, 2, 2, 0}, NULL},
        {"removed and not covered", "1000, 50", "1000", {2, 2, 2, 2, 2, 1}, "-b copy -b cpoy"},
        {"removed on another GPU", "1000, 50", "1000 other-gpu", {2, 2, 2, 2, 2, 1}, NULL},
        {"in doubt and unreadable", "1000", "1000 far=10 broken", {2, 2, 2, 2, 2, 2}, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, cases[i].ref, cases[i].cmp, cases[i].options);
        for (size_t gate = 0; gate < COUNT_OF(gates); gate++)
            expect_exit(&scenario, cases[i].name, gates[gate], cases[i].exits[gate]);
        scenario_release(&scenario);
    }
}

Test(gate, lists_rules_and_display_filters) {
    static const struct {
        const char *name, *ref, *cmp, *gate;
        int exit;
        const char *options;
    } cases[] = {
        {"any word of a list", "1000", "1000, 50", "regression,added", 1, NULL},
        {"a word that is met outranks a doubt", "1000", "1000 far=10, 50", "regression,added", 1,
         NULL},
        {"skipped rows are hidden by default", "1000, skipped", "1000, skipped", "skip", 1, NULL},
        {"all", "1000", "1000", "all", 1, NULL},
        {"all, of a view with no rows", "1000", "1000", "all", 0, "--status slow"},
        {"a display filter hides no regression", "1000", "1200", "regression", 1, "--status fast"},
        {"a least change hides a slow row", "1000", "1200", "slow", 0, "--threshold-diff 50"},
        {"the scope leaves out a slow row", "2x 1000", "1000, 1200", "regression", 0, "-a N=1"},
        {"a status gate reads the rule", "1000", "1010", "slow", 1, "--rule noise"},
        {"the regression gate does not", "1000", "1010", "regression", 0, "--rule noise"},
        {"NVBench's rules have no doubts", "1000", "1250 clock=0.8", "slow", 0, "--rule robust"},
        {"the regression gate keeps them", "1000", "1250 clock=0.8", "regression", 3,
         "--rule robust"},
        {"its rows are hidden", "1000", "1200", "slow", 2, "--status fast"},
        {"the gap rule never says SAME", "1000", "1000", "same", 2, "--rule gap"},
        {"the noise rule never says AMBG", "1000", "1000", "ambg", 2, "--rule noise"},
        {"a second --status", "1000", "1200", "all", 2, "--status slow --status fast"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, cases[i].ref, cases[i].cmp, cases[i].options);
        expect_exit(&scenario, cases[i].name, cases[i].gate, cases[i].exit);
        scenario_release(&scenario);
    }
}

Test(gate, the_headline_and_the_first_reason) {
    static const struct {
        const char *ref, *cmp, *gate, *headline, *reason;
    } cases[] = {
        {"1000", "1000", "regression,slow", "--fail-on slow,regression passed", ""},
        {"1000", "1200", "regression", "--fail-on regression failed", "slower: +20.0% "},
        {"1000", "1200", "slow", "--fail-on slow failed", "slow: "},
        {"1000, 50", "1000, error", "regression", "--fail-on regression failed", "failed: "},
        {"1000", "1000 far=10", "regression", "--fail-on regression is inconclusive",
         "inconclusive: "},
        {"1000", "1200 broken", "regression",
         "--fail-on cannot pass: some inputs could not be read", "unreadable: "},
        {"1000", "1000 damaged", "slow", "--fail-on cannot pass: some samples could not be read",
         "damaged: "},
        {"skipped", "skipped", "regression",
         "--fail-on cannot pass: it does not cover all that was asked for", "not covered: "},
        {"1000", "1000 other-gpu", "regression",
         "--fail-on cannot pass: some results cannot be compared", "incomparable: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, cases[i].ref, cases[i].cmp, NULL);
        GateResult result = result_of(&scenario, cases[i].gate);
        Strings reasons = gate_reasons(&result);
        const char *first = reasons.count ? reasons.items[0] : "";
        cr_expect_str_eq(result.headline, cases[i].headline);
        cr_expect(*cases[i].reason ? text_starts_with(first, cases[i].reason) : !*first, "%s: %s",
                  cases[i].headline, first);
        strings_release(&reasons);
        gate_result_release(&result);
        scenario_release(&scenario);
    }
}

Test(gate, a_long_list_is_cut_short_but_counted) {
    Scenario scenario;
    scenario_init(&scenario, "30x 1000", "30x 1200", NULL);
    GateResult result = result_of(&scenario, "slow");
    cr_assert_eq(result.causes.count, 1);
    cr_expect_eq(result.causes.items[0].count, 30);
    cr_expect_eq(result.causes.items[0].lines.count, MOST_REASONS);
    gate_result_release(&result);
    scenario_release(&scenario);
}

// A third path makes variants, of which `ref` is the baseline.
Test(gate, every_variant_must_pass_against_the_baseline) {
    static const struct {
        const char *name, *cmp, *paths;
        int exit;
    } cases[] = {
        {"none is slower", "800", "ref", 0},
        {"one is slower", "1200", "ref", 1},
        {"one is in doubt", "1000 far=10", "ref", 3},
        {"one ran on another GPU", "1000 other-gpu", "ref", 2},
        {"the others are slower than the baseline", "800", "ref --baseline cmp", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, "1000", cases[i].cmp, cases[i].paths);
        cr_assert(scenario.selection.has_variants);
        expect_exit(&scenario, cases[i].name, "regression", cases[i].exit);
        scenario_release(&scenario);
    }
}

Test(gate, parses_its_words) {
    static const struct {
        const char *text;
        Gate gate;
    } cases[] = {
        {"regression", {.kinds = REGRESSION}},
        {"undecided", {.kinds = UNDECIDED}},
        {"finding", {.finding = true}},
        {"slow", {.statuses = 1U << STATUS_SLOW}},
        {"all", {.statuses = ALL_STATUSES}},
        {"slow,slow", {.statuses = 1U << STATUS_SLOW}},
        {"added,removed", {.statuses = 1U << STATUS_ADDED | 1U << STATUS_REMOVED}},
        {"Regression, FAST ,Finding,UNDECIDED", {REGRESSION | UNDECIDED, 1U << STATUS_FAST, true}},
    };
    cr_expect_not(gate_is_set(&(Gate){0}));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Gate gate = {0}, wanted = cases[i].gate;
        Error error;
        cr_expect(gate_parse(&gate, cases[i].text, &error) && gate_is_set(&gate) &&
                      gate.kinds == wanted.kinds && gate.statuses == wanted.statuses &&
                      gate.finding == wanted.finding,
                  "%s", cases[i].text);
    }
}

Test(gate, a_second_list_adds_to_the_first) {
    Gate gate = {0};
    Error error;
    cr_assert(gate_parse(&gate, "regression,added", &error) && gate_parse(&gate, "fast", &error));
    cr_expect(gate_has_regression(&gate));
    cr_expect_eq(gate.statuses, 1U << STATUS_ADDED | 1U << STATUS_FAST);
}

Test(gate, refuses_any_other_word_and_lists_its_own) {
    static const char *const texts[] = {"",          "slower",       "slow,",          ",slow",
                                        "slow fast", "inconclusive", "regression,typo"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Error error = {""};
        cr_expect_not(gate_parse(&(Gate){0}, texts[i], &error), "'%s'", texts[i]);
        cr_expect(strstr(error.text, "finding,regression,open,undecided"), "%s", error.text);
    }
}
