#include "core/judge/machine_series.h"

static int compare_with_change(const void *run, const void *change) {
    return *(const size_t *)run > ((const MachineChange *)change)->run;
}

const MachineChange *machine_change_in(MachineChanges changes, RunRange runs) {
    size_t first = vec_lower_bound(&changes, &runs.first, compare_with_change);
    return first < changes.count && changes.items[first].run < runs.end ? &changes.items[first]
                                                                        : NULL;
}

size_t machine_previous_run(const MachineSeries *machine, size_t end) {
    RunRange runs = run_range_overlap(machine->series.span, (RunRange){0, end});
    for (size_t run = runs.end; run-- > runs.first;)
        if (!isnan(machine_value(machine, run)))
            return run;
    return SIZE_MAX;
}

size_t machine_next_run(const MachineSeries *machine, size_t first) {
    RunRange runs = run_range_overlap(machine->series.span, (RunRange){first, SIZE_MAX});
    for (size_t run = runs.first; run < runs.end; run++)
        if (!isnan(machine_value(machine, run)))
            return run;
    return SIZE_MAX;
}

bool machine_is_upgraded_at(const MachineSeries *machine, size_t run) {
    size_t before = machine->upgrades.count ? machine_previous_run(machine, run) : SIZE_MAX;
    return before != SIZE_MAX &&
           machine_change_in(machine->upgrades, (RunRange){before + 1, run + 1});
}

static int compare_with_plateau(const void *run, const void *plateau) {
    return *(const size_t *)run >= ((const Plateau *)plateau)->level.start;
}

const Plateau *machine_plateau_at(const MachineSeries *machine, size_t run) {
    size_t after = lower_bound(&run, machine->plateaus, machine->plateau_count, sizeof(Plateau),
                               compare_with_plateau);
    return &machine->plateaus[after ? after - 1 : 0];
}

double machine_level_at(const MachineSeries *machine, size_t run) {
    return machine->plateau_count && run >= machine->plateaus->level.start
               ? machine_plateau_at(machine, run)->level.mean
               : NAN;
}

// Two large steps with a level between them are no slope.
static bool is_in_staircase(const Plateau *plateau) {
    enum { LONGEST = 6, LONGEST_BETWEEN_LARGE = 2 };
    static const double LARGEST_STEP = 0.18;
    double least =
        lesser(plateau->height - plateau[-1].height, plateau[1].height - plateau->height);
    return least > 0 &&
           plateau->run_count <= (least < LARGEST_STEP ? LONGEST : LONGEST_BETWEEN_LARGE);
}

RunRange machine_staircase_at(const MachineSeries *machine, size_t run) {
    const Plateau *first = machine_plateau_at(machine, run), *last = first;
    while (first > machine->plateaus + 1 && is_in_staircase(first - 1))
        first--;
    while (last > machine->plateaus && last + 1 < machine->plateaus + machine->plateau_count &&
           is_in_staircase(last))
        last++;
    RunRange steps = {first->level.start, last->level.start + 1};
    if (first == machine->plateaus)
        return steps;
    // A short slope is a single step, with runs on either side that are on the way.
    double off = greater((last->height - first[-1].height) / 10, 2 * machine->series.deviation);
    for (size_t at = machine_previous_run(machine, steps.first);
         at > first[-1].level.start && machine_height_of(machine, at) > first[-1].height + off;
         at = machine_previous_run(machine, at))
        steps.first = at;
    for (size_t at = last->level.start;
         machine_height_of(machine, at) < last->height - off &&
         (at = machine_next_run(machine, at + 1)) < machine->series.count;)
        steps.end = at + 1;
    return steps;
}

double machine_clear_distance(const MachineSeries *machine) {
    static const double DEVIATIONS = 4;
    return DEVIATIONS * sqrt(square(machine->series.deviation) + machine->series.mode_variance);
}

double machine_height_of(const MachineSeries *machine, size_t run) {
    const Plateau *plateau = machine_plateau_at(machine, run);
    double value = machine_value(machine, run), mean = plateau->level.mean;
    return isfinite(mean) ? plateau->height + (value - mean) * machine->series.sign
                          : value * machine->series.sign;
}

double machine_height_in(const MachineSeries *machine, size_t run) {
    double own = machine_height_of(machine, run), level = machine_plateau_at(machine, run)->height;
    return fabs(own - level) > machine_clear_distance(machine) ? own : level;
}

// Whether this machine, by its run `left`, may already have shown the other's step at `next`. Since
// before the other last ran, it has then moved as that step does, or as the other has in all.
static bool has_shown_step(const MachineSeries *other, const MachineSeries *own, size_t left,
                           size_t next) {
    size_t last = machine_previous_run(other, left);
    size_t earlier = machine_previous_run(own, last == SIZE_MAX ? left : last);
    earlier = earlier == SIZE_MAX ? machine_next_run(own, 0) : earlier;
    double moved = machine_height_in(own, left) - machine_height_in(own, earlier);
    double after = machine_plateau_at(other, next)->height;
    double step = after - machine_plateau_at(other, left)->height;
    return moved / step > 0.5 ||
           fabs(after - machine_plateau_at(other, earlier)->height - moved) < fabs(step) / 2;
}

double machine_moved_meanwhile(const MachineSeries *other, const MachineSeries *own, size_t run,
                               size_t end) {
    size_t left = machine_previous_run(own, run);
    size_t next = left == SIZE_MAX ? left : machine_next_run(other, left + 1);
    if (other == own || next >= end)
        return 0;
    double moved =
        machine_plateau_at(other, end - 1)->height -
        machine_plateau_at(other, has_shown_step(other, own, left, next) ? next : left)->height;
    return isfinite(moved) && fabs(moved) > machine_clear_distance(other) ? moved : 0;
}
