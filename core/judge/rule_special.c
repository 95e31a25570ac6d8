// The rules that replace one of NVBench's where a row is not one run of samples a side.
#include "core/judge/measure.h"
#include "core/judge/rule.h"

#include <math.h>

static void estimate_exact(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] =
            (Estimate){{NAN, exact_value(row->metrics[side]), NAN}, 0, .has_center = true};
}

// A count or a size has no noise, so any change beyond the least gap is real.
static Decision decide_exact(const Row *row, const Thresholds *thresholds, Checks *checks) {
    double ref = row->verdict.sides[REF].interval.center,
           cmp = row->verdict.sides[CMP].interval.center;
    double change = ref == cmp ? 0 : fabs(symmetric_diff(cmp, ref));
    bool differ = check(checks, CHECK_EXACT_CHANGE, change, thresholds);
    return (Decision){!differ     ? STATUS_SAME
                      : cmp > ref ? STATUS_SLOW
                                  : STATUS_FAST,
                      REASON_EXACT_VALUE};
}

const Rule rule_exact = {
    .name = "exact", .limits = 1U << LIMIT_GAP, .estimate = estimate_exact, .decide = decide_exact};

// A lone number has no spread, so under every rule only a wide change counts.

static Decision decide_single(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Estimate *sides = row->verdict.sides;
    double change = symmetric_diff(sides[CMP].interval.center, sides[REF].interval.center);
    bool is_wide = check(checks, CHECK_LONE_CHANGE, fabs(change), thresholds);
    return (Decision){!is_wide     ? STATUS_AMBG
                      : change > 0 ? STATUS_SLOW
                                   : STATUS_FAST,
                      REASON_SINGLE_MEASUREMENT};
}

const Rule rule_single = {
    .name = "single", .limits = 1U << LIMIT_GAP_WITHOUT_CLOCK, .decide = decide_single};

static void estimate_runs(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = row->run_stats->sides[side];
}

// Repeated runs are judged by the noise model's interval, against NVBench's thresholds. The least
// change is the nearer end of that interval, as the larger figure over the smaller.
static Decision decide_runs(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Change *logs = row->log_change;
    Interval change = row->judgement.change;
    bool differ = check_against(checks, CHECK_BEYOND_NOISE,
                                expm1(fabs(logs->estimate - logs->clock)), expm1(logs->margin));
    differ &= check(checks, CHECK_RUNS_GAP, expm1(logs->estimate > 0 ? logs->low : -logs->high),
                    thresholds);
    bool agree = check(checks, CHECK_RUNS_REACH, greater(change.high, -change.low), thresholds);
    if (differ)
        return (Decision){logs->estimate * row_measured_sign(row) > 0 ? STATUS_SLOW : STATUS_FAST,
                          REASON_RUNS_DIFFER};
    return agree ? (Decision){STATUS_SAME, REASON_RUNS_AGREE}
                 : (Decision){STATUS_AMBG, REASON_RUNS_INCONCLUSIVE};
}

const Rule rule_runs = {.name = "runs",
                        .limits = 1U << LIMIT_GAP | 1U << LIMIT_NOISE,
                        .estimate = estimate_runs,
                        .decide = decide_runs};
