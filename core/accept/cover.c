#include "core/accept/cover.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/judge/judgement.h"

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
        return row_was_removed(row) || (row_may_come_and_go(row) && !row->states[CMP]);
    return row_may_be_slower(row) &&
           (!row->is_cut_short || (!row->is_total && row->judgement.status == STATUS_SLOW)) &&
           is_under_ceiling(entry, row_worst_change(row));
}

static void accept_rows(const EntryMatch *match) {
    for (size_t i = 0; i < match->rows.count; i++) {
        Row *row = match->rows.items[i];
        if (!row->judgement.accepted && covers(match->entry, row) &&
            entry_run_is_in_latest(match, row))
            row->judgement.accepted = match->entry;
    }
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
    double change =
        row_worst_change(row) + (moved > 0 ? slowdown_size_since(slowdown, latest) - moved : 0);
    if (!row->judgement.accepted && (moved > 0 || slowdown_is_in_latest(slowdown)) &&
        row_may_be_slower(row) && is_under_ceiling(entry, change))
        row->judgement.accepted = entry;
}

// Returns whether the entry is for any of them, even if they have outgrown it. Most of its rows
// rose in the same runs, so the levels there are worked out once.
static bool accept_slowdowns(Covering *cover, const EntryMatch *match) {
    Map by_runs = {0};
    bool is_used = false;
    for (size_t i = 0; i < match->rows.count; i++) {
        Slowdowns own = cover_slowdowns(cover, match->rows.items[i]);
        for (Slowdown *each = (Slowdown *)own.items; each < vec_end(&own); each++) {
            const Rise *rise = each->rise;
            size_t known = by_runs.count;
            Label key = label_printf("%u %u %u", rise->run, rise->last_run, rise->end);
            bool *applies = map_object(&by_runs, key.text, sizeof *applies);
            if (by_runs.count > known)
                *applies = entry_fits_slowdown(match, each);
            is_used |= *applies;
            size_t first = match->staircase.end ? match->staircase.first : rise->run;
            if (*applies && !each->accepted &&
                is_under_ceiling(match->entry, slowdown_size_since(each, first)))
                accept_slowdown(each, match->entry, match->rows.items[i]);
        }
    }
    map_release(&by_runs);
    return is_used;
}

static EntryState apply_entry(Covering *cover, EntryMatch *match, const Inputs *history) {
    const Acceptance *entry = match->entry;
    if (acceptance_has_expired(entry))
        return ENTRY_EXPIRED;
    if (entry->run && !history)
        return ENTRY_IN_FORCE;
    if (!match->rows.count)
        return match->has_states ? ENTRY_IN_FORCE : ENTRY_UNMATCHED;
    entry_find_runs(match, history);
    Levels levels = entry_levels(match, (RunRange){0});
    if (entry_fits_latest(match, levels))
        accept_rows(match);
    bool is_used = cover->slowdowns.count && accept_slowdowns(cover, match);
    return !is_used && entry_is_spent(match, levels) ? ENTRY_SPENT : ENTRY_IN_FORCE;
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
        for (size_t i = 0; i < machine->rise_count; i++) {
            Slowdown slowdown = {row, machine, .rise = &machine->rises[i]};
            if (slowdown_lasts(&slowdown))
                vec_push(&cover->slowdowns, slowdown);
        }
    }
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
