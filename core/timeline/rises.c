#include "core/timeline/rises.h"

#include "core/stats/distribution.h"

static const double LARGE_STEP = 0.1;

typedef struct {
    SeriesLevel level;
    double height;    // its mean, of which more is worse, less what the machine adds to it
    double held;      // if a machine returns with it, that machine's lowest height so far; else NAN
    double lowest;    // of the heights from it on
    size_t creep_end; // if a creep starts with the step to it, the run of that creep's last step
} Plateau;

// What a machine adds to the row's level, against its first one.
typedef struct {
    uint64_t machine;
    double offset;
    double lowest; // of the heights on it
} MachineOffset;

// A pass over a row's runs.
typedef struct {
    const Row *row;
    double slope_alpha;
    VEC(Plateau) plateaus;
    VEC(MachineOffset) known;
    const MachineChange *next_change;
    double offset;     // of the machine in hand
    double lowest;     // of the heights on that machine
    SeriesLevel level; // of the stretch in hand,
    size_t end;        // which ends here
} Walk;

// How far a value must be from another to be no noise, nor another mode.
static double clear_distance(const TimeSeries *series) {
    static const double DEVIATIONS = 4;
    return DEVIATIONS * sqrt(square(series->deviation) + series->mode_variance);
}

// The same, where a single run may be all that is known: it can be several percent off by luck.
static double far_distance(const TimeSeries *series) {
    return greater(clear_distance(series), LARGE_STEP);
}

// The runs from `first` on that are in its level, and on its machine.
static RunRange runs_like(const Timeline *timeline, size_t first) {
    const TimeSeries *series = &timeline->series;
    RunRange runs = {first, series_level_end(series, series_level_at(series, first))};
    MachineChanges changes = timeline->machine_changes;
    for (size_t i = changes.count; i-- > 0 && changes.items[i].run > first;)
        runs.end = changes.items[i].run < runs.end ? changes.items[i].run : runs.end;
    return run_range_overlap(runs, series_runs(series));
}

// NAN if fewer than `fewest` of the runs have a value.
static double median_in(const TimeSeries *series, RunRange runs, size_t fewest) {
    size_t count;
    double *values = series_copy_values(series, runs, &count);
    double median = count >= fewest ? median_of(values, count) : NAN;
    free(values);
    return median;
}

// Whether this run jumps from `value` to a level that is worse by `least`, and that holds for two
// runs or more. None of them but a spike may come back to within a quarter of `least`.
static bool jumps_for_good(const Timeline *timeline, size_t run, double value, double least) {
    const TimeSeries *series = &timeline->series;
    if (!((series_value(series, run) - value) * series->sign > least))
        return false;
    RunRange after = runs_like(timeline, run);
    for (size_t next = after.first; next < after.end; next++)
        if ((series_value(series, next) - value) * series->sign < least / 4 &&
            !series_has_spike_at(series, next))
            return false;
    return (median_in(series, after, 2) - value) * series->sign > least;
}

// The level of a run that forms one alone; else NAN. Such a run is a machine's last, and far from
// its level or from the run before. Or it ends a run of gains, and the next run jumps back; if it
// gained more than the slope promised, it is a spike, and the run before stands for it.
static double lone_level(const Walk *walk, size_t run) {
    const Timeline *timeline = walk->row->timeline;
    const TimeSeries *series = &timeline->series;
    double value = series_value(series, run), clear = clear_distance(series);
    if (isnan(value))
        return NAN;
    double before = series_value(series, row_previous_run(walk->row, run));
    if (timeline_machine_change(timeline, run + 1)) {
        double mean = series->levels[series_level_at(series, run)].mean;
        return fmax(fabs(value - mean), fabs(value - before)) > far_distance(series) ? value : NAN;
    }
    size_t next = run + 1;
    while (next < series_runs(series).end && isnan(series_value(series, next)))
        next++;
    if (!jumps_for_good(timeline, next, value, clear))
        return NAN;
    double slope = trend_ongoing(series, run + 1, walk->slope_alpha).slope;
    if (!(slope * series->sign < 0))
        return NAN;
    return (before + slope - value) * series->sign > clear ? before : value;
}

// Whether segmentation has put the runs of two models of GPU in this run's level, before `end`.
static bool has_two_gpus(const TimeSeries *series, size_t run, size_t end) {
    size_t level = series_level_at(series, run);
    for (size_t i = 0; i < series->switch_count; i++)
        if (series->switches[i].run > series->levels[level].start)
            return series->switches[i].run < end &&
                   series->switches[i].run < series_level_end(series, level);
    return false;
}

// Segmentation misses a step that has a single run on one side, or a slope beside it. So a level is
// cut into stretches: at each change of machine, around a lone run, and where the row jumps for
// good beyond all its runs so far. A stretch has its own mean if it is clearly off its level's, or
// if that is of two GPUs.
static void start_stretch(Walk *walk, size_t first) {
    const Timeline *timeline = walk->row->timeline;
    const TimeSeries *series = &timeline->series;
    double own = lone_level(walk, first), worst = series_value(series, first);
    walk->level = series->levels[series_level_at(series, first)];
    walk->end = first + 1;
    if (!isnan(own)) {
        walk->level.mean = own;
        return;
    }
    // A step that overshoots for one run has not established that run's level.
    if (first > series->span.first && first == walk->level.start &&
        series_has_spike_at(series, first) && !timeline_machine_change(timeline, first))
        worst = walk->level.mean;
    for (size_t end = runs_like(timeline, first).end; walk->end < end; walk->end++) {
        if (jumps_for_good(timeline, walk->end, worst, far_distance(series)) ||
            !isnan(lone_level(walk, walk->end)))
            break;
        double value = series_value(series, walk->end);
        if ((value - worst) * series->sign > 0 && !series_has_spike_at(series, walk->end))
            worst = value;
    }
    own = median_in(series, (RunRange){first, walk->end}, 1);
    if (fabs(own - walk->level.mean) > clear_distance(series) ||
        (!isnan(own) && has_two_gpus(series, first, SIZE_MAX)))
        walk->level.mean = own;
}

// A count of zero has no logarithm, so it is in no stretch.
static SeriesLevel level_in_run(Walk *walk, size_t run) {
    double value = row_value_in_run(walk->row, run);
    if (isinf(value))
        return (SeriesLevel){(uint32_t)run, value, 0};
    if (run >= walk->end)
        start_stretch(walk, run);
    return (SeriesLevel){(uint32_t)run, walk->level.mean, walk->level.deviation};
}

// Steps over the changes of machine up to this run. A step that comes with a new machine is that
// machine's, but a machine that returns is expected to add what it added before. Returns such
// a machine's `lowest`; else NAN.
static double follow_machine(Walk *walk, size_t run, double step) {
    const MachineChange *first = walk->next_change,
                        *end = vec_end(&walk->row->timeline->machine_changes);
    while (walk->next_change < end && walk->next_change->run <= run)
        walk->next_change++;
    if (walk->next_change == first || !walk->plateaus.count)
        return NAN;
    vec_push(&walk->known, (MachineOffset){first->from, walk->offset, walk->lowest});
    size_t same = walk->known.count;
    while (same-- > 0 && walk->known.items[same].machine != walk->next_change[-1].to)
        continue;
    if (same == SIZE_MAX) {
        walk->offset += isfinite(step) ? step : 0;
        walk->lowest = INFINITY;
        return NAN;
    }
    walk->offset = walk->known.items[same].offset;
    walk->lowest = walk->known.items[same].lowest;
    return walk->lowest;
}

// As any other level, a change from or to zero takes two runs.
static void find_plateaus(Walk *walk) {
    const Timeline *timeline = walk->row->timeline;
    RunRange runs = series_runs(&timeline->series);
    size_t pending = SIZE_MAX;
    for (size_t run = runs.first; run < runs.end; run++) {
        if (isnan(row_value_in_run(walk->row, run)))
            continue;
        bool is_first = !walk->plateaus.count;
        Plateau last = is_first ? (Plateau){.level.mean = NAN} : *vec_last(&walk->plateaus);
        SeriesLevel level = level_in_run(walk, run);
        if (!is_first && pending == SIZE_MAX && !isinf(level.mean) != !isinf(last.level.mean)) {
            pending = run;
            continue;
        }
        if (pending < run && !isinf(level.mean) != !isinf(last.level.mean))
            level.start = (uint32_t)pending;
        pending = SIZE_MAX;
        double held = follow_machine(walk, run, level.mean - last.level.mean);
        double height = (level.mean - walk->offset) * timeline->series.sign;
        walk->lowest = lesser(walk->lowest, height);
        if (level.mean != last.level.mean || height != last.height)
            vec_push(&walk->plateaus, (Plateau){level, height, .held = held});
    }
}

// 0 even for two counts of zero, whose logarithms have no difference.
static float above(double height, double base) {
    return height == base ? 0 : (float)(height - base);
}

// Whether the step after a plateau belongs to the same rise as the step to it: they are in one
// creep, or the plateau is a single run on the way up.
static bool rise_goes_on(const Plateau *first, const Plateau *last) {
    return last[1].level.start <= first->creep_end ||
           (last[1].level.start == last->level.start + 1 && last[1].height > last->height &&
            last->height > last[-1].height);
}

// A small step that is lost in the scatter of single runs shows only dozens of runs later, and its
// place and size then shift from night to night. No gate can rest on that.
static void list_rises(Timeline *timeline, const Plateau *plateaus, size_t count, Arena *arena) {
    static const double DEVIATIONS = 3;
    VEC(Rise) rises = {0};
    for (size_t first = 1, last = 1; first < count; first = ++last) {
        while (last + 1 < count && rise_goes_on(&plateaus[first], &plateaus[last]))
            last++;
        double base = fmax(plateaus[first - 1].height, plateaus[first].held);
        Rise rise = {plateaus[first].level.start,
                     plateaus[last].level.start,
                     last + 1 < count ? plateaus[last + 1].level.start
                                      : (uint32_t)timeline->series.count,
                     above(plateaus[last].height, base),
                     .left = above(plateaus[count - 1].height, base),
                     .least_left = above(plateaus[last].lowest, base)};
        rise.size = fminf(rise.step, rise.least_left);
        double deviation =
            lesser(plateaus[first - 1].level.deviation, plateaus[last].level.deviation);
        // Among alternating machines, both plateaus and the offset may each rest on a single run.
        bool is_mixed =
            !isnan(plateaus[first].held) || has_two_gpus(&timeline->series, rise.run, rise.run + 1);
        double least = is_mixed ? 2 * DEVIATIONS * timeline->series.deviation
                                : lesser(DEVIATIONS * deviation, LARGE_STEP);
        if (rise.least_left > 0 && rise.step > least)
            vec_push(&rises, rise);
    }
    timeline->rises = arena_copy(arena, rises.items, rises.count, sizeof *rises.items);
    timeline->rise_count = rises.count;
    vec_release(&rises);
}

void timeline_find_rises(Timeline *timeline, const Row *row, double family, Arena *arena) {
    Walk walk = {row, SLOPE_ALPHA / family, .next_change = timeline->machine_changes.items,
                 .lowest = INFINITY};
    find_plateaus(&walk);
    Plateau *plateaus = walk.plateaus.items;
    size_t count = timeline->plateau_count = walk.plateaus.count;
    SeriesLevel *levels = arena_alloc(arena, count * sizeof *levels);
    timeline->plateaus = levels;
    for (size_t i = count; i-- > 0;) {
        levels[i] = plateaus[i].level;
        plateaus[i].lowest =
            lesser(plateaus[i].height, i + 1 < count ? plateaus[i + 1].lowest : INFINITY);
    }
    for (size_t i = 0; count && i < timeline->movement_count; i++)
        if (timeline->movements[i].kind == MOVEMENT_CREEP)
            plateaus[levels_search(levels, count, timeline->movements[i].run)].creep_end =
                timeline->movements[i].other_run;
    list_rises(timeline, plateaus, count, arena);
    vec_release(&walk.plateaus);
    vec_release(&walk.known);
}
