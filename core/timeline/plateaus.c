#include "core/timeline/plateaus.h"

#include "core/stats/distribution.h"

// A pass over a machine's runs.
typedef struct {
    const Timeline *timeline;
    const MachineSeries *machine;
    double slope_alpha;
    VEC(Plateau) plateaus;
    SeriesLevel level; // of the stretch in hand,
    size_t end;        // which ends here
} Walk;

// A clear distance where a single run may be all that is known.
static double far_distance(const MachineSeries *machine) {
    return greater(machine_clear_distance(machine), LARGE_STEP);
}

// The runs from `first` on that are in its level, up to an upgrade.
static RunRange runs_like(const MachineSeries *machine, size_t first) {
    const TimeSeries *series = &machine->series;
    size_t end = series_level_end(series, series_level_at(series, first));
    const MachineChange *upgrade = machine_change_in(machine->upgrades, (RunRange){first + 1, end});
    return run_range_overlap((RunRange){first, upgrade ? upgrade->run : end}, series_runs(series));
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
static bool jumps_for_good(const MachineSeries *machine, size_t run, double value, double least) {
    const TimeSeries *series = &machine->series;
    if (!((series_value(series, run) - value) * series->sign > least))
        return false;
    RunRange after = runs_like(machine, run);
    for (size_t next = after.first; next < after.end; next++)
        if ((series_value(series, next) - value) * series->sign < least / 4 &&
            !series_has_spike_at(series, next))
            return false;
    return (median_in(series, after, 2) - value) * series->sign > least;
}

// Whether the row's next value is on a machine that cannot show a change in this run: it has since
// been upgraded, or had not run before.
static bool precedes_new_machine(const Walk *walk, size_t run, size_t next) {
    const Timeline *timeline = walk->timeline;
    if (!timeline->machines->changes.count)
        return false;
    size_t before = machine_previous_run(walk->machine, run), after = run + 1;
    while (after < next && after < timeline->series.span.end &&
           isnan(series_value(&timeline->series, after)))
        after++;
    const MachineSeries *other = timeline_machine_in(timeline, after);
    if (!other)
        return false;
    size_t earlier = machine_previous_run(other, before == SIZE_MAX ? run : before + 1);
    return earlier == SIZE_MAX ||
           machine_change_in(other->upgrades, (RunRange){earlier + 1, after + 1});
}

// The level of a run that forms one alone; else NAN. Such a run is the last before a new machine,
// and far from its level or from the run before. Or it ends a run of gains, and the next run jumps
// back; if it gained more than the slope promised, it is a spike, and the run before stands for it.
static double lone_level(const Walk *walk, size_t run) {
    const MachineSeries *machine = walk->machine;
    const TimeSeries *series = &machine->series;
    double value = series_value(series, run), clear = machine_clear_distance(machine);
    if (isnan(value))
        return NAN;
    double before = series_value(series, machine_previous_run(machine, run));
    size_t next = machine_next_run(machine, run + 1);
    if ((next == SIZE_MAX || machine_is_upgraded_at(machine, next)) &&
        precedes_new_machine(walk, run, next)) {
        double mean = series->levels[series_level_at(series, run)].mean;
        return fmax(fabs(value - mean), fabs(value - before)) > far_distance(machine) ? value : NAN;
    }
    if (next >= series->count || !jumps_for_good(machine, next, value, clear))
        return NAN;
    double slope = trend_ongoing(series, run + 1, walk->slope_alpha).slope;
    if (!(slope * series->sign < 0))
        return NAN;
    return (before + slope - value) * series->sign > clear ? before : value;
}

// The level of a stretch. If it is a run or two between an upgrade and a change point, the step was
// likely the upgrade's, and the stretch belongs across that change point.
static SeriesLevel level_of_stretch(const MachineSeries *machine, RunRange runs) {
    const TimeSeries *series = &machine->series;
    size_t level = series_level_at(series, runs.first);
    bool starts_level = runs.first == series->levels[level].start;
    bool ends_level = runs.end == series_level_end(series, level);
    if (run_range_length(runs) > 2 || starts_level == ends_level)
        return series->levels[level];
    if (starts_level)
        return series->levels[level - (level && machine_is_upgraded_at(machine, runs.end))];
    return series->levels[level + (level + 1 < series->level_count &&
                                   machine_is_upgraded_at(machine, runs.first))];
}

// Segmentation misses a step that has a single run on one side, or a slope beside it. So a level is
// cut into stretches: at each upgrade, around a lone run, and where the row jumps for good beyond
// all its runs so far. A stretch has its own mean if it is clearly off its level's.
static void start_stretch(Walk *walk, size_t first) {
    const MachineSeries *machine = walk->machine;
    const TimeSeries *series = &machine->series;
    double own = lone_level(walk, first), worst = series_value(series, first);
    walk->level = series->levels[series_level_at(series, first)];
    walk->end = first + 1;
    if (!isnan(own)) {
        walk->level.mean = own;
        return;
    }
    // A step that overshoots for one run has not established that run's level.
    if (first > series->span.first && first == walk->level.start &&
        series_has_spike_at(series, first) && !machine_is_upgraded_at(machine, first))
        worst = walk->level.mean;
    for (size_t end = runs_like(machine, first).end; walk->end < end; walk->end++) {
        if (jumps_for_good(machine, walk->end, worst, far_distance(machine)) ||
            !isnan(lone_level(walk, walk->end)))
            break;
        double value = series_value(series, walk->end);
        if ((value - worst) * series->sign > 0 && !series_has_spike_at(series, walk->end))
            worst = value;
    }
    walk->level = level_of_stretch(machine, (RunRange){first, walk->end});
    own = median_in(series, (RunRange){first, walk->end}, 1);
    if (fabs(own - walk->level.mean) > machine_clear_distance(machine))
        walk->level.mean = own;
}

// A count of zero has no logarithm, so it is in no stretch.
static SeriesLevel level_in_run(Walk *walk, size_t run) {
    double value = machine_value(walk->machine, run);
    if (isinf(value))
        return (SeriesLevel){(uint32_t)run, value, 0};
    if (run >= walk->end)
        start_stretch(walk, run);
    return (SeriesLevel){(uint32_t)run, walk->level.mean, walk->level.deviation};
}

// What upgrades have added to a level that comes with one. The step is the upgrade's, unless it is
// a gain that ends near the level before a slowdown, which it has then mended. But it may just undo
// what earlier upgrades cost.
static double offset_after_upgrade(const Walk *walk, double mean) {
    const Plateau *last = vec_last(&walk->plateaus), *like = last;
    double sign = walk->machine->series.sign, step = mean - last->level.mean;
    bool may_mend =
        step * sign < 0 && machine_cost_of_upgrades(walk->machine, last) < fabs(step) / 2;
    while (may_mend && like > walk->plateaus.items && like[-1].height < like->height)
        if (fabs((--like)->level.mean - mean) < fabs(step) / 4)
            return machine_cost_of_upgrades(walk->machine, like) * sign;
    return mean - last->height * sign;
}

// As any other level, a change from or to zero takes two runs.
static void walk_runs(Walk *walk) {
    const MachineSeries *machine = walk->machine;
    RunRange runs = series_runs(&machine->series);
    size_t pending = SIZE_MAX;
    double offset = 0;
    for (size_t run = runs.first; run < runs.end; run++) {
        if (isnan(machine_value(machine, run)))
            continue;
        bool is_first = !walk->plateaus.count;
        double last = is_first ? NAN : vec_last(&walk->plateaus)->level.mean;
        SeriesLevel level = level_in_run(walk, run);
        if (!is_first && pending == SIZE_MAX && !isinf(level.mean) != !isinf(last)) {
            pending = run;
            continue;
        }
        bool is_confirmed = pending < run && !isinf(level.mean) != !isinf(last);
        level.start = is_confirmed ? (uint32_t)pending : level.start;
        pending = SIZE_MAX;
        if (machine_is_upgraded_at(machine, run) && isfinite(level.mean - last))
            offset = offset_after_upgrade(walk, level.mean);
        if (is_first || level.mean != last)
            vec_push(&walk->plateaus, (Plateau){level, (level.mean - offset) * machine->series.sign,
                                                .run_count = is_confirmed});
        vec_last(&walk->plateaus)->run_count++;
    }
}

void plateaus_find(MachineSeries *machine, const Timeline *timeline, double family, Arena *arena) {
    Walk walk = {timeline, machine, .slope_alpha = SLOPE_ALPHA / family};
    walk_runs(&walk);
    size_t count = machine->plateau_count = walk.plateaus.count;
    Plateau *plateaus = arena_copy(arena, walk.plateaus.items, count, sizeof *plateaus);
    vec_release(&walk.plateaus);
    machine->plateaus = plateaus;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = count; i-- > 0;) {
        plateaus[i].lowest = lowest = lesser(lowest, plateaus[i].height);
        plateaus[i].highest = highest = greater(highest, plateaus[i].height);
    }
    for (size_t i = 0; count && i < machine->movement_count; i++)
        if (machine->movements[i].kind == MOVEMENT_CREEP)
            plateaus[machine_plateau_at(machine, machine->movements[i].run) - plateaus].creep_end =
                machine->movements[i].other_run;
}
