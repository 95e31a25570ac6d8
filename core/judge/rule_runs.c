// With two or more runs on each side, the runs decide, under every rule.
#include "core/judge/rule.h"

#include <math.h>

static void estimate(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = row->runs->sides[side].estimate;
}

// The least change in one direction that the interval allows, as the larger over the smaller.
static double least_change(Interval logs, bool is_rise) {
    return expm1(is_rise ? logs.low : -logs.high);
}

static Decision decide(const Row *row, const Thresholds *thresholds, Checks *checks) {
    Interval time = row->runs->in_time, cycles = row->runs->in_cycles;
    bool is_rise = time.center > 0;
    bool differ = check(checks, CHECK_RUNS_GAP, least_change(time, is_rise), thresholds);
    if (!isnan(cycles.center))
        differ &= check(checks, CHECK_RUNS_CYCLE_GAP, least_change(cycles, is_rise), thresholds);
    bool agree = check(checks, CHECK_RUNS_REACH, expm1(fmax(time.high, -time.low)), thresholds);
    if (differ)
        return (Decision){is_rise ? STATUS_SLOW : STATUS_FAST, REASON_RUNS_DIFFER};
    return agree ? (Decision){STATUS_SAME, REASON_RUNS_AGREE}
                 : (Decision){STATUS_AMBG, REASON_RUNS_INCONCLUSIVE};
}

const Rule rule_runs = {.name = "runs",
                        .limits = 1U << LIMIT_GAP | 1U << LIMIT_NOISE,
                        .estimate = estimate,
                        .decide = decide};
