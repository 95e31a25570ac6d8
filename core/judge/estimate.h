// A side's centre, noise and interval, from a metric's summaries or from its samples, as NVBench's
// scripts define them. A metric may be NULL.
#pragma once

#include "core/judge/verdict.h"
#include "core/model/result.h"
#include "core/stats/distribution.h"

// No centre, no bounds and no noise.
#define NO_ESTIMATE ((Estimate){{NAN, NAN, NAN}, NAN, false, false})

// Each has valid bounds if the summaries allow that form.
Estimate estimate_by_quartiles(const Metric *metric);
Estimate estimate_by_mean(const Metric *metric);

// [min, q3] around the median, with the IQR as its noise.
Estimate estimate_by_samples(const Distribution *distribution);

// Centres and noises only: medians if both sides record one and an IQR, else means.
// `derive_stdev` lets a relative stdev stand in for an absolute one.
void estimate_centers(const Metric *const metrics[SIDE_COUNT], bool derive_stdev,
                      Estimate estimates[SIDE_COUNT]);

// [min, q3] around the median, if min <= q1 <= median <= q3 and all are good.
static inline Interval quartile_interval(const Metric *metric) {
    double min = metric_stat(metric, STAT_MIN), q1 = metric_stat(metric, STAT_Q1);
    double median = metric_stat(metric, STAT_MEDIAN);
    return min <= q1 && q1 <= median ? interval_checked(min, median, metric_stat(metric, STAT_Q3))
                                     : NO_INTERVAL;
}
