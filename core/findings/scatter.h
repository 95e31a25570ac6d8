// The noise between runs, as the scatter between a benchmark's rows shows it. Plain values.
#pragma once

#include "core/findings/observation.h"

// Long and short kernels drift for different reasons, so neither speaks for the other.
typedef enum { ROWS_STEADY, ROWS_NOISY, ROW_KINDS } RowKind;

typedef struct {
    double least_drift;         // the group's
    double factors[ROW_KINDS];  // the scatter seen, over that expected
    size_t evidence[ROW_KINDS]; // the rows behind each factor, less those that a fit used up
    double center;              // the typical change
} Scatter;

// By medians, so that changes raise it little. `spare` has room for `count`.
Scatter scatter_of(const Observation *observations, size_t count, double least_drift,
                   double *spare);
// Makes up for having few rows with the factors that other benchmarks show.
Scatter scatter_with_borrowed(Scatter scatter, const double borrowed[ROW_KINDS]);

double scatter_variance(const Scatter *scatter, const Observation *observation);

// Between a figure seen `times` times and one that counts for `assumed_times`, by ratio.
double blend(double seen, double times, double assumed, double assumed_times);
