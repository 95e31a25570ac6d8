#include "core/accept/cover.h"

#include "core/base/text.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"

// Which rows an entry matches.

static bool matches_device(const Acceptance *entry, const Group *group) {
    const Device *device = group->devices[group->devices[CMP] ? CMP : REF];
    int64_t id;
    if (!entry->device)
        return true;
    return device &&
           (parse_integer(entry->device, &id) ? device->id == id
                                              : strcasestr(device->name, entry->device) != NULL);
}

// An entry for the time must not excuse a rise in memory, but a rate that is judged by the time is
// the same slowdown. A state that is removed is so by every metric.
static bool matches_metric(const Acceptance *entry, const Row *row) {
    if (acceptance_is_removal(entry))
        return row->group->role == METRIC_SHOWN;
    if (entry->metric)
        return text_equal(entry->metric, row->group->metric) ||
               (row->info && metric_is_called(row->info, entry->metric));
    return row_has_main_metric(row);
}

static void add_matching_rows(EntryMatch *match, const Group *group) {
    const Acceptance *entry = match->entry;
    bool *passes = memset(mem_to_fill(group->row_count, sizeof *passes), true, group->row_count);
    for (size_t i = 0; i < entry->axes.count; i++)
        group_apply_filter(group, &entry->axes.items[i], passes);
    Arena scratch = {0};
    for (size_t i = 0; i < group->row_count; i++) {
        if (passes[i] && !match->has_states)
            match->has_states =
                !entry->metric || row_find_metric(&group->rows[i], entry->metric, &scratch);
        for (const Row *row = &group->rows[i]; row && passes[i]; row = row->next_metric)
            if (matches_metric(entry, row))
                vec_push(&match->rows, (Row *)row);
    }
    arena_release(&scratch);
    free(passes);
}

// A pattern that is too costly to match does not count, so it cannot excuse anything.
EntryMatch entry_match(const Acceptance *entry, const Group *const *groups, size_t count) {
    EntryMatch match = {.entry = entry};
    for (size_t i = 0; i < count; i++)
        if (matches_device(entry, groups[i]) &&
            name_filter_match(entry->benchmark, groups[i]->file, groups[i]->name) == NAME_SHOWN)
            add_matching_rows(&match, groups[i]);
    return match;
}

// Whether it still applies.

static Levels levels_of(const Row *row, RunRange steps) {
    if (!steps.end)
        return (Levels){row->judgement.centers[REF], row->judgement.centers[CMP]};
    const MachineSeries *machine = timeline_machine_in(row->timeline, steps.first);
    return (Levels){exp(machine_level_at(machine, steps.first - 1)),
                    exp(machine_level_at(machine, steps.end - 1))};
}

// The mean of the levels above zero, or else 0; NAN if there is no level at all.
static double geometric_mean(double log_sum, size_t above_zero, size_t count) {
    if (!above_zero)
        return count ? 0 : NAN;
    return exp(log_sum / (double)above_zero);
}

Levels entry_levels(const EntryMatch *match, RunRange steps) {
    double sums[2] = {0};
    size_t above_zero[2] = {0}, count = 0;
    for (size_t i = 0; i < match->rows.count; i++) {
        const Row *row = match->rows.items[i];
        Levels own = levels_of(row, steps);
        if (isnan(own.before + own.after))
            continue;
        count++;
        for (size_t k = 0; k < 2; k++) {
            double level = k ? own.after : own.before;
            if (!match->entry->metric)
                level = row_as_judged(row, (Interval){level, level, level}).center;
            sums[k] += is_good(level) ? log(level) : 0;
            above_zero[k] += is_good(level);
        }
    }
    return (Levels){geometric_mean(sums[0], above_zero[0], count),
                    geometric_mean(sums[1], above_zero[1], count)};
}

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

// What it covers.

double row_worst_change(const Row *row) {
    const Judgement *judgement = &row->judgement;
    return judgement->doubt
               ? fmax(judgement->worsening, fmaxf(row->outliers.run, row->outliers.mean))
               : judgement->worsening;
}

bool row_was_removed(const Row *row) {
    const Group *group = row->group;
    bool is_removed = row->judgement.failure == FAILURE_VANISHED && !group->lost_rounds;
    for (size_t run = group_first_run(group, CMP); is_removed && run < group_end_run(group, CMP);
         run++)
        is_removed = !group->matches->runs[run]->error;
    return is_removed;
}

const Acceptance *row_first_acceptance(const Row *row) {
    for (; row; row = row->next_metric)
        if (row->judgement.accepted && row->group->role != METRIC_WATCHED)
            return row->judgement.accepted;
    return NULL;
}

const Acceptance *row_acceptance(const Row *row) {
    return row->judgement.failure || row_may_be_slower(row) ? row->judgement.accepted
                                                            : row_first_acceptance(row);
}

static bool is_under_ceiling(const Acceptance *entry, double change) {
    return expm1(change) <= entry->up_to * (1 + 1e-12);
}

static bool covers(const Acceptance *entry, const Row *row) {
    if (acceptance_is_removal(entry))
        return row_was_removed(row);
    return row_may_be_slower(row) && is_under_ceiling(entry, row_worst_change(row));
}

static bool is_for_latest(const EntryMatch *match, Levels levels) {
    const Timeline *timeline = match->rows.items[0]->timeline;
    size_t since = timeline && timeline->judged
                       ? machine_previous_run(timeline->judged, timeline->baseline_end)
                       : SIZE_MAX;
    return starts_at(match->entry, levels) && ends_by(match->entry, levels) &&
           (since == SIZE_MAX || !is_for_earlier_step(match, timeline, since, levels));
}

// An entry for a history's run covers the latest only while that run is not in the baseline yet.
static void accept_rows(const EntryMatch *match, const Inputs *history) {
    for (size_t i = 0; i < match->rows.count; i++) {
        Row *row = match->rows.items[i];
        const Timeline *timeline = row->timeline;
        if (!row->judgement.accepted && covers(match->entry, row) &&
            (!timeline ||
             is_near_runs(match->entry, history, row, timeline->baseline_end, timeline->run_count)))
            row->judgement.accepted = match->entry;
    }
}

// It allows longer plateaus than --accept does, in case they have grown.
static size_t climb_start(const Slowdown *slowdown) {
    return machine_climb_at(slowdown->machine, slowdown->rise->run, 2 * LONGEST_IN_CLIMB).first;
}

// Whether the rise is a part of the climb that an entry with a run is for. It is between `from` and
// `to` to within half its size, and the entry's rows were still on their way shortly before it.
static bool is_part_of_climb(const EntryMatch *match, const Rise *rise, Levels levels,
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
// whose run is in the same climb needs the rise to be between its levels. For any other entry both
// levels must fit, and a much smaller step from the same level is another one.
static bool is_for_rise(const EntryMatch *match, const Slowdown *slowdown, const Inputs *history) {
    const Rise *rise = slowdown->rise;
    const Acceptance *entry = match->entry;
    const Timeline *timeline = slowdown->row->timeline;
    size_t end = rise->end > rise->last_run + SLACK ? rise->end - SLACK : rise->last_run + 1;
    size_t named = named_run(entry, history, (RunRange){rise->run, end});
    bool is_named =
        named != SIZE_MAX &&
        (named == rise->run || timeline_machine_in(timeline, named) == slowdown->machine);
    size_t since =
        machine_previous_run(slowdown->machine, entry->run ? climb_start(slowdown) : rise->run);
    if (!is_named && !is_near_runs(entry, history, slowdown->row, since + 1, rise->last_run))
        return false;
    Levels levels = entry_levels(match, (RunRange){rise->run, rise->last_run + 1});
    if (is_named)
        return !(distance(levels.after, entry->to) > log1p(entry->up_to));
    if (!ends_by(entry, levels) || is_for_earlier_step(match, timeline, since, levels))
        return false;
    named = named_run(entry, history, (RunRange){1, rise->last_run + SLACK + 1});
    if (named != SIZE_MAX && is_part_of_climb(match, rise, levels, named))
        return true;
    return starts_at(entry, levels) &&
           (isnan(entry->to) ||
            distance(levels.after, entry->to) < distance(levels.after, entry->from));
}

// What a ceiling must cover: the rise, and the climb to it since the entry's run.
static double change_since_run(const Acceptance *entry, const Slowdown *slowdown,
                               const Inputs *history) {
    const Rise *rise = slowdown->rise;
    size_t first = climb_start(slowdown);
    size_t named =
        named_run(entry, history, (RunRange){first > SLACK ? first - SLACK : 1, rise->run});
    double climbed = named == SIZE_MAX
                         ? 0
                         : machine_plateau_at(slowdown->machine, rise->run - 1)->height -
                               machine_plateau_at(slowdown->machine, named - 1)->height;
    return rise->size + (climbed > 0 ? climbed : 0);
}

// The latest run may be judged against the old level when most of the entry's rows have moved on,
// or when its machine was away.
static void accept_slowdown(Slowdown *slowdown, const Acceptance *entry, Row *row) {
    slowdown->accepted = entry;
    size_t latest = row->timeline->run_count - 1;
    const MachineSeries *judged = row->timeline->judged;
    double moved = slowdown->rise->run > machine_previous_run(judged, latest)
                       ? machine_moved_meanwhile(slowdown->machine, judged, latest, latest)
                       : 0;
    double change = row_worst_change(row) + (moved > 0 ? slowdown->rise->step - moved : 0);
    if (!row->judgement.accepted && (moved > 0 || slowdown_is_in_latest(slowdown)) &&
        row_may_be_slower(row) && is_under_ceiling(entry, change))
        row->judgement.accepted = entry;
}

// Returns whether the entry is for any of them, even if they have outgrown it. Most of its rows
// rose in the same runs, so the levels there are worked out once.
static bool accept_slowdowns(Covering *cover, const EntryMatch *match, const Inputs *history) {
    Map by_runs = {0};
    bool is_used = false;
    for (size_t i = 0; i < match->rows.count; i++) {
        Slowdowns own = cover_slowdowns(cover, match->rows.items[i]);
        for (Slowdown *each = (Slowdown *)own.items; each < vec_end(&own); each++) {
            const Rise *rise = each->rise;
            size_t known = by_runs.count;
            Label key = label_printf("%zu %u %u %u", climb_start(each), rise->run, rise->last_run,
                                     rise->end);
            bool *applies = map_object(&by_runs, key.text, sizeof *applies);
            if (by_runs.count > known)
                *applies = is_for_rise(match, each, history);
            is_used |= *applies;
            if (*applies && !each->accepted &&
                is_under_ceiling(match->entry, change_since_run(match->entry, each, history)))
                accept_slowdown(each, match->entry, match->rows.items[i]);
        }
    }
    map_release(&by_runs);
    return is_used;
}

// An entry whose change has yet to come is not spent. Nor is one for a run that the history still
// has, since a change point can go and come back.
static bool is_spent(const EntryMatch *match, Levels levels, const Inputs *history) {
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

static EntryState apply_entry(Covering *cover, const EntryMatch *match, const Inputs *history) {
    const Acceptance *entry = match->entry;
    if (acceptance_has_expired(entry))
        return ENTRY_EXPIRED;
    if (entry->run && !history)
        return ENTRY_IN_FORCE;
    if (!match->rows.count)
        return match->has_states ? ENTRY_IN_FORCE : ENTRY_UNMATCHED;
    Levels levels = entry_levels(match, (RunRange){0});
    if (is_for_latest(match, levels))
        accept_rows(match, history);
    bool is_used = cover->slowdowns.count && accept_slowdowns(cover, match, history);
    return !is_used && is_spent(match, levels, history) ? ENTRY_SPENT : ENTRY_IN_FORCE;
}

// Lasting slowdowns.

// The latest run is in no level yet, but a change that mends a slowdown must be able to pass. A
// faster machine mends nothing, and an upgrade only if it brings the old level back.
static bool is_lasting(const Row *row, const MachineSeries *machine, const Rise *rise) {
    static const double DEVIATIONS = 6;
    const Judgement *latest = &row->judgement;
    double least = log1p(latest->tolerance);
    size_t run = row->timeline->run_count - 1;
    double value = log(latest->centers[CMP]), near = greater(least, rise->slack);
    double move = (value - machine_level_at(machine, run)) * row_shown_sign(row);
    bool is_better =
        latest->status == STATUS_FAST || -move > DEVIATIONS * machine->series.deviation;
    // The sum is NAN if the row is back at zero.
    bool is_back =
        machine_change_in(machine->upgrades, (RunRange){row->timeline->baseline_end, SIZE_MAX})
            ? fabs(value - machine_level_at(machine, rise->run - 1)) < near
            : !(rise->left + move >= near);
    if (is_better && is_back && machine == row->timeline->judged &&
        !isnan(machine_value(machine, run)))
        return false;
    return rise->least_left >= least;
}

static int by_row(const void *a, const void *b) {
    const Slowdown *left = a, *right = b;
    if (left->row != right->row)
        return (uintptr_t)left->row < (uintptr_t)right->row ? -1 : 1;
    return ((uintptr_t)left->rise > (uintptr_t)right->rise) -
           ((uintptr_t)left->rise < (uintptr_t)right->rise);
}

static void find_slowdowns(Covering *cover, const Row *row) {
    const Timeline *timeline = row->timeline;
    for (size_t m = 0; m < timeline->machine_count && !timeline->is_retired; m++) {
        const MachineSeries *machine = &timeline->by_machine[m];
        for (size_t i = 0; i < machine->rise_count; i++)
            if (is_lasting(row, machine, &machine->rises[i]))
                vec_push(&cover->slowdowns, (Slowdown){row, machine, .rise = &machine->rises[i]});
    }
}

bool slowdown_is_in_latest(const Slowdown *slowdown) {
    const Timeline *timeline = slowdown->row->timeline;
    const Rise *rise = slowdown->rise;
    double before = exp(machine_level_at(slowdown->machine, rise->run - 1));
    return slowdown->machine == timeline->judged && rise->end == timeline->series.count &&
           !(fabs(log(slowdown->row->judgement.centers[REF] / before)) > rise->step / 4);
}

Slowdowns cover_slowdowns(const Covering *cover, const Row *row) {
    const Slowdown *all = cover->slowdowns.items;
    size_t first = vec_lower_bound(&cover->slowdowns, &(Slowdown){.row = row}, by_row), count = 0;
    while (first + count < cover->slowdowns.count && all[first + count].row == row)
        count++;
    return (Slowdowns){count ? all + first : NULL, count};
}

void cover_update(Covering *cover, const Acceptances *all, const Inputs *history,
                  const Group *const *groups, size_t count) {
    for (size_t i = cover->entries.count; all && i < all->list.count; i++)
        vec_push(&cover->entries, entry_match(all->list.items[i], groups, count));
    cover->slowdowns.count = 0;
    for (size_t g = 0; g < count; g++)
        for (size_t i = 0; i < groups[g]->row_count && groups[g]->rows->timeline; i++)
            for (const Row *row = &groups[g]->rows[i]; row; row = row->next_metric)
                find_slowdowns(cover, row);
    vec_sort(&cover->slowdowns, by_row);
    for (EntryMatch *match = cover->entries.items; match < vec_end(&cover->entries); match++)
        for (size_t i = 0; i < match->rows.count; i++)
            match->rows.items[i]->judgement.accepted = NULL;
    for (EntryMatch *match = cover->entries.items; match < vec_end(&cover->entries); match++)
        match->state = apply_entry(cover, match, history);
}

void cover_release(Covering *cover) {
    for (size_t i = 0; i < cover->entries.count; i++)
        vec_release(&cover->entries.items[i].rows);
    vec_release(&cover->entries);
    vec_release(&cover->slowdowns);
}
