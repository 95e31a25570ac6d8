// The two simpler rules of NVBench's scripts. `gap` says FAST or SLOW on a clear gap between the
// sides' intervals, both in time and in cycles at the mean clock, and never says SAME. `noise`
// compares the change in the mean with the smaller relative standard deviation, and decides every
// row.
#include "core/base/number.h"
#include "core/judge/estimate.h"
#include "core/judge/rule.h"

#include <math.h>

// Unlike the robust rule, each side chooses between quartiles and mean for itself, and the standard
// deviation is never derived from the relative one.
static inline Interval own_interval(const Metric *metric) {
    Interval quartiles = quartile_interval(metric);
    if (interval_is_valid(quartiles))
        return quartiles;
    double min = metric_stat(metric, STAT_MIN), max = metric_stat(metric, STAT_MAX);
    double mean = metric_stat(metric, STAT_MEAN), stdev = metric_stat(metric, STAT_STDEV);
    if (!interval_is_valid((Interval){min, mean, max}) || !is_good(stdev))
        return NO_INTERVAL;
    return interval_checked(greater(min, mean - stdev), mean, lesser(max, mean + stdev));
}

static void estimate_gap(const Row *row, Estimate sides[SIDE_COUNT]) {
    estimate_centers(row->metrics, false, sides);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval own = own_interval(row->metrics[side]);
        sides[side].interval.low = own.low;
        sides[side].interval.high = own.high;
    }
}

static Decision decide_gap(const Row *row, const Thresholds *thresholds, Checks *checks) {
    Interval ref = own_interval(row->metrics[REF]), cmp = own_interval(row->metrics[CMP]);
    Status direction = gap_direction(ref, cmp);
    bool in_time = check(checks, CHECK_GAP, gap_towards(direction, ref, cmp), thresholds);
    ref = interval_scaled(ref, metric_stat(row->metrics[REF], STAT_CLOCK));
    cmp = interval_scaled(cmp, metric_stat(row->metrics[CMP], STAT_CLOCK));
    bool in_cycles = check(checks, CHECK_CYCLE_GAP, gap_towards(direction, ref, cmp), thresholds);
    return (Decision){in_time && in_cycles ? direction : STATUS_AMBG, REASON_NONE};
}

const Rule rule_gap = {
    .name = "gap",
    .character = "needs a gap; never SAME",
    .limits = 1U << LIMIT_GAP,
    .estimate = estimate_gap,
    .decide = decide_gap,
};

static void estimate_noise(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Metric *metric = row->metrics[side];

        sides[side] = (Estimate){
            .interval = {NAN, metric_stat(metric, STAT_MEAN), NAN},
            .noise = metric_stat(metric, STAT_STDEV_RELATIVE),
            .has_center = metric_has(metric, STAT_MEAN),
        };
    }
}

static Decision decide_noise(const Row *row, const Thresholds *thresholds, Checks *checks) {
    (void)thresholds;
    const Verdict *figures = &row->verdict;
    double noise = NAN;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!metric_is_null(row->metrics[side], STAT_STDEV_RELATIVE)) // left out, not infinite
            noise = fmin(noise, figures->sides[side].noise);
    if (!(noise > 0))
        return (Decision){STATUS_UNKNOWN, REASON_NONE};
    if (check_against(checks, CHECK_WITHIN_NOISE, fabs(figures->diff), noise))
        return (Decision){STATUS_SAME, REASON_NONE};
    return (Decision){figures->diff > 0 ? STATUS_SLOW : STATUS_FAST, REASON_NONE};
}

const Rule rule_noise = {
    .name = "noise",
    .character = "stdev; many false alarms",
    .estimate = estimate_noise,
    .decide = decide_noise,
};
