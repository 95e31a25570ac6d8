#include "core/timeline/rises.h"

typedef VEC(SeriesLevel) Plateaus;

// Segmentation needs two runs for a level, and a logarithm. But a slowdown in a row's second run
// must not be lost, nor a count that leaves zero.
static double level_in_run(const Row *row, size_t run, bool is_first) {
    const TimeSeries *series = &row->timeline->series;
    const Outlier *outlier = series_outlier_at(series, run);
    double value = row_value_in_run(row, run);
    return isinf(value) || (is_first && outlier && outlier->is_significant)
               ? value
               : series->levels[series_level_at(series, run)].mean;
}

// As any other level, a change from or to zero takes two runs.
static Plateaus find_plateaus(const Row *row) {
    Plateaus plateaus = {0};
    RunRange runs = series_runs(&row->timeline->series);
    size_t pending = SIZE_MAX;
    for (size_t run = runs.first; run < runs.end; run++) {
        if (isnan(row_value_in_run(row, run)))
            continue;
        double level = level_in_run(row, run, !plateaus.count);
        double last = plateaus.count ? vec_last(&plateaus)->mean : NAN;
        if (plateaus.count && pending == SIZE_MAX && !isinf(level) != !isinf(last)) {
            pending = run;
            continue;
        }
        if (level != last)
            vec_push(&plateaus,
                     (SeriesLevel){(uint32_t)(pending < run ? pending : run), .mean = level});
        pending = SIZE_MAX;
    }
    return plateaus;
}

// In the plateau's first run, or in the runs before it that lack the row.
static bool came_with_machine(const Row *row, size_t start) {
    for (size_t run = row_previous_run(row, start) + 1; run <= start; run++)
        if (timeline_machine_change(row->timeline, run))
            return true;
    return false;
}

// For each plateau.
typedef struct {
    double height; // its level, of which more is worse, without what changes of machine did to it
    double lowest; // of the heights from it on
    size_t creep_end; // if a creep starts with the step to it, the run of that creep's last step
} Height;

static Height *heights_of(const Row *row, const SeriesLevel *plateaus, size_t count) {
    const Timeline *timeline = row->timeline;
    Height *heights = mem_zeroed(count + 1, sizeof *heights);
    double offset = 0;
    for (size_t i = 0; i < count; i++) {
        double step = i ? plateaus[i].mean - plateaus[i - 1].mean : NAN;
        bool is_machine = isfinite(step) && came_with_machine(row, plateaus[i].start);
        offset += is_machine ? step : 0;
        heights[i].height =
            is_machine ? heights[i - 1].height : (plateaus[i].mean - offset) * timeline->sign;
    }
    heights[count].lowest = INFINITY;
    for (size_t i = count; i-- > 0;)
        heights[i].lowest = lesser(heights[i].height, heights[i + 1].lowest);
    for (size_t i = 0; i < timeline->movement_count; i++)
        if (timeline->movements[i].kind == MOVEMENT_CREEP)
            heights[levels_search(plateaus, count, timeline->movements[i].run)].creep_end =
                timeline->movements[i].other_run;
    return heights;
}

// Two heights of zero are as far apart as any two that are equal.
static float above(double height, double base) {
    return height == base ? 0 : (float)(height - base);
}

void timeline_find_rises(Timeline *timeline, const Row *row, Arena *arena) {
    Plateaus plateaus = find_plateaus(row);
    size_t count = plateaus.count;
    Height *heights = heights_of(row, plateaus.items, count);
    VEC(Rise) rises = {0};
    for (size_t first = 1, last = 1; first < count; first = ++last) {
        while (last + 1 < count && plateaus.items[last + 1].start <= heights[first].creep_end)
            last++;
        double base = heights[first - 1].height;
        Rise rise = {plateaus.items[first].start, plateaus.items[last].start,
                     .left = above(heights[count - 1].height, base),
                     .least_left = above(heights[last].lowest, base)};
        rise.size = fminf(above(heights[last].height, base), rise.left);
        if (rise.least_left > 0)
            vec_push(&rises, rise);
    }
    timeline->plateaus = arena_copy(arena, plateaus.items, count, sizeof *plateaus.items);
    timeline->plateau_count = count;
    timeline->rises = arena_copy(arena, rises.items, rises.count, sizeof *rises.items);
    timeline->rise_count = rises.count;
    vec_release(&rises);
    vec_release(&plateaus);
    free(heights);
}
