#include "core/stats/trend.h"

#include "core/base/number.h"
#include "core/stats/student.h"

#include <stdlib.h>

// A drift that takes longer to show is left to segmentation, since a machine drifts like that too.
enum { SHORTEST_WINDOW = 4, LONGEST_CREEP = 32 };

// The sums over the newest points, whose x is their age: 0, 1, 2 and so on.
typedef struct {
    double y, xy, yy;
} Sums;

// The values without the spikes, newest first.
typedef struct {
    const TimeSeries *series;
    size_t *runs;
    float *values;
    Sums *sums; // by the number of points in them
    size_t count;
} Points;

// On a steep slope the runs at its two ends are far from their neighbours too, but are no spikes.
static Points points_new(const TimeSeries *series, RunRange runs, size_t most) {
    runs = run_range_overlap(runs, series->span);
    most = run_range_length(runs) < most ? run_range_length(runs) : most;
    Points points = {series, mem_zeroed(most + 1, sizeof(size_t)),
                     mem_zeroed(most + 1, sizeof(float)),
                     .sums = mem_zeroed(most + 1, sizeof(Sums))};
    for (size_t run = runs.end; run-- > runs.first && points.count < most;) {
        float value = series_value(series, run);
        if (isnan(value) || (points.count && run > runs.first && series_outlier_at(series, run)))
            continue;
        size_t age = points.count++;
        points.runs[age] = run;
        points.values[age] = value;
        double y = points.values[age] - points.values[0];
        Sums last = points.sums[age];
        points.sums[age + 1] = (Sums){last.y + y, last.xy + (double)age * y, last.yy + y * y};
    }
    return points;
}

static void points_release(Points *points) {
    free(points->sums);
    free(points->values);
    free(points->runs);
}

static size_t next_window(const Points *points, size_t length) {
    size_t next = length + (length < SHORTEST_WINDOW ? 1 : length / 4);
    return next > points->count && length < points->count ? points->count : next;
}

// A line through the newest points.
typedef struct {
    size_t length;
    double count, slope;
    double leverage; // the sum of the squares of x about its mean
    double total;    // the same for y
    double residual; // the same about the line
} Line;

static Line line_through(const Points *points, size_t length) {
    Sums sums = points->sums[length];
    double count = (double)length, leverage = count * (square(count) - 1) / 12;
    double slope = ((count - 1) / 2 * sums.y - sums.xy) / leverage;
    double total = sums.yy - square(sums.y) / count;
    return (Line){length,   count, slope,
                  leverage, total, greater(total - square(slope) * leverage, 0)};
}

// From run to run among the newest points, which neither a slope nor steps inflate.
static Trend with_noise(const Points *points, size_t length, Trend trend) {
    TimeSeries window = {points->values, {0, length}, .count = length};
    double freedom, about_slope = series_variance_about_slope(&window, &trend.freedom);
    trend.variance = lesser(about_slope, series_variance(&window, &freedom));
    return trend;
}

static double moderated_noise(const Points *points, Trend trend) {
    return series_moderated(points->series, trend.variance * trend.freedom, trend.freedom);
}

// The slope's t over its critical value, with Bonferroni's correction for the windows. Most are
// plainly under 1, and are spared the cost of that value.
static double strength_of(const Points *points, Line line, double variance, double freedom,
                          double alpha) {
    double t = fabs(line.slope) * sqrt(line.leverage / variance);
    double windows = 1 + log(greater((double)points->count / SHORTEST_WINDOW, 1)) / log(1.25);
    return t > 3 ? t / student_critical(alpha / windows, freedom + points->series->prior_freedom)
                 : 0;
}

// The least sum of squares that a single step leaves.
static double residual_of_step(const Points *points, Line line) {
    double most = 0;
    for (size_t at = 1; at < line.length; at++) {
        double newer = (double)at,
               excess = points->sums[at].y * line.count - points->sums[line.length].y * newer;
        most = greater(most, square(excess) / (line.count * newer * (line.count - newer)));
    }
    return line.total - most;
}

// The strength against the scatter about the line; 0 if a single step explains the points as well.
static double slope_strength(const Points *points, Line line, double alpha) {
    static const double LEAST_EVIDENCE = 6; // twice the logarithm of a likelihood ratio
    double variance = series_moderated(points->series, line.residual, line.count - 2);
    double strength = strength_of(points, line, variance, line.count - 2, alpha);
    return strength >= 1 &&
                   residual_of_step(points, line) - line.residual >= LEAST_EVIDENCE * variance
               ? strength
               : 0;
}

// Whether the last three points or more rise at under half the line's slope, and clearly so.
static bool has_stopped(const Points *points, Line line) {
    static const double CLEARLY = 3;
    double variance = moderated_noise(points, with_noise(points, line.length, (Trend){0}));
    for (size_t newest = 3; newest < line.length; newest++) {
        Line tail = line_through(points, newest);
        if (tail.slope / line.slope < 0.5 &&
            square(tail.slope - line.slope) * tail.leverage > square(CLEARLY) * variance)
            return true;
    }
    return false;
}

Trend trend_ongoing(const TimeSeries *series, size_t end, double alpha) {
    Points points = points_new(series, (RunRange){0, end}, LONGEST_CREEP);
    Trend best = {0};
    double most = 1;
    for (size_t length = SHORTEST_WINDOW; length <= points.count;
         length = next_window(&points, length)) {
        Line line = line_through(&points, length);
        double strength = slope_strength(&points, line, alpha);
        if (strength < most || has_stopped(&points, line))
            continue;
        most = strength;
        best = with_noise(&points, length, (Trend){points.runs[length - 1], .slope = line.slope});
    }
    points_release(&points);
    return best;
}

static bool has_slope(const Points *points, double alpha) {
    for (size_t length = SHORTEST_WINDOW; length <= points->count;
         length = next_window(points, length))
        if (slope_strength(points, line_through(points, length), alpha) >= 1)
            return true;
    return false;
}

// A slope is proved against the scatter about its line, which is large for runs that merely fall
// into modes. Its end is then placed by the noise from run to run, which is finer. The proof may
// reach back before the runs, since segmentation cuts a slope into levels.
Trend trend_ended(const TimeSeries *series, RunRange runs, double alpha) {
    size_t most = run_range_length(runs) > LONGEST_CREEP ? run_range_length(runs) : LONGEST_CREEP;
    Points points = points_new(series, (RunRange){0, runs.end}, most);
    bool is_sloped = has_slope(&points, alpha);
    Trend noise = with_noise(&points, is_sloped ? points.count : 0, (Trend){0}), trend = {0};
    for (size_t length = 2; is_sloped && trend.slope == 0 && length <= points.count &&
                            points.runs[length - 1] >= runs.first;
         length = next_window(&points, length)) {
        Line line = line_through(&points, length);
        if (strength_of(&points, line, moderated_noise(&points, noise), (double)points.count,
                        alpha) >= 1)
            trend =
                (Trend){points.runs[(length - 1) / 2], line.slope, noise.variance, noise.freedom};
    }
    points_release(&points);
    return trend;
}
