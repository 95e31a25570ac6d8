#include "core/stats/movements.h"

#include "core/base/number.h"
#include "core/base/vec.h"

typedef VEC(Movement) Movements;

// A step is known by the index of the level that it leads to.
static double step_to(const TimeSeries *series, size_t level) {
    return series->levels[level].mean - series->levels[level - 1].mean;
}

// The sums of a least-squares line through some runs, and their squares around their own levels.
typedef struct {
    double count, x, y, xx, xy, yy;
    double around_levels;
} LineSums;

static void add_level(LineSums *sums, const TimeSeries *series, size_t level) {
    RunRange runs = run_range_overlap(
        series->span, (RunRange){series->levels[level].start, series_level_end(series, level)});
    for (size_t run = runs.first; run < runs.end; run++) {
        double x = (double)run, y = series_value(series, run) - series->levels[0].mean;
        if (isnan(y) || series_outlier_at(series, run))
            continue;
        sums->count++;
        sums->x += x;
        sums->y += y;
        sums->xx += x * x;
        sums->xy += x * y;
        sums->yy += y * y;
        sums->around_levels += square(series_value(series, run) - series->levels[level].mean);
    }
}

// Segmentation turns a slope into a staircase. This asks whether a straight line explains the runs
// better than the steps from `first` to `last` do, by Schwarz's criterion.
static bool is_slope(const TimeSeries *series, size_t first, size_t last) {
    enum { FEWEST_RUNS = 8 };
    static const double LEAST_EVIDENCE = 2;
    LineSums sums = {0};
    for (size_t level = first - 1; level <= last; level++)
        add_level(&sums, series, level);
    double xx = sums.xx - square(sums.x) / sums.count, xy = sums.xy - sums.x * sums.y / sums.count;
    double around_line = sums.yy - square(sums.y) / sums.count - square(xy) / xx;
    double penalty = 2 * (double)(last - first) * log(sums.count) - LEAST_EVIDENCE;
    return sums.count >= FEWEST_RUNS &&
           around_line < sums.around_levels * exp(penalty / sums.count);
}

// The latest earlier level that this one is close to, if the series has since stayed on one side of
// it; else the level itself.
static size_t level_returned_to(const TimeSeries *series, size_t level) {
    static const double CLOSE = 0.25; // as a share of the step
    double step = step_to(series, level);
    for (size_t earlier = level - 1; earlier-- > 0;) {
        double share = (series->levels[level].mean - series->levels[earlier].mean) / step;
        if (share <= CLOSE)
            return share >= -CLOSE ? earlier : level;
    }
    return level;
}

static Movement single_step(const TimeSeries *series, size_t level) {
    size_t earlier = level_returned_to(series, level);
    uint32_t run = series->levels[level].start;
    if (earlier == level)
        return (Movement){MOVEMENT_STEP, run, run, 1, step_to(series, level)};
    return (Movement){MOVEMENT_RETURN, run, series->levels[earlier + 1].start - 1, 1,
                      step_to(series, level)};
}

// The steps from `first` up to `end` all go one way. They are a creep if they are a slope, or three
// or more small steps of which none is most of the total. Otherwise the largest stands alone.
static void add_chain(const TimeSeries *series, size_t first, size_t end, Movements *movements) {
    enum { FEWEST_STEPS = 3 };
    static const double SMALL_STEP = 0.075;
    if (first == end)
        return;
    size_t largest = first;
    for (size_t level = first; level < end; level++)
        largest = fabs(step_to(series, level)) > fabs(step_to(series, largest)) ? level : largest;
    double total = series->levels[end - 1].mean - series->levels[first - 1].mean;
    bool is_staircase = end - first >= FEWEST_STEPS &&
                        fabs(step_to(series, largest)) <= lesser(SMALL_STEP, fabs(total) / 2);
    if (is_staircase || is_slope(series, first, end - 1)) {
        vec_push(movements,
                 (Movement){MOVEMENT_CREEP, series->levels[first].start,
                            series->levels[end - 1].start, (uint32_t)(end - first), total});
        return;
    }
    add_chain(series, first, largest, movements);
    vec_push(movements, single_step(series, largest));
    add_chain(series, largest + 1, end, movements);
}

static void add_spikes(const TimeSeries *series, Movements *movements) {
    size_t last = series_runs(series).end;
    while (last > series->span.first && isnan(series_value(series, --last)))
        continue;
    for (size_t i = 0; i < series->outlier_count; i++) {
        uint32_t run = series->outliers[i].run;
        double size = series_value(series, run) - series->levels[series_level_at(series, run)].mean;
        if (series->outliers[i].is_significant && run != last)
            vec_push(movements, (Movement){MOVEMENT_SPIKE, run, run, 1, size});
    }
}

const Movement *movements_of(const TimeSeries *series, size_t *count, Arena *arena) {
    Movements movements = {0};
    for (size_t first = 1, end = 2; first < series->level_count; end++) {
        if (end < series->level_count && step_to(series, end) * step_to(series, first) > 0)
            continue;
        add_chain(series, first, end, &movements);
        first = end;
    }
    add_spikes(series, &movements);
    *count = movements.count;
    const Movement *kept = arena_copy(arena, movements.items, movements.count, sizeof *kept);
    vec_release(&movements);
    return kept;
}
