#include "core/judge/exact_changes.h"

#include "core/base/text.h"
#include "core/judge/derivation.h"
#include "core/judge/measure.h"
#include "core/judge/rule.h"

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
        Row by_metric = {
            .group = row->group, .states = {row->states[REF], cmp}, .series = row->series};
        row_measure(&by_metric, metric->info->name, arena);
        if (row_is_exact(&by_metric))
            row->worsened = arena_copy(arena, &change, 1, sizeof change);
    }
}

double exact_change_size(const ExactChange *change) {
    return fabs(symmetric_diff(change->values[CMP], change->values[REF]));
}
