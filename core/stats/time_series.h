// One row's measurements over a history's runs: their noise, and the levels and outliers that
// change_points_find has found in them.
//
// All values are natural logarithms, and a run is known by its index in the series.
#pragma once

#include "core/base/run_range.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// Consecutive runs with one mean. It lasts until the next level starts.
typedef struct {
    uint32_t start;
    double mean;
    double deviation; // the standard deviation of one run
} SeriesLevel;

// A run that is far from both of its neighbours. It counts towards no level's mean.
typedef struct {
    uint32_t run;
    bool is_between;     // those two, as after the first of two quick steps; it is then no spike
    bool is_significant; // too far for noise, among this many runs and series
} Outlier;

// It borrows its values. The levels and the outliers are in the order of the runs.
typedef struct {
    const float *stored; // use series_value
    RunRange span; // that is stored; values of runs from `count` on take no part in the search
    size_t count;
    double prior_variance, prior_freedom; // of one run, from the noise model
    double mode_variance; // between the modes that processes fall into; 0 if there are none
    float sign;           // 1 if a rise in the values is worse, and else -1
    // The results. A series with any value has a level, and the first level starts at run 0.
    const SeriesLevel *levels;
    const Outlier *outliers;
    size_t level_count, outlier_count;
    double deviation; // of one run, from successive differences and the prior
} TimeSeries;

// NAN for a run that has none.
static inline float series_value(const TimeSeries *series, size_t run) {
    return run_range_has(series->span, run) ? series->stored[run - series->span.first] : NAN;
}

// The runs of the series that may have a value.
static inline RunRange series_runs(const TimeSeries *series) {
    return run_range_overlap(series->span, (RunRange){0, series->count});
}

// The last run before `end` that has a value; SIZE_MAX if there is none.
size_t series_previous_run(const TimeSeries *series, size_t end);

// The values that some runs have, and their number. The caller frees them.
double *series_copy_values(const TimeSeries *series, RunRange runs, size_t *count);

// The variance of one run, from the differences between successive runs (von Neumann's estimator),
// without the few largest, which are steps and spikes, and without a slope. Sets its degrees of
// freedom, which may be 0.
double series_variance(const TimeSeries *series, double *freedom);

// The same from second differences (Gasser, Sroka and Jennen-Steinmetz), which a slope leaves
// alone.
double series_variance_about_slope(const TimeSeries *series, double *freedom);
// Smyth's moderated variance: a sum of squares, and the series' prior as more degrees of freedom.
double series_moderated(const TimeSeries *series, double squares, double freedom);

// The index of the level that a run is in. The series must have a level.
size_t series_level_at(const TimeSeries *series, size_t run);
// The first run after a level.
size_t series_level_end(const TimeSeries *series, size_t level);
// By their runs, for qsort and bsearch.
int outlier_compare(const void *a, const void *b);
// NULL if the run is not one.
const Outlier *series_outlier_at(const TimeSeries *series, size_t run);

static inline bool series_has_spike_at(const TimeSeries *series, size_t run) {
    const Outlier *outlier = series_outlier_at(series, run);
    return outlier && outlier->is_significant;
}
