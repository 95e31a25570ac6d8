#include "core/accept/scope.h"

#include "core/base/text.h"

static double distance(double a, double b) {
    return a == b ? 0 : fabs(log(a / b));
}

// How far REF's level may be from `from`: half of the accepted change, and a factor of two at most.
// An entry without `to` does not give that change, so the measured one stands in for it. That is
// limited to two thirds of the ceiling, since the ceiling is for the worst row and not their mean.
static double reach_of(const Acceptance *entry, Levels levels) {
    double change = isnan(entry->to)
                        ? lesser(distance(levels.after, levels.before), log1p(entry->up_to) * 2 / 3)
                        : distance(entry->to, entry->from);
    return lesser(change / 2, M_LN2);
}

static bool starts_at(const Acceptance *entry, Levels levels) {
    return isnan(entry->from) || distance(levels.before, entry->from) < reach_of(entry, levels);
}

// A ceiling is for the worst row, so the others could get much worse under it. Their mean may pass
// `to` by no more than the margin of that ceiling, or the reach.
static bool ends_by(const Acceptance *entry, Levels levels) {
    if (isnan(entry->to) || (levels.after - entry->to) * (entry->to - entry->from) <= 0)
        return true;
    double margin =
        isinf(entry->up_to) ? 0 : log1p(entry->up_to) - distance(entry->to, entry->from);
    return distance(levels.after, entry->to) < fmax(reach_of(entry, levels), margin);
}

// The last of some runs that the entry names; else SIZE_MAX.
static size_t named_run(const Acceptance *entry, const Inputs *history, RunRange runs) {
    runs = run_range_overlap(runs, (RunRange){0, history->sources.count});
    for (size_t run = runs.end; entry->run && run-- > runs.first;)
        if (text_equal(history->sources.items[run].name, entry->run))
            return run;
    return SIZE_MAX;
}

// Later runs may move a change point by so many.
enum { SLACK = 3 };

// A step's first run can be a spike too, if it overshoots.
static bool comes_back_after(const MachineSeries *machine, size_t run) {
    float before = machine_value(machine, machine_previous_run(machine, run));
    float after = machine_value(machine, machine_next_run(machine, run + 1));
    return series_has_spike_at(&machine->series, run) &&
           fabsf(after - before) < fabsf(machine_value(machine, run) - before) / 4;
}

// True for an entry that names no run. A spike before those runs was another slowdown.
static bool is_near_runs(const Acceptance *entry, const Inputs *history, const Row *row,
                         size_t first, size_t last) {
    size_t run = named_run(entry, history, (RunRange){first < SLACK ? 0 : first - SLACK, first});
    if (run != SIZE_MAX)
        return !comes_back_after(timeline_machine_in(row->timeline, run), run);
    return !entry->run ||
           named_run(entry, history, (RunRange){first, last + SLACK + 1}) != SIZE_MAX;
}

static double misfit(const Acceptance *entry, Levels levels) {
    return distance(levels.before, entry->from) + fmax(distance(levels.after, entry->to), 0);
}

// Machines differ in speed, so the levels of an entry for one can fit a later step on another. The
// entry is then for the step that fits it better. `since` is the last run before the later step.
static bool is_for_earlier_step(const EntryMatch *match, const Timeline *timeline, size_t since,
                                Levels levels) {
    for (size_t m = 0; m < timeline->machine_count && timeline->machines->changes.count; m++) {
        const MachineSeries *machine = &timeline->by_machine[m];
        for (size_t i = 1; i < machine->plateau_count; i++) {
            const Plateau *after = &machine->plateaus[i];
            RunRange step = {after->level.start, after->level.start + 1};
            double size = after->height - after[-1].height;
            if (step.first <= since && size > 0 && after->height - after->lowest < size / 2 &&
                misfit(match->entry, entry_levels(match, step)) < misfit(match->entry, levels))
                return true;
        }
    }
    return false;
}

bool entry_fits_latest(const EntryMatch *match, Levels levels) {
    const Timeline *timeline = match->rows.items[0]->timeline;
    size_t since = timeline && timeline->judged
                       ? machine_previous_run(timeline->judged, timeline->baseline_end)
                       : SIZE_MAX;
    return starts_at(match->entry, levels) && ends_by(match->entry, levels) &&
           (since == SIZE_MAX || !is_for_earlier_step(match, timeline, since, levels));
}

bool entry_run_is_in_latest(const Acceptance *entry, const Inputs *history, const Row *row) {
    const Timeline *timeline = row->timeline;
    return !timeline ||
           is_near_runs(entry, history, row, timeline->baseline_end, timeline->run_count);
}

// It allows longer plateaus than --accept does, in case they have grown.
size_t slowdown_staircase_start(const Slowdown *slowdown) {
    return machine_staircase_at(slowdown->machine, slowdown->rise->run, 2 * LONGEST_IN_STAIRCASE)
        .first;
}

// Whether the rise is a part of the staircase that an entry with a run is for. It is between `from`
// and `to` to within half its size, and the entry's rows were still on their way shortly before it.
static bool is_part_of_staircase(const EntryMatch *match, const Rise *rise, Levels levels,
                                 size_t named) {
    static const double UNFINISHED = 0.95;
    const Acceptance *entry = match->entry;
    size_t run = rise->run > named + SLACK ? rise->run - SLACK - 1 : named;
    double whole = log(entry->to / entry->from), margin = rise->step / 2 / fabs(whole);
    double then = entry_levels(match, (RunRange){run, run + 1}).after;
    return log(then / entry->from) / whole < UNFINISHED &&
           log(levels.before / entry->from) / whole > -margin &&
           log(levels.after / entry->from) / whole < 1 + margin;
}

// Levels shift as a history grows. So an entry whose run is in the rise or its plateau needs only a
// loose match with `to`, which keeps it from another machine's history with the same names. One
// whose run is in the same staircase needs the rise to be between its levels. For any other entry
// both levels must fit, and a much smaller step from the same level is another one.
bool entry_fits_slowdown(const EntryMatch *match, const Slowdown *slowdown, const Inputs *history) {
    const Rise *rise = slowdown->rise;
    const Acceptance *entry = match->entry;
    const Timeline *timeline = slowdown->row->timeline;
    size_t end = rise->end > rise->last_run + SLACK ? rise->end - SLACK : rise->last_run + 1;
    size_t named = named_run(entry, history, (RunRange){rise->run, end});
    bool is_named =
        named != SIZE_MAX &&
        (named == rise->run || timeline_machine_in(timeline, named) == slowdown->machine);
    size_t since = machine_previous_run(
        slowdown->machine, entry->run ? slowdown_staircase_start(slowdown) : rise->run);
    if (!is_named && !is_near_runs(entry, history, slowdown->row, since + 1, rise->last_run))
        return false;
    Levels levels = entry_levels(match, (RunRange){rise->run, rise->last_run + 1});
    if (is_named)
        return !(distance(levels.after, entry->to) > log1p(entry->up_to));
    if (!ends_by(entry, levels) || is_for_earlier_step(match, timeline, since, levels))
        return false;
    named = named_run(entry, history, (RunRange){1, rise->last_run + SLACK + 1});
    if (named != SIZE_MAX && is_part_of_staircase(match, rise, levels, named))
        return true;
    return starts_at(entry, levels) &&
           (isnan(entry->to) ||
            distance(levels.after, entry->to) < distance(levels.after, entry->from));
}

double entry_change_to_cover(const Acceptance *entry, const Slowdown *slowdown,
                             const Inputs *history) {
    const Rise *rise = slowdown->rise;
    size_t first = slowdown_staircase_start(slowdown);
    size_t named =
        named_run(entry, history, (RunRange){first > SLACK ? first - SLACK : 1, rise->run});
    double earlier = named == SIZE_MAX
                         ? 0
                         : machine_plateau_at(slowdown->machine, rise->run - 1)->height -
                               machine_plateau_at(slowdown->machine, named - 1)->height;
    return rise->size + (earlier > 0 ? earlier : 0);
}

// An entry whose change has yet to come is not spent. Nor is one for a run that the history still
// has, since a change point can go and come back.
bool entry_is_spent(const EntryMatch *match, Levels levels, const Inputs *history) {
    const Acceptance *entry = match->entry;
    if (entry->run)
        return named_run(entry, history, (RunRange){0, SIZE_MAX}) == SIZE_MAX;
    bool are_retired = acceptance_is_removal(entry);
    for (size_t i = 0; i < match->rows.count && are_retired; i++)
        are_retired =
            !match->rows.items[i]->states[CMP] && !match->rows.items[i]->judgement.failure;
    return are_retired ||
           (!starts_at(entry, levels) && distance(levels.before, entry->from) >
                                             log1p(match->rows.items[0]->judgement.tolerance));
}
