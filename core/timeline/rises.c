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
           (last->run_count == 1 && last[1].height > last->height &&
            last->height > last[-1].height);
}

// How much the row lost on another machine while this one was away before `run`, and has not
// regained there. That slowdown is open or accepted on that machine.
static double lost_elsewhere(const Timeline *timeline, const MachineSeries *own, size_t run) {
    double most = 0;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *other = &timeline->by_machine[i];
        double lost = machine_moved_meanwhile(other, own, run, run);
        const Plateau *then = lost > 0 ? machine_plateau_at(other, run - 1) : NULL;
        most = then ? greater(lost - (then->height - then->lowest), most) : most;
    }
    return most;
}

// What to add to another machine's heights for this one's after its last run. They are matched at
// the other's run before that or after it, and this one's height is its highest since. A new
// machine's first run is often a spike. Not finite if they cannot be matched.
static double offset_of(const MachineSeries *other, const MachineSeries *own, size_t last) {
    size_t before = machine_previous_run(other, last + 1),
           after = machine_next_run(other, last + 1);
    double offset = INFINITY;
    if (before < other->series.count)
        offset = machine_plateau_at(own, before)->highest - machine_height_in(other, before);
    if (after < other->series.count) {
        double height = machine_height_in(other, after);
        if (before == SIZE_MAX)
            height = lesser(height, machine_plateau_at(other, after)->height);
        offset = fmin(offset, machine_plateau_at(own, after)->highest - height);
    }
    return offset;
}

// Of the plateaus that a machine's runs have been down to, from `first` on.
static double lowest_from(const MachineSeries *machine, size_t first) {
    double lowest = INFINITY;
    for (size_t run = machine_next_run(machine, first); run < machine->series.count;
         run = machine_next_run(machine, run + 1))
        lowest = lesser(lowest, greater(machine_height_in(machine, run),
                                        machine_plateau_at(machine, run)->height));
    return lowest;
}

typedef struct {
    double now, lowest;
} Outlook;

// A machine that no longer runs cannot show that a slowdown was mended, so the others' gains count
// for it, and so does its own last run. Its height now follows the judged machine's.
static Outlook outlook_of(const Timeline *timeline, const MachineSeries *own) {
    size_t last = machine_previous_run(own, timeline->run_count);
    Outlook outlook = {machine_plateau_at(own, last)->height,
                       last + 1 < timeline->run_count && own != timeline->judged
                           ? machine_height_in(own, last)
                           : INFINITY};
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *other = &timeline->by_machine[i];
        double offset = other == own ? NAN : offset_of(other, own, last);
        if (!isfinite(offset))
            continue;
        outlook.lowest = lesser(outlook.lowest, offset + lowest_from(other, last + 1));
        if (other == timeline->judged)
            outlook.now = offset + machine_plateau_at(other, timeline->run_count)->height;
    }
    return outlook;
}

// A small step that is lost in the scatter of single runs shows only dozens of runs later, and its
// place and size then shift from night to night. No gate can rest on that.
void rises_find(MachineSeries *machine, const Timeline *timeline, Arena *arena) {
    static const double DEVIATIONS = 3;
    const Plateau *plateaus = machine->plateaus;
    size_t count = machine->plateau_count;
    if (count < 2)
        return;
    Outlook outlook = outlook_of(timeline, machine);
    VEC(Rise) rises = {0};
    for (size_t first = 1, last = 1; first < count; first = ++last) {
        while (last + 1 < count && rise_goes_on(&plateaus[first], &plateaus[last]))
            last++;
        double elsewhere = lost_elsewhere(timeline, machine, plateaus[first].level.start);
        double base = plateaus[first - 1].height + elsewhere;
        Rise rise = {plateaus[first].level.start,
                     plateaus[last].level.start,
                     last + 1 < count ? plateaus[last + 1].level.start
                                      : (uint32_t)machine->series.count,
                     above(plateaus[last].height, base),
                     .left = above(outlook.now, base),
                     .least_left = above(lesser(plateaus[last].lowest, outlook.lowest), base)};
        rise.size = fminf(rise.step, rise.least_left);
        double deviation =
            lesser(plateaus[first - 1].level.deviation, plateaus[last].level.deviation);
        // What is left of a step that another machine had too has the noise of both.
        double least = lesser((elsewhere > 0 ? 2 : 1) * DEVIATIONS * deviation, LARGE_STEP);
        if (machine_change_in(timeline->machines->changes, (RunRange){rise.run + 1, SIZE_MAX}))
            rise.slack = (float)lesser(least, rise.step / 4);
        if (rise.least_left > 0 && rise.step > least)
            vec_push(&rises, rise);
    }
    machine->rises = arena_copy(arena, rises.items, rises.count, sizeof *rises.items);
    machine->rise_count = rises.count;
    vec_release(&rises);
}
