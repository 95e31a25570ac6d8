#include "core/judge/exact_changes.h"

#include "core/base/text.h"
#include "core/judge/derivation.h"
#include "core/judge/measure.h"
#include "core/judge/rule.h"
#include "core/judge/timeline.h"

// Most of a state's metrics are noisy numbers, and are ruled out here without a lookup.
static bool may_be_exact(const Metric *metric) {
    const MetricInfo *info = metric->info;
    double value = exact_value(metric);
    return info->unit != UNIT_SECONDS && !info->timing && !info->preference && !isnan(value) &&
           (!metric_is_lone(metric) || value == floor(value)) &&
           !text_ends_with(info->name, "/sample_size"); // which is how it was measured
}

static bool is_worse(const MetricInfo *info, double ref, double cmp) {
    return info->direction == MORE_IS_BETTER ? cmp < ref : cmp > ref;
}

// In a history the metric may have changed before, in runs that are no change points of the time.
// So its baseline is just the two newest runs that have the state.
static const Timeline *recent_baseline(const Row *row, Arena *arena) {
    enum { RUNS = 2 };
    size_t end = group_end_run(row->group, REF);
    bool *is_baseline = arena_zeroed(arena, end, sizeof *is_baseline);
    for (size_t run = end, found = 0; found < RUNS && run-- > 0; found += is_baseline[run])
        is_baseline[run] = row->series->states[run] && row->series->states[run]->metric_count;
    return arena_copy(arena, &(Timeline){.is_baseline = is_baseline}, 1, sizeof(Timeline));
}

void row_find_exact_changes(Row *row, Arena *arena) {
    if (row_lacks_data(row, NULL) || row_is_kernel(row))
        return;
    const State *cmp = row->states[CMP];
    for (size_t i = cmp->metric_count; i-- > 0;) {
        const Metric *metric = &cmp->metrics[i];
        if (!may_be_exact(metric))
            continue;
        ExactChange change = {
            metric->info,
            {exact_value(state_metric(row->states[REF], metric->info->name)), exact_value(metric)},
            row->worsened};
        if (!is_worse(metric->info, change.values[REF], change.values[CMP]) ||
            derivation_in_row(row, metric->info->name))
            continue;
        Row by_metric = {.group = row->group,
                         .states = {row->states[REF], cmp},
                         .series = row->series,
                         .timeline = row->timeline ? recent_baseline(row, arena) : NULL};
        row_measure(&by_metric, metric->info->name, arena);
        if (row_is_exact(&by_metric))
            row->worsened = arena_copy(arena, &change, 1, sizeof change);
    }
}

double exact_change_size(const ExactChange *change) {
    return fabs(symmetric_diff(change->values[CMP], change->values[REF]));
}
