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
    for (size_t i = 0; i < group->row_count; i++)
        for (const Row *row = &group->rows[i]; row && passes[i]; row = row->next_metric)
            if (matches_metric(entry, row))
                vec_push(&match->rows, (Row *)row);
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

static Levels levels_of(const Row *row, const Rise *rise) {
    if (!rise)
        return (Levels){row->judgement.centers[REF], row->judgement.centers[CMP]};
    return (Levels){exp(timeline_level_at(row->timeline, rise->run - 1)),
                    exp(timeline_level_at(row->timeline, rise->last_run))};
}

// The mean of the levels above zero, or else 0; NAN if there is no level at all.
static double geometric_mean(double log_sum, size_t above_zero, size_t count) {
    if (!above_zero)
        return count ? 0 : NAN;
    return exp(log_sum / (double)above_zero);
}

Levels entry_levels(const EntryMatch *match, const Rise *rise) {
    double sums[2] = {0};
    size_t above_zero[2] = {0}, count = 0;
    for (size_t i = 0; i < match->rows.count; i++) {
        const Row *row = match->rows.items[i];
        Levels own = levels_of(row, rise);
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

// The level before the change must be nearer to `from` than to the level that the accepted change
// brings. Without `to`, that change is taken to be as large as the one in hand.
static bool applies_at(const Acceptance *entry, Levels levels) {
    if (isnan(entry->from))
        return true;
    double change =
        isnan(entry->to) ? distance(levels.after, levels.before) : distance(entry->to, entry->from);
    return distance(levels.before, entry->from) < lesser(change, 2 * M_LN2) / 2;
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

static bool is_under_ceiling(const Acceptance *entry, double change) {
    return expm1(change) <= entry->up_to * (1 + 1e-12);
}

static bool covers(const Acceptance *entry, const Row *row) {
    if (acceptance_is_removal(entry))
        return row_was_removed(row);
    return row_may_be_slower(row) && is_under_ceiling(entry, row_worst_change(row));
}

// Each of these two returns whether the entry covers any, even if an earlier one does too.
static bool accept_rows(Covering *cover, const EntryMatch *match) {
    bool is_used = false;
    for (size_t i = 0; i < match->rows.count; i++) {
        Row *row = match->rows.items[i];
        if (!covers(match->entry, row))
            continue;
        is_used = cover->has_accepted_rows = true;
        row->judgement.accepted = row->judgement.accepted ? row->judgement.accepted : match->entry;
    }
    return is_used;
}

// Most of an entry's rows rose in the same runs, so the levels there are worked out once.
static bool accept_slowdowns(Covering *cover, const EntryMatch *match) {
    Map applies = {0};
    bool is_used = false;
    for (size_t i = 0; i < match->rows.count; i++) {
        Slowdowns own = cover_slowdowns(cover, match->rows.items[i]);
        for (Slowdown *each = (Slowdown *)own.items; each < vec_end(&own); each++) {
            if (!is_under_ceiling(match->entry, each->rise->size))
                continue;
            size_t known = applies.count;
            Label key = label_printf("%u %u", each->rise->run, each->rise->last_run);
            bool *at_run = map_object(&applies, key.text, sizeof *at_run);
            if (applies.count > known)
                *at_run = applies_at(match->entry, entry_levels(match, each->rise));
            is_used |= *at_run;
            each->accepted = *at_run && !each->accepted ? match->entry : each->accepted;
        }
    }
    map_release(&applies);
    return is_used;
}

// An entry whose change has yet to come is not spent.
static bool is_spent(const EntryMatch *match, Levels levels) {
    const Acceptance *entry = match->entry;
    bool are_retired = acceptance_is_removal(entry);
    for (size_t i = 0; i < match->rows.count && are_retired; i++)
        are_retired =
            !match->rows.items[i]->states[CMP] && !match->rows.items[i]->judgement.failure;
    return are_retired ||
           (!applies_at(entry, levels) && distance(levels.before, entry->from) >
                                              log1p(match->rows.items[0]->judgement.tolerance));
}

static EntryState apply_entry(Covering *cover, const EntryMatch *match) {
    if (acceptance_has_expired(match->entry))
        return ENTRY_EXPIRED;
    if (!match->rows.count)
        return ENTRY_UNMATCHED;
    Levels levels = entry_levels(match, NULL);
    bool is_used = applies_at(match->entry, levels) && accept_rows(cover, match);
    is_used |= cover->slowdowns.count && accept_slowdowns(cover, match);
    return !is_used && is_spent(match, levels) ? ENTRY_SPENT : ENTRY_IN_FORCE;
}

// Lasting slowdowns.

// The latest run is in no level yet, but a change that mends a slowdown must be able to pass. A
// faster machine mends nothing.
static bool is_lasting(const Row *row, const Rise *rise) {
    const Judgement *latest = &row->judgement;
    double least = log1p(latest->tolerance);
    MachineChanges machines = row->timeline->machine_changes;
    bool has_new_machine =
        machines.count && vec_last(&machines)->run >= row->timeline->baseline_end;
    if (latest->status == STATUS_FAST && !has_new_machine) {
        double level = timeline_level_at(row->timeline, row->timeline->run_count);
        double left = rise->left + (log(latest->centers[CMP]) - level) * row_shown_sign(row);
        if (isnan(left) || left < least) // the first, if it is back at zero
            return false;
    }
    return rise->least_left > 0 && rise->least_left >= least;
}

static int by_row(const void *a, const void *b) {
    const Slowdown *left = a, *right = b;
    if (left->row != right->row)
        return (uintptr_t)left->row < (uintptr_t)right->row ? -1 : 1;
    return (left->rise > right->rise) - (left->rise < right->rise);
}

static void find_slowdowns(Covering *cover, const Group *group) {
    for (size_t i = 0; i < group->row_count && group->rows->timeline; i++) {
        for (const Row *row = &group->rows[i]; row; row = row->next_metric) {
            const Timeline *timeline = row->timeline;
            for (size_t k = 0; k < timeline->rise_count && !timeline->is_retired; k++)
                if (is_lasting(row, &timeline->rises[k]))
                    vec_push(&cover->slowdowns, (Slowdown){row, .rise = &timeline->rises[k]});
        }
    }
}

Slowdowns cover_slowdowns(const Covering *cover, const Row *row) {
    const Slowdown *all = cover->slowdowns.items;
    size_t first = 0, count = 0;
    for (size_t end = cover->slowdowns.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if ((uintptr_t)all[middle].row < (uintptr_t)row)
            first = middle + 1;
        else
            end = middle;
    }
    while (first + count < cover->slowdowns.count && all[first + count].row == row)
        count++;
    return (Slowdowns){count ? all + first : NULL, count};
}

void cover_update(Covering *cover, const Acceptances *all, const Group *const *groups,
                  size_t count) {
    for (size_t i = cover->entries.count; all && i < all->list.count; i++)
        vec_push(&cover->entries, entry_match(all->list.items[i], groups, count));
    cover->has_accepted_rows = false;
    cover->slowdowns.count = 0;
    for (size_t i = 0; i < count; i++)
        find_slowdowns(cover, groups[i]);
    vec_sort(&cover->slowdowns, by_row);
    for (EntryMatch *match = cover->entries.items; match < vec_end(&cover->entries); match++)
        for (size_t i = 0; i < match->rows.count; i++)
            match->rows.items[i]->judgement.accepted = NULL;
    for (EntryMatch *match = cover->entries.items; match < vec_end(&cover->entries); match++)
        match->state = apply_entry(cover, match);
}

void cover_release(Covering *cover) {
    for (size_t i = 0; i < cover->entries.count; i++)
        vec_release(&cover->entries.items[i].rows);
    vec_release(&cover->entries);
    vec_release(&cover->slowdowns);
}
