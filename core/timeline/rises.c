#include "core/timeline/rises.h"

#include "core/timeline/plateaus.h"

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

// How much the row lost on another machine since this one's last run before `run`, and has not
// regained there. A slowdown is open or accepted on the first machine to have had it in two runs.
static double lost_elsewhere(const Timeline *timeline, const MachineSeries *own, size_t run) {
    size_t second = machine_next_run(own, run + 1);
    double most = 0;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *other = &timeline->by_machine[i];
        size_t last = machine_previous_run(other, second < own->series.count ? second : run);
        double lost = last == SIZE_MAX ? 0 : machine_moved_meanwhile(other, own, run, last);
        const Plateau *then = lost > 0 ? machine_plateau_at(other, last - 1) : NULL;
        most = then ? greater(lost - (then->height - then->lowest), most) : most;
    }
    return most;
}

// A rise of a machine that has left, as it stood then.
typedef struct {
    const MachineSeries *own;
    size_t before, last; // that machine's run before the rise, and its last
    double base;         // its height before the rise
    double left;         // how much of the rise it still had
} Departure;

// The least that another machine has been above a height, from a run on: in two runs in a row, or
// in its last. A run counts as its plateau does, unless it has clearly gained.
static double least_above(const MachineSeries *other, size_t first, double base, Departure rise) {
    double clear = lesser(machine_clear_distance(other), machine_clear_distance(rise.own));
    double least = INFINITY, now = INFINITY;
    for (size_t run = machine_next_run(other, first); run != SIZE_MAX;
         run = machine_next_run(other, run + 1)) {
        if (run >= other->series.count && machine_is_upgraded_at(other, run))
            break;
        double before = now;
        now = above(machine_height_of(other, run), base);
        if (!(now < rise.left - clear))
            now = greater(now, above(machine_plateau_at(other, run)->height, base));
        least = lesser(least, greater(before, now));
    }
    return lesser(least, now);
}

// What is left of the rise, if the other machine ran before it and has had it too; else infinity.
static double left_if_shared(const MachineSeries *other, Departure rise) {
    size_t before = machine_previous_run(other, rise.before + 1), run = before;
    if (before == SIZE_MAX)
        return INFINITY;
    double base = machine_height_in(other, before);
    while (run <= rise.last && (run = machine_next_run(other, run + 1)) != SIZE_MAX)
        if (above(machine_height_of(other, run), base) >= rise.left / 2)
            return least_above(other, (run > rise.last ? run : rise.last) + 1, base, rise);
    return INFINITY;
}

// The same by what the other machine has gained since one of its runs. This machine may have made a
// part of that gain itself, and a new machine's first run is often a spike.
static double left_after_gain(const MachineSeries *other, size_t run, Departure rise) {
    if (run >= other->series.count)
        return INFINITY;
    double height = machine_height_in(other, run);
    if (machine_previous_run(other, run) == SIZE_MAX)
        height = lesser(height, other->plateaus->height);
    double base = height - (machine_plateau_at(rise.own, run)->highest - rise.base);
    return isfinite(base) ? least_above(other, rise.last + 1, base, rise) : INFINITY;
}

// A machine that is not in the latest run cannot show that a rise has been mended. So its own last
// run counts, and what the others have shown since.
static double least_left_since(const Timeline *timeline, Departure rise) {
    double least = lesser(rise.left, above(machine_height_in(rise.own, rise.last), rise.base));
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *other = &timeline->by_machine[i];
        size_t next = machine_next_run(other, rise.last + 1);
        if (next == SIZE_MAX || !other->plateau_count)
            continue;
        least = lesser(least, left_if_shared(other, rise));
        least = lesser(least, left_after_gain(other, machine_previous_run(other, next), rise));
        least = lesser(least, left_after_gain(other, next, rise));
    }
    return least;
}

// From the plateau before `first` to `last`. Its step is 0 if it is mended, or too small to gate:
// one that is lost in the scatter of single runs shows only dozens of runs later, and its place and
// size then shift from night to night.
static Rise rise_of(const MachineSeries *machine, const Plateau *first, const Plateau *last,
                    const Timeline *timeline) {
    static const double DEVIATIONS = 3;
    const Plateau *now = &machine->plateaus[machine->plateau_count - 1];
    double elsewhere = lost_elsewhere(timeline, machine, first->level.start);
    double base = first[-1].height + elsewhere;
    // What is left of a step that another machine had too has the noise of both.
    double deviation = lesser(first[-1].level.deviation, last->level.deviation);
    double least = lesser((elsewhere > 0 ? 2 : 1) * DEVIATIONS * deviation, LARGE_STEP);
    Rise rise = {first->level.start,
                 last->level.start,
                 last < now ? last[1].level.start : (uint32_t)machine->series.count,
                 above(last->height, base),
                 .left = above(now->height, base),
                 .least_left = above(last->lowest, base)};
    if (!(rise.step > least && rise.least_left > 0))
        return (Rise){0};
    size_t last_run = machine_previous_run(machine, timeline->run_count);
    if (timeline->machine_count > 1 && last_run + 1 < timeline->run_count)
        rise.least_left = (float)least_left_since(
            timeline, (Departure){machine, machine_previous_run(machine, rise.run), last_run, base,
                                  rise.least_left});
    rise.size = fminf(rise.step, rise.least_left);
    rise.slack = (float)lesser(least, rise.step / 4);
    // Two machines are matched by a few runs, however many follow.
    bool spans_machines =
        machine_change_in(timeline->machines->changes, (RunRange){rise.run + 1, SIZE_MAX});
    return rise.least_left > rise.slack / sqrt(spans_machines ? 1 : now->run_count) ? rise
                                                                                    : (Rise){0};
}

void rises_find(MachineSeries *machine, const Timeline *timeline, Arena *arena) {
    const Plateau *plateaus = machine->plateaus;
    VEC(Rise) rises = {0};
    for (size_t first = 1, last = 1; first < machine->plateau_count; first = ++last) {
        while (last + 1 < machine->plateau_count && rise_goes_on(&plateaus[first], &plateaus[last]))
            last++;
        Rise rise = rise_of(machine, &plateaus[first], &plateaus[last], timeline);
        if (rise.step > 0)
            vec_push(&rises, rise);
    }
    machine->rises = arena_copy(arena, rises.items, rises.count, sizeof *rises.items);
    machine->rise_count = rises.count;
    vec_release(&rises);
}
