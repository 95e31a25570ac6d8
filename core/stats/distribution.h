// Order statistics of samples: sorting, quantiles, how far two sets of samples cover each other,
// and the tick of the timer that gave them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Positive, finite samples in ascending order. It owns its values. All zeros is an empty one, which
// the functions that give a statistic do not take.
typedef struct {
    double *values;
    size_t count;
} Distribution;

// The shares of one side's samples, and of its distinct values, that have a near neighbour among
// the other side's samples.
typedef struct {
    double samples, support;
} Coverage;

typedef struct {
    double nearness;   // two values are near if they differ by at most this fraction
    double rare_share; // a value seen in less than this share of the samples is rare
    double rare_total; // rare values are left out if together they hold at most this share
} CoverageRule;

// Takes ownership of the values, and sorts them.
Distribution distribution_adopt(double *values, size_t count);
void distribution_release(Distribution *distribution);

// The sample at the rounded rank, with no interpolation.
double distribution_percentile(const Distribution *distribution, int percent);
// How many samples are less than the value.
size_t distribution_rank(const Distribution *distribution, double value);
Coverage distribution_coverage(const Distribution *covered, const Distribution *by,
                               CoverageRule rule);

// The coarser of two distributions' ticks; 0 if neither shows one. Either may be empty.
double timer_tick(const Distribution sides[2]);
// Whether two medians differ by just one tick, which is weak evidence of a change.
bool one_tick_apart(double ref, double cmp, double tick);

// Many times faster than qsort. The values must be positive and not NaN, and fewer than 2^32.
void sort_positive(double *values, size_t count);

// The value that sorting would put at this index. It reorders the values, of which there must be
// some, none NAN.
double value_at_rank(double *values, size_t count, size_t rank);

// Likewise. Of an even count it is the lower of the two middle values.
static inline double median_of(double *values, size_t count) {
    return value_at_rank(values, count, (count - 1) / 2);
}
