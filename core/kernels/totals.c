#include "core/kernels/totals.h"

#include "core/base/text.h"

static void add_total(Builder *builder, const char *name, Unit unit, double value) {
    if (isnan(value))
        return;
    MetricDraft *metric = builder_metric(builder, name);
    metric->info->unit = unit;
    builder_set_stat(builder, metric, STAT_VALUE, value);
}

void kernel_add_totals(Builder *builder, double launches, double seconds) {
    add_total(builder, TOTAL_METRIC, UNIT_SECONDS, seconds);
    add_total(builder, LAUNCHES_METRIC, UNIT_COUNT, launches);
}

bool metric_is_kernel_total(const char *name) {
    return text_equal(name, TOTAL_METRIC) || text_equal(name, LAUNCHES_METRIC);
}

double kernel_total_time(const State *state) {
    return metric_stat(state_metric(state, TOTAL_METRIC), STAT_VALUE);
}

double kernel_launch_count(const State *state) {
    return metric_stat(state_metric(state, LAUNCHES_METRIC), STAT_VALUE);
}
