// Centres, noises and intervals from a metric's summaries, and how two intervals relate.
#pragma once

#include "core/base/number.h"
#include "core/compare/verdict.h"

// No centre, no bounds and no noise.
Estimate estimate_none(void);

// Each has valid bounds if the summaries allow that form. A metric may be NULL.
Estimate estimate_by_quartiles(const Metric *metric);
Estimate estimate_by_mean(const Metric *metric);

// Centres and noises only: medians if both sides record one and an IQR, else means.
// `derive_stdev` lets a relative stdev stand in for an absolute one.
void estimate_centers(const Metric *const metrics[SIDE_COUNT], bool derive_stdev,
                      Estimate estimates[SIDE_COUNT]);

// [min, q3] around the median, if min <= q1 <= median <= q3 and all are good.
Interval quartile_interval(const Metric *metric);
// The interval if its three numbers are good and in order, else all NAN.
Interval interval_checked(double low, double center, double high);

Interval interval_scaled(Interval interval, double factor);

static inline bool interval_is_valid(Interval interval) {
    return is_good(interval.low) && is_good(interval.high) && interval.low <= interval.center &&
           interval.center <= interval.high;
}

// (a - b) / min(a, b).
static inline double symmetric_diff(double a, double b) {
    return (a - b) / (a < b ? a : b);
}

// How far `upper` starts above the end of `lower`, relatively; not positive if they meet.
static inline double interval_gap(Interval lower, Interval upper) {
    return symmetric_diff(upper.low, lower.high);
}

// The share of the narrower interval that the other covers.
double interval_overlap(Interval a, Interval b);
