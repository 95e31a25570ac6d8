// The judgement of a row, case by case. The sides are written as support/scenario.h says.
#include "core/judge/judgement.h"
#include "tests/support/scenario.h"
#include "tests/support/support.h"

#define FOUR(round) round "|" round "|" round "|" round
#define COUNT "--metric calls"

// It is about the first row.
typedef struct {
    const char *name, *ref, *cmp;
    Status status;
    const char *options;
} StatusCase;

static Status mirrored(Status status) {
    return status_is_change(status)   ? status_opposite(status)
           : status == STATUS_ADDED   ? STATUS_REMOVED
           : status == STATUS_REMOVED ? STATUS_ADDED
                                      : status;
}

static Judgement judgement_of(const char *ref, const char *cmp, const char *options) {
    Scenario scenario;
    scenario_init(&scenario, ref, cmp, options);
    Judgement judgement = scenario_row(&scenario, 0)->judgement;
    scenario_release(&scenario);
    return judgement;
}

static bool are_close(double a, double b) {
    return a == b || fabs(a - b) < 1e-6 || (isnan(a) && isnan(b));
}

// Every case is also tried with its sides swapped.
static void expect_statuses(const StatusCase *cases, size_t count) {
    for (const StatusCase *each = cases; each < cases + count; each++) {
        Judgement forth = judgement_of(each->ref, each->cmp, each->options);
        Judgement back = judgement_of(each->cmp, each->ref, each->options);
        cr_expect_eq(forth.status, each->status, "%s: %s", each->name, status_word(forth.status));
        cr_expect_eq(forth.doubt, DOUBT_NONE, "%s: doubt %d", each->name, forth.doubt);
        cr_expect_eq(back.status, mirrored(each->status), "%s, swapped: %s", each->name,
                     status_word(back.status));
        cr_expect(are_close(forth.worsening, -back.worsening) &&
                      are_close(forth.tolerance, back.tolerance),
                  "%s: the swapped change or tolerance has another size", each->name);
    }
}

#define EXPECT_STATUSES(cases) expect_statuses(cases, COUNT_OF(cases))

Test(judgement, statuses) {
    static const StatusCase cases[] = {
        {"unchanged", "1000", "1000", STATUS_SAME, NULL},
        {"a change under the tolerance", FOUR("1000"), FOUR("1010"), STATUS_SAME, NULL},
        {"slower", "1000", "1200", STATUS_SLOW, NULL},
        {"faster", "1000", "800", STATUS_FAST, NULL},
        {"slower in repeated runs", FOUR("1000"), FOUR("1040"), STATUS_SLOW, NULL},
        {"noisy samples", "1000 spread=0.5", "1010 spread=0.5", STATUS_AMBG, NULL},
        {"noisy runs", "900|1100|950|1050", "1100|900|1060|960", STATUS_AMBG, NULL},
        {"a wider tolerance", "1000", "1200", STATUS_SAME, "--tolerance 30"},
        {"a narrower tolerance", FOUR("1000"), FOUR("1015"), STATUS_SLOW, "--tolerance 0.5"},
        {"a halving is a doubling", "1000", "500", STATUS_FAST, "--tolerance 75"},
        {"a rise that is better", "1000", "1200", STATUS_FAST, "--more-is-better gpu"},
        {"slower at the same clock", "1000 clock=0.8", "1250 clock=0.8", STATUS_SLOW, NULL},
        {"slower than the clock explains", "1000", "2000 clock=0.9", STATUS_SLOW, NULL},
        {"faster only by the clock", "1250 clock=0.8", "1000", STATUS_AMBG, NULL},
        {"a host time", "1000 cpu", "3000 cpu", STATUS_SLOW, NULL},
        {"under another rule", "1000", "1000", STATUS_SAME, "--rule gap"},
        {"skipped on both sides", "skipped, 1000", "skipped, 1000", STATUS_SKIP, NULL},
        {"skipped on one side", "1000, 1000", "skipped, 1000", STATUS_UNKNOWN, NULL},
        {"under --skip-time", "4 warm-up, 1000", "4 warm-up, 1000", STATUS_SKIP, NULL},
        {"slower under --skip-time", "4 warm-up, 1000", "400 warm-up, 1000", STATUS_SLOW, NULL},
        {"no longer under --skip-time", "4 warm-up, 1000", "4000, 1000", STATUS_SLOW, NULL},
    };
    EXPECT_STATUSES(cases);
}

Test(judgement, a_gpu_time_must_change_by_a_quarter_of_a_microsecond) {
    static const StatusCase cases[] = {
        {"0.6 us", FOUR("8x 4"), FOUR("8x 4.6"), STATUS_SLOW, NULL},
        {"0.1 us, although that is 5%", FOUR("8x 2"), FOUR("8x 2.1"), STATUS_SAME, NULL},
        {"0.1 us of a host time", FOUR("0.2 cpu"), FOUR("0.3 cpu"), STATUS_SLOW, NULL},
        {"0.6 us under a gpu_time of 1 us", FOUR("8x 4"), FOUR("8x 4.6"), STATUS_SAME,
         "--set tolerance.gpu_time=1e-6"},
    };
    EXPECT_STATUSES(cases);
}

Test(judgement, the_microsecond_allowance_is_only_for_a_row_that_shows_no_change) {
    static const StatusCase cases[] = {
        {"known to within 1 us", "4 spread=0.3", "4 spread=0.3", STATUS_SAME, NULL},
        {"not to within a gpu_time that the user set", "4 spread=0.3", "4 spread=0.3", STATUS_AMBG,
         "--set tolerance.gpu_time=0.1e-6"},
        {"not known to within 1 us", "20 spread=0.9", "20 spread=0.9", STATUS_AMBG, NULL},
        {"a host time has none", "4 cpu spread=0.1", "4 cpu spread=0.1", STATUS_AMBG, NULL},
        {"a change that shows gets none", "4.55", "4", STATUS_AMBG, NULL},
    };
    EXPECT_STATUSES(cases);
}

Test(judgement, the_tolerance_and_the_allowance_as_fractions) {
    static const struct {
        const char *name, *ref, *cmp;
        double tolerance, allowance;
        const char *options;
    } cases[] = {
        {"a long time", "1000", "1000", 0.02, 0.02, NULL},
        {"only the allowance is wider", "20", "20", 0.02, 0.05, NULL},
        {"a short time", "5", "5", 0.05, 0.2, NULL},
        {"a change has no allowance", "5", "10", 0.05, 0.05, NULL},
        {"the shorter side counts", "10", "5", 0.05, 0.05, NULL},
        {"a host time", "5 cpu", "5 cpu", 0.02, 0.02, NULL},
        {"a wide tolerance", "5", "5", 0.5, 0.5, "--tolerance 50"},
        {"the user's gpu_time is both", "5", "5", 0.1, 0.1, "--set tolerance.gpu_time=0.5e-6"},
        {"a gpu_time of zero", "5", "5", 0.02, 0.02, "--set tolerance.gpu_time=0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, cases[i].ref, cases[i].cmp, cases[i].options);
        const Row *row = scenario_row(&scenario, 0);
        cr_expect(are_close(row->judgement.tolerance, cases[i].tolerance) &&
                      are_close(row_allowance(row), cases[i].allowance),
                  "%s: %g and %g", cases[i].name, row->judgement.tolerance, row_allowance(row));
        scenario_release(&scenario);
    }
}

Test(judgement, exact_values_need_only_reach_the_tolerance) {
    static const StatusCase cases[] = {
        {"equal", "9 calls=1000", "9 calls=1000", STATUS_SAME, COUNT},
        {"just under the tolerance", "9 calls=1000", "9 calls=1019", STATUS_SAME, COUNT},
        {"exactly the tolerance", "9 calls=1000", "9 calls=1020", STATUS_SLOW, COUNT},
        {"equal, with no tolerance", "9 calls=7", "9 calls=7", STATUS_SAME, COUNT " --tolerance 0"},
        {"one more, with no tolerance", "9 calls=1000", "9 calls=1001", STATUS_SLOW,
         COUNT " --tolerance 0"},
        {"more is better", "9 calls=1", "9 calls=2", STATUS_FAST, COUNT " --more-is-better calls"},
    };
    EXPECT_STATUSES(cases);
}

Test(judgement, zero_is_an_ordinary_count) {
    static const StatusCase cases[] = {
        {"on both sides", "9 calls=0", "9 calls=0", STATUS_SAME, COUNT},
        {"to one", "9 calls=0", "9 calls=1", STATUS_SLOW, COUNT},
        {"beyond any finite tolerance", "9 calls=0", "9 calls=1", STATUS_SLOW,
         COUNT " --tolerance 90"},
        {"in repeated runs", FOUR("9 calls=0"), FOUR("9 calls=3"), STATUS_SLOW, COUNT},
    };
    EXPECT_STATUSES(cases);
}

// Rows that moved both ways, by much more than the usual noise.
#define RETUNED "108, 4x 106, 4x 94, 4x 104, 4x 96, 4x 102, 4x 98, 92"

Test(judgement, each_doubt) {
    static const struct {
        const char *name, *ref, *cmp;
        Doubt doubt;
        const char *options;
    } cases[] = {
        {"a doubling among wild runs", "100|1000", "200|2500", DOUBT_NOISE, NULL},
        {"a host time, measured once", "41x 1000 cpu", "1100 cpu, 40x 1000 cpu", DOUBT_ONCE, NULL},
        {"a lower clock", "1000", "1250 clock=0.8", DOUBT_CLOCK, NULL},
        {"many rows moved both ways", "26x 100", RETUNED, DOUBT_BOTH_WAYS, "--tolerance 5"},
        {"from a time of zero", "0", "1000", DOUBT_ZERO, NULL},
        {"one run is far slower", FOUR("1000"), "1000|1000|5000|1000", DOUBT_RUN, NULL},
        {"a tenth of the samples are far slower", "1000", "1000 far=10", DOUBT_SAMPLES, NULL},
    };
    // For these see test_nightly.py and test_applications.py.
    unsigned seen = 1U << DOUBT_NONE | 1U << DOUBT_SPIKE | 1U << DOUBT_CUT_SHORT;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Judgement forth = judgement_of(cases[i].ref, cases[i].cmp, cases[i].options);
        Judgement back = judgement_of(cases[i].cmp, cases[i].ref, cases[i].options);
        cr_expect(forth.status == STATUS_AMBG && forth.doubt == cases[i].doubt, "%s: %s, doubt %d",
                  cases[i].name, status_word(forth.status), forth.doubt);
        cr_expect(judgement_looks_worse(&forth), "%s", cases[i].name);
        cr_expect_not(judgement_looks_worse(&back), "%s, swapped", cases[i].name);
        seen |= 1U << cases[i].doubt;
    }
    cr_expect_eq(seen, (1U << DOUBT_COUNT) - 1, "a doubt has no case");
}

Test(judgement, what_raises_no_doubt) {
    static const StatusCase cases[] = {
        {"one far sample", "1000", "1000 far=1", STATUS_SAME, NULL},
        {"as many far samples on both sides", "1000 far=10", "1000 far=10", STATUS_SAME, NULL},
        {"far samples in a row that is slow anyway", "1000", "1500 far=10", STATUS_SLOW, NULL},
        {"a lower clock and the same time", "1000", "1000 clock=0.8", STATUS_AMBG, NULL},
        {"an interval that includes zero", "900|1100|950|1050", "950|1150|1000|1100", STATUS_AMBG,
         NULL},
        {"a far run on both sides", "1000|5000|1000|1000", "1000|1000|5000|1000", STATUS_AMBG,
         NULL},
    };
    EXPECT_STATUSES(cases);
}

Test(judgement, failures) {
    static const struct {
        const char *name, *ref, *cmp;
        Status status;
        Failure failure;
    } cases[] = {
        {"an error", "9, 9", "9, error", STATUS_UNKNOWN, FAILURE_ERROR},
        {"an error on both sides", "9, error", "9, error", STATUS_SKIP, FAILURE_ERROR},
        {"a mended error", "9, error", "9, 9", STATUS_UNKNOWN, FAILURE_NONE},
        {"began to be skipped", "9, 9", "9, skipped", STATUS_UNKNOWN, FAILURE_SKIPPED},
        {"missing from one run", FOUR("9, 9"), "9, 9|9|9, 9", STATUS_SAME, FAILURE_MISSING},
        {"a time of zero", "9, 9", "9, 0", STATUS_UNKNOWN, FAILURE_NO_DATA},
        {"removed", "9, 9", "9", STATUS_REMOVED, FAILURE_VANISHED},
        {"added", "9", "9, 9", STATUS_ADDED, FAILURE_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scenario scenario;
        scenario_init(&scenario, cases[i].ref, cases[i].cmp, NULL);
        const Judgement *second = &scenario_row(&scenario, 1)->judgement;
        cr_expect(second->status == cases[i].status && second->failure == cases[i].failure,
                  "%s: %s, failure %d", cases[i].name, status_word(second->status),
                  second->failure);
        scenario_release(&scenario);
    }
}

Test(judgement, the_centres_the_change_and_the_table_share_one_estimate) {
    Scenario scenario;
    scenario_init(&scenario, "1000", "1500 far=5", NULL);
    const Row *row = scenario_row(&scenario, 0);
    Interval change = row->judgement.change;
    cr_expect_float_eq(row->judgement.centers[REF], 1000e-6, 1e-9);
    cr_expect_float_eq(row->judgement.centers[CMP], 1500e-6, 1e-9, "far samples are trimmed");
    cr_expect(are_close(change.center, 0.5) && change.low < 0.5 && change.high > 0.5);
    cr_expect(are_close(row->verdict.diff, change.center));
    for (Side side = 0; side < SIDE_COUNT; side++)
        cr_expect_eq(row->verdict.sides[side].interval.center, row->judgement.centers[side]);
    scenario_release(&scenario);
}
