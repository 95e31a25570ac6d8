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

// How much the row lost, and has not regained, between two runs of another machine while this one
// was away before `run`. That slowdown is open or accepted there.
static double lost_elsewhere(const Timeline *timeline, const MachineSeries *own, size_t run) {
    size_t left = machine_previous_run(own, run);
    double most = 0;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *other = &timeline->by_machine[i];
        size_t first = other->plateau_count ? machine_next_run(other, left + 1) : SIZE_MAX;
        double lost = first < run ? machine_plateau_at(other, run - 1)->lowest -
                                        machine_plateau_at(other, first)->height
                                  : 0;
        most = isfinite(lost) ? greater(most, lost) : most;
    }
    return most;
}

// What to add to another machine's heights for this one's, after its last run. Both are taken at
// the other's run just before that or just after, and this one's height is its highest since. NAN
// or infinite if they cannot be compared.
static double offset_of(const MachineSeries *other, const MachineSeries *own, size_t last) {
    size_t runs[] = {machine_previous_run(other, last + 1), machine_next_run(other, last + 1)};
    double offset = INFINITY;
    for (size_t i = 0; i < 2 && other->plateau_count; i++)
        if (runs[i] != SIZE_MAX)
            offset = fmin(offset, machine_plateau_at(own, runs[i])->highest -
                                      machine_plateau_at(other, runs[i])->height);
    return offset;
}

typedef struct {
    double now, lowest;
} Outlook;

// A machine that no longer runs cannot show that a slowdown was mended, so the others' gains count
// for it. Its height now follows the judged machine's.
static Outlook outlook_of(const Timeline *timeline, const MachineSeries *own) {
    size_t last = machine_previous_run(own, timeline->run_count);
    Outlook outlook = {machine_plateau_at(own, last)->height, INFINITY};
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *other = &timeline->by_machine[i];
        double offset = other == own ? NAN : offset_of(other, own, last);
        if (!isfinite(offset))
            continue;
        size_t next = machine_next_run(other, last + 1);
        if (next < other->series.count)
            outlook.lowest =
                lesser(outlook.lowest, offset + machine_plateau_at(other, next)->lowest);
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
        if (rise.least_left > 0 && rise.step > least)
            vec_push(&rises, rise);
    }
    machine->rises = arena_copy(arena, rises.items, rises.count, sizeof *rises.items);
    machine->rise_count = rises.count;
    vec_release(&rises);
}
