#include "core/accept/match.h"

#include "core/base/text.h"
#include "core/judge/measure.h"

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
