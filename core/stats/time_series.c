#include "core/stats/time_series.h"

#include "core/base/number.h"
#include "core/base/vec.h"
#include "core/stats/distribution.h"

size_t series_previous_run(const TimeSeries *series, size_t end) {
    RunRange runs = run_range_overlap(series->span, (RunRange){0, end});
    for (size_t run = runs.end; run-- > runs.first;)
        if (!isnan(series_value(series, run)))
            return run;
    return SIZE_MAX;
}

double *series_copy_values(const TimeSeries *series, RunRange runs, size_t *count) {
    double *values = mem_zeroed(run_range_length(runs) + 1, sizeof *values);
    *count = 0;
    for (size_t run = runs.first; run < runs.end; run++)
        if (!isnan(series_value(series, run)))
            values[(*count)++] = series_value(series, run);
    return values;
}

// By run of the series, its value less the previous one; NAN if either is missing. The caller frees
// them.
static float *differences_of(const TimeSeries *series) {
    RunRange runs = series_runs(series);
    float *steps = mem_zeroed(run_range_length(runs) + 1, sizeof *steps), last = NAN;
    for (size_t run = runs.first; run < runs.end; run++) {
        float value = series_value(series, run);
        steps[run - runs.first] = value - last;
        last = isnan(value) ? last : value;
    }
    return steps;
}

static double successive_variance(const TimeSeries *series, double *freedom) {
    // Two thirds of all normal values are within about one standard deviation.
    static const double LIMIT = 3.5, FREEDOM_PER_DIFFERENCE = 2.0 / 3;
    size_t count = run_range_length(series_runs(series)), found = 0;
    float *differences = differences_of(series);
    double *steps = mem_zeroed(count + 1, sizeof *steps), sum = 0, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(differences[i]))
            steps[found++] = square(differences[i]) / 2;
    free(differences);
    double limit = found ? square(LIMIT) * value_at_rank(steps, found, 2 * (found - 1) / 3) : 0;
    for (size_t i = 0; i < found; i++) {
        sum += steps[i] <= limit ? steps[i] : 0;
        kept += steps[i] <= limit;
    }
    free(steps);
    *freedom = found > 1 ? kept * FREEDOM_PER_DIFFERENCE : 0;
    return found > 1 ? sum / kept : 0;
}

// The differences of differences have three times the variance of those themselves.
double series_variance_about_slope(const TimeSeries *series, double *freedom) {
    RunRange runs = series_runs(series);
    float *steps = differences_of(series);
    double variance = successive_variance(&(TimeSeries){steps, runs, .count = runs.end}, freedom);
    free(steps);
    return variance / 3;
}

// The second estimate is the less precise, so it counts only where a slope dominates the first.
double series_variance(const TimeSeries *series, double *freedom) {
    static const double DOMINATES = 6;
    double other_freedom, about_slope = series_variance_about_slope(series, &other_freedom);
    double variance = successive_variance(series, freedom);
    return other_freedom >= 2 && variance > DOMINATES * about_slope ? about_slope : variance;
}

// A coarse timer can give most runs the very same value, so the prior also sets a floor.
double series_moderated(const TimeSeries *series, double squares, double freedom) {
    double variance = (series->prior_freedom * series->prior_variance + squares) /
                      (series->prior_freedom + freedom);
    return greater(variance, series->prior_variance / 4);
}

size_t series_level_at(const TimeSeries *series, size_t run) {
    size_t level = 0;
    for (size_t count = series->level_count; count > 1; count -= count / 2)
        level += series->levels[level + count / 2].start <= run ? count / 2 : 0;
    return level;
}

size_t series_level_end(const TimeSeries *series, size_t level) {
    return level + 1 < series->level_count ? series->levels[level + 1].start : series->count;
}

int outlier_compare(const void *a, const void *b) {
    uint32_t left = ((const Outlier *)a)->run, right = ((const Outlier *)b)->run;
    return (left > right) - (left < right);
}

const Outlier *series_outlier_at(const TimeSeries *series, size_t run) {
    return series->outlier_count ? bsearch(&(Outlier){.run = (uint32_t)run}, series->outliers,
                                           series->outlier_count, sizeof(Outlier), outlier_compare)
                                 : NULL;
}
