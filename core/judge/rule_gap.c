// FAST or SLOW on a clear gap in time and in cycles at the mean clock; never SAME.
#include "core/base/number.h"
#include "core/judge/estimate.h"
#include "core/judge/rule.h"

// Unlike robust, each side picks its form alone, and a stdev is never derived.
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

static void estimate(const Row *row, Estimate sides[SIDE_COUNT]) {
    estimate_centers(row->metrics, false, sides);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval own = own_interval(row->metrics[side]);
        sides[side].interval.low = own.low;
        sides[side].interval.high = own.high;
    }
}

static Decision decide(const Row *row, const Thresholds *thresholds, Checks *checks) {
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
    .character = "on a clear gap; never SAME",
    .limits = 1U << LIMIT_GAP,
    .estimate = estimate,
    .decide = decide,
};
