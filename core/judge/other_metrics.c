#include "core/judge/other_metrics.h"

#include "core/base/text.h"
#include "core/judge/derivation.h"
#include "core/judge/evidence.h"
#include "core/judge/measure.h"
#include "core/judge/timeline.h"

typedef VEC(Row *) Rows;

// In a history the metric may have changed before, in runs that are no change points of the time.
// So its baseline is just the two newest runs that have the state.
static const Timeline *recent_baseline(const Row *row, Arena *arena) {
    enum { RUNS = 2 };
    size_t end = group_end_run(row->group, REF);
    bool *is_baseline = arena_zeroed(arena, end, sizeof *is_baseline);
    for (size_t run = end, found = 0; found < RUNS && run-- > 0; found += is_baseline[run])
        is_baseline[run] = row->series->states[run] && row->series->states[run]->metric_count;
    Timeline timeline = {.is_baseline = is_baseline, .is_retired = row->timeline->is_retired};
    return arena_copy(arena, &timeline, 1, sizeof timeline);
}

static Group *copy_group(const Rows *shown, const char *metric, MetricRole role, Arena *arena) {
    Group *group = arena_copy(arena, shown->items[0]->group, 1, sizeof *group);
    group->metric = arena_string(arena, metric);
    group->role = role;
    group->derivation = NOT_DERIVED;
    group->rows = arena_alloc(arena, shown->count * sizeof(Row));
    group->row_count = shown->count;
    for (size_t i = 0; i < shown->count; i++) {
        Row *row = shown->items[i];
        group->rows[i] = (Row){
            .group = group,
            .states = {row->states[REF], row->states[CMP]},
            .id = row->id,
            .occurrence = row->occurrence,
            .evidence = evidence_none(),
            .series = row->series,
            .timeline = row->timeline && role != METRIC_NAMED ? recent_baseline(row, arena) : NULL,
        };
        while (row->next_metric)
            row = (Row *)row->next_metric;
        row->next_metric = &group->rows[i];
    }
    return group;
}

Group *group_for_named_metric(Group *shown, const char *metric, Arena *arena) {
    Rows rows = {0};
    bool is_new = false;
    for (Row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
        const MetricInfo *info = row_find_metric(row, metric, arena);
        const MetricInfo *own = row_find_metric(row, shown->metric, arena);
        is_new |= info && !(own && text_equal(info->name, own->name));
        vec_push(&rows, row);
    }
    Group *group = is_new ? copy_group(&rows, metric, METRIC_NAMED, arena) : NULL;
    vec_release(&rows);
    return group;
}

// A state has a dozen metrics, and a row for each would cost far more than the shown ones. This
// rules most of them out by their summaries.
static bool seems_worse(const Row *row, const Metric *ref) {
    static const double CLEARLY = 1.1;
    const MetricInfo *info = ref->info;
    if (info->preference || info->timing)
        return false;
    if (info->unit == UNIT_SECONDS && info->short_name) {
        double own = metric_mean_or_value(state_metric(row->states[CMP], info->name)) /
                     metric_mean_or_value(ref);
        return own >= CLEARLY &&
               own >= CLEARLY * metric_mean_or_value(state_main_metric(row->states[CMP])) /
                          metric_mean_or_value(state_main_metric(row->states[REF]));
    }
    double before = exact_value(ref);
    if (info->unit == UNIT_SECONDS || isnan(before) ||
        (metric_is_lone(ref) && before != floor(before)) ||
        text_ends_with(info->name, "/sample_size")) // which is how it was measured
        return false;
    double after = exact_value(state_metric(row->states[CMP], info->name));
    return (info->direction == MORE_IS_BETTER ? after < before : after > before) &&
           !derivation_in_row(row, info->name);
}

typedef struct {
    const char *name;
    MetricRole role;
    Rows rows;
} Candidate;

typedef VEC(Candidate) Candidates;

static void add_candidate(Candidates *all, const char *name, MetricRole role, Row *row) {
    size_t at = 0;
    while (at < all->count && !text_equal(all->items[at].name, name))
        at++;
    if (at == all->count)
        vec_push(all, (Candidate){name, role, {0}});
    Rows *rows = &all->items[at].rows;
    if (!rows->count || *vec_last(rows) != row)
        vec_push(rows, row);
}

static bool has_row_for(const Row *row, const MetricInfo *info) {
    while ((row = row->next_metric))
        if (metric_is_called(info, row->group->metric))
            return true;
    return false;
}

static void add_memory(Candidates *all, const State *state, Row *row) {
    for (size_t i = 0; state && i < state->metric_count; i++)
        if (state->metrics[i].info->is_memory)
            add_candidate(all, state->metrics[i].info->name, METRIC_MEMORY, row);
}

// Any of REF's runs may be the one that has the metric. A history goes by its newest.
static void add_memory_of_runs(Candidates *all, Row *row) {
    add_memory(all, row->states[REF], row);
    size_t end = row->timeline ? 0 : group_end_run(row->group, REF);
    for (size_t run = group_first_run(row->group, REF); run < end; run++)
        if (row->series->states[run] != row->states[REF])
            add_memory(all, row->series->states[run], row);
}

// A kernel has thousands of counters, of which many are named like memory.
void groups_for_unnamed_metrics(Group *shown, bool gates_memory, Arena *arena, Groups *others) {
    Candidates all = {0};
    for (Row *row = shown->rows; row < shown->rows + shown->row_count; row++) {
        const State *ref = row->states[REF];
        if (!ref || !row->states[CMP] || row_is_kernel(row))
            continue;
        if (gates_memory)
            add_memory_of_runs(&all, row);
        for (const Metric *metric = ref->metrics; metric < ref->metrics + ref->metric_count;
             metric++)
            if (!(gates_memory && metric->info->is_memory) && seems_worse(row, metric) &&
                !has_row_for(row, metric->info))
                add_candidate(&all, metric->info->name, METRIC_WATCHED, row);
    }
    for (Candidate *each = all.items; each < vec_end(&all); each++) {
        vec_push(others, copy_group(&each->rows, each->name, each->role, arena));
        vec_release(&each->rows);
    }
    vec_release(&all);
}
