// A set of good samples in ascending order, and the statistics that need them sorted.
#pragma once

#include "core/judge/verdict.h"

// Owns its values. All zeros is an empty one, which the functions below do not take.
typedef struct {
    double *values;
    size_t count;
} Distribution;

// The shares of one side that have a near neighbour on the other.
typedef struct {
    double samples, support;
} Coverage;

typedef struct {
    double nearness;   // values this far apart, relatively, cover each other
    double rare_share; // a value seen in less than this share of the samples is rare
    double rare_total; // rare values are left out if they hold at most this share
} CoverageRule;

// Takes ownership of the values, which must be good, and sorts them.
Distribution distribution_adopt(double *values, size_t count);
void distribution_release(Distribution *distribution);

// The sample at the rounded rank, never a blend of two.
double distribution_percentile(const Distribution *distribution, int percent);
// [min, q3] around the median, with the IQR as its noise.
Estimate distribution_estimate(const Distribution *distribution);
// How many samples are less than the value.
size_t distribution_rank(const Distribution *distribution, double value);
// The index after the run of equal values that starts here.
size_t distribution_run_end(const Distribution *distribution, size_t start);

Coverage distribution_coverage(const Distribution *covered, const Distribution *by,
                               CoverageRule rule);
