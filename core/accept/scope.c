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

static Label date_suffix(const Source *run) {
    return label_printf("@%.0f", run->date);
}

// The first run of that name, with or without its date; SIZE_MAX for none, or for NULL.
static size_t run_called(const char *name, const Inputs *history) {
    for (size_t i = 0; name && i < history->sources.count; i++) {
        const Source *run = &history->sources.items[i];
        const char *rest = text_starts_with(name, run->name) ? name + strlen(run->name) : NULL;
        if (rest && (!*rest || text_equal(rest, date_suffix(run).text)))
            return i;
    }
    return SIZE_MAX;
}

char *entry_name_of_run(const Inputs *history, size_t index) {
    const Source *run = &history->sources.items[index];
    bool is_first = run_called(run->name, history) == index;
    return string_printf("%s%s", run->name, is_first ? "" : date_suffix(run).text);
}

// If its `run` has been deleted, the history starts on the way from `from` to `to`.
void entry_find_runs(EntryMatch *match, const Inputs *history) {
    const Acceptance *entry = match->entry;
    size_t last = entry->run ? run_called(entry->last_run, history) : SIZE_MAX;
    match->run = run_called(entry->run, history);
    match->staircase = (RunRange){0};
    if (last == SIZE_MAX || !last)
        return;
    if (match->run && match->run <= last) {
        match->staircase = (RunRange){match->run, last + 1};
        return;
    }
    Levels start = entry_levels(match, (RunRange){1, 2});
    if (!((start.before - entry->from) * (entry->to - entry->from) < 0) ||
        distance(start.before, entry->from) < reach_of(entry, start) / 4)
        match->staircase = (RunRange){1, last + 1};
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
static bool is_near_runs(const EntryMatch *match, const Row *row, size_t first, size_t last) {
    size_t run = match->run;
    if (run < first)
        return run + SLACK >= first &&
               !comes_back_after(timeline_machine_in(row->timeline, run), run);
    return !match->entry->run || run <= last + SLACK;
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
            bool is_reverted =
                after->height - after->lowest > size / 2 &&
                !machine_change_in(machine->upgrades, (RunRange){step.end, since + 1});
            if (step.first <= since && size > 0 && !is_reverted &&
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

bool entry_run_is_in_latest(const EntryMatch *match, const Row *row) {
    const Timeline *timeline = row->timeline;
    return !timeline || is_near_runs(match, row, timeline->baseline_end, timeline->run_count);
}

// Levels shift as a history grows, so an entry that names a rise's runs needs only a loose match
// with `to`. That keeps it from another history with the same names.
static bool ends_near(const EntryMatch *match, RunRange steps) {
    const Acceptance *entry = match->entry;
    double after = entry_levels(match, steps).after;
    return isinf(entry->up_to) ? !(log(after / entry->to) > REACH_FROM_ZERO)
                               : !(distance(after, entry->to) > log1p(entry->up_to));
}

// Unless the entry's run is in the rise or its plateau, both levels must fit, and a much smaller
// step from the same level is another one.
bool entry_fits_slowdown(const EntryMatch *match, const Slowdown *slowdown) {
    const Rise *rise = slowdown->rise;
    const Acceptance *entry = match->entry;
    const Timeline *timeline = slowdown->row->timeline;
    RunRange steps = {rise->run, rise->last_run + 1}, staircase = match->staircase;
    if (staircase.end)
        return steps.first < staircase.end && steps.end + SLACK > staircase.first &&
               steps.end <= staircase.end + SLACK && ends_near(match, staircase);
    size_t end = rise->end > rise->last_run + SLACK ? rise->end - SLACK : steps.end;
    if (match->run == rise->run || (run_range_has((RunRange){rise->run, end}, match->run) &&
                                    timeline_machine_in(timeline, match->run) == slowdown->machine))
        return ends_near(match, steps);
    size_t since = machine_previous_run(slowdown->machine, rise->run);
    if (!is_near_runs(match, slowdown->row, since + 1, rise->last_run))
        return false;
    Levels levels = entry_levels(match, steps);
    return starts_at(entry, levels) && ends_by(entry, levels) &&
           (isnan(entry->to) ||
            distance(levels.after, entry->to) < distance(levels.after, entry->from)) &&
           !is_for_earlier_step(match, timeline, since, levels);
}

// An entry whose change has yet to come is not spent. Nor is one for a run that the history still
// has, since a change point can go and come back.
bool entry_is_spent(const EntryMatch *match, Levels levels) {
    const Acceptance *entry = match->entry;
    if (entry->run)
        return match->run == SIZE_MAX && !match->staircase.end;
    bool are_retired = acceptance_is_removal(entry);
    for (size_t i = 0; i < match->rows.count && are_retired; i++)
        are_retired =
            !match->rows.items[i]->states[CMP] && !match->rows.items[i]->judgement.failure;
    return are_retired ||
           (!starts_at(entry, levels) && distance(levels.before, entry->from) >
                                             log1p(match->rows.items[0]->judgement.tolerance));
}
