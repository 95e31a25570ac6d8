// The figures that the rules work on: a side's centre, noise and interval, as NVBench's scripts
// define them, and the few that a row's samples are reduced to. A metric may be NULL.
#pragma once

#include "core/judge/samples.h"

// The mean and a standard deviation either side; no valid bounds if the summaries lack those.
Estimate estimate_by_mean(const Metric *metric);
// [min, q3] around the median, with the IQR as its noise.
Estimate estimate_by_samples(const Distribution *distribution);

// Centres and noises only: medians if both sides record one and an IQR, else means.
// `derive_stdev` lets a relative stdev stand in for an absolute one.
void estimate_centers(const Metric *const metrics[SIDE_COUNT], bool derive_stdev,
                      Estimate estimates[SIDE_COUNT]);
// The robust rule's, which are from the row's summaries and its evidence.
void estimate_robustly(const Row *row, Estimate sides[SIDE_COUNT]);

// [min, q3] around the median, if min <= q1 <= median <= q3 and all are good.
static inline Interval quartile_interval(const Metric *metric) {
    double min = metric_stat(metric, STAT_MIN), q1 = metric_stat(metric, STAT_Q1);
    double median = metric_stat(metric, STAT_MEDIAN);
    return min <= q1 && q1 <= median ? interval_checked(min, median, metric_stat(metric, STAT_Q3))
                                     : NO_INTERVAL;
}

typedef enum {
    GATHER_SPREADS,    // only the quartiles that the summaries lack
    GATHER_NEEDED,     // all that the robust rule's verdict could depend on
    GATHER_EVERYTHING, // for showing to a person
} Gathering;

// The evidence of a row whose samples have not been looked at.
extern const Evidence NO_EVIDENCE;
CoverageRule coverage_rule(const Thresholds *thresholds);

// Fills the evidence, and lends it to the row. Its problems point into `samples`.
void evidence_gather(Row *row, Evidence *evidence, Samples *samples, CoverageRule rule,
                     Gathering gathering);
