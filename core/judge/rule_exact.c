// A count or a size has no noise, so any change beyond the least gap is real. Zero is a value too.
#include "core/judge/interval.h"
#include "core/judge/rule.h"

#include <math.h>

static double exact_value(const Metric *metric) {
    if (metric_is_lone(metric))
        return metric_stat(metric, STAT_VALUE);
    double min = metric_stat(metric, STAT_MIN);
    return min == metric_stat(metric, STAT_MAX) ? min : NAN;
}

bool row_is_exact(const Row *row) {
    const MetricInfo *info = row_metric(row);
    bool is_exact = info && (info->unit == UNIT_COUNT || info->unit == UNIT_BYTES);
    for (Side side = 0; side < SIDE_COUNT && is_exact; side++) {
        double value = exact_value(row->metrics[side]);
        is_exact = value >= 0 && isfinite(value);
        for (size_t i = 0; row->runs && i < row->runs->sides[side].count; i++)
            is_exact &= exact_value(row->runs->sides[side].items[i].metric) == value;
    }
    return is_exact;
}

static void estimate(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] =
            (Estimate){{NAN, exact_value(row->metrics[side]), NAN}, 0, .has_center = true};
}

static Decision decide(const Row *row, const Thresholds *thresholds, Checks *checks) {
    double ref = row->verdict.sides[REF].interval.center,
           cmp = row->verdict.sides[CMP].interval.center;
    double change = ref == cmp ? 0 : fabs(symmetric_diff(cmp, ref));
    bool differ = check(checks, CHECK_EXACT_CHANGE, change, thresholds);
    return (Decision){!differ     ? STATUS_SAME
                      : cmp > ref ? STATUS_SLOW
                                  : STATUS_FAST,
                      REASON_EXACT_VALUE};
}

const Rule rule_exact = {
    .name = "exact", .limits = 1U << LIMIT_GAP, .estimate = estimate, .decide = decide};
