// The rules that replace the chosen one where a row has no spread of samples to be judged by.
#include "core/judge/rule.h"
#include "core/judge/verdict.h"

#include <math.h>

double exact_value(const Metric *metric) {
    if (metric_is_lone(metric))
        return metric_stat(metric, STAT_VALUE);
    if (!metric_has(metric, STAT_MIN) && metric_stat(metric, STAT_STDEV) == 0)
        return metric_stat(metric, STAT_MEAN); // Google Benchmark's aggregates have no extremes
    double min = metric_stat(metric, STAT_MIN);
    return min == metric_stat(metric, STAT_MAX) ? min : NAN;
}

// For a metric that is not known to be a count: whether a side's one value is more than a single
// measurement. A whole number is if its name says that it counts, or if either side has zero.
static bool is_shown_exact(const Row *row, Side side, double value) {
    const MetricInfo *judged = row->metrics[side]->info;
    if (judged->unit == UNIT_SECONDS || row_is_kernel(row))
        return false;
    bool is_whole = value == floor(value);
    bool has_zero = value == 0 || exact_value(row->metrics[other_side(side)]) == 0;
    // A main metric may be a rounded time or rate, which can repeat by chance, and whose zero is a
    // failed measurement. So a --value column is exact only if its name is not that of either.
    if (judged->preference)
        return judged->columns && is_whole &&
               (judged->is_tally || (has_zero && judged->basis == BASIS_NOTHING));
    bool is_repeated = !metric_is_lone(row->metrics[side]) || row->runs[side].count > 1;
    return is_repeated || (is_whole && (row->info->is_tally || has_zero));
}

bool row_is_exact(const Row *row) {
    const MetricInfo *info = row_metric(row);
    bool is_count = info->unit == UNIT_COUNT || info->unit == UNIT_BYTES;
    bool is_exact = info->unit != UNIT_SECONDS;
    for (Side side = 0; side < SIDE_COUNT && is_exact; side++) {
        double value = exact_value(row->metrics[side]);
        is_exact = value >= 0 && isfinite(value) && (is_count || is_shown_exact(row, side, value));
        for (size_t i = 0; i < row->runs[side].count; i++)
            is_exact &= exact_value(row->runs[side].items[i].metric) == value;
    }
    return is_exact;
}

static void estimate_exact(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] =
            (Estimate){{NAN, exact_value(row->metrics[side]), NAN}, 0, .has_center = true};
}

// A count or a size has no noise, so any change beyond the least gap is real.
static Decision decide_exact(const Row *row, const Thresholds *thresholds, Checks *checks) {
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
    .name = "exact", .limits = 1U << LIMIT_GAP, .estimate = estimate_exact, .decide = decide_exact};

// A lone number has no spread, so under every rule only a wide change counts.

// If the other side has a spread, it still shows its own figures.
static void estimate_single(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sides[side] = estimate_alone(row, &rule_robust, side);
        if (metric_is_lone(row->metrics[side]))
            sides[side] = (Estimate){
                {NAN, metric_stat(row->metrics[side], STAT_VALUE), NAN}, NAN, .has_center = true};
    }
}

static Decision decide_single(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Estimate *sides = row->verdict.sides;
    double change = symmetric_diff(sides[CMP].interval.center, sides[REF].interval.center);
    bool is_wide = check(checks, CHECK_LONE_CHANGE, fabs(change), thresholds);
    return (Decision){!is_wide     ? STATUS_AMBG
                      : change > 0 ? STATUS_SLOW
                                   : STATUS_FAST,
                      REASON_SINGLE_MEASUREMENT};
}

const Rule rule_single = {.name = "single",
                          .limits = 1U << LIMIT_GAP_WITHOUT_CLOCK,
                          .estimate = estimate_single,
                          .decide = decide_single};
