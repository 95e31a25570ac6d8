// The means against the smaller relative standard deviation. It decides every row.
#include "core/judge/rule.h"

#include <math.h>

static void estimate(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Metric *metric = row->metrics[side];

        sides[side] = (Estimate){
            .interval = {NAN, metric_stat(metric, STAT_MEAN), NAN},
            .noise = metric_stat(metric, STAT_STDEV_RELATIVE),
            .has_center = metric_has(metric, STAT_MEAN),
        };
    }
}

static Decision decide(const Row *row, const Thresholds *thresholds, Checks *checks) {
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
    .character = "by stdev; many false alarms",
    .estimate = estimate,
    .decide = decide,
};
