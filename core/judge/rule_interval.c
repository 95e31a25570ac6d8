// The rules that decide by the noise model's interval for a row's change. `interval` compares it
// with the tolerance. `runs` replaces each of the other rules where there are repeated runs, and
// compares it with their thresholds.
#include "core/base/number.h"
#include "core/judge/rule.h"

#include <math.h>

// The change is signed as the metric is shown, and a rate is judged by its time.
static Status direction_of(const Row *row) {
    return (row->noise->estimate > 0) == (row->amount == 0) ? STATUS_SLOW : STATUS_FAST;
}

// The size, as a fraction of REF, of a change whose logarithm has this size and the row's sign.
static double as_fraction(const Row *row, double size) {
    return fabs(expm1(copysign(size, row->noise->estimate)));
}

static double size_without_clock(const Change *change) {
    return fabs(change->estimate - change->clock);
}

// Most rows fail this, and a caller that wants no checks is spared the arithmetic for showing it.
static bool is_beyond_noise(const Row *row, Checks *checks) {
    double size = size_without_clock(row->noise), margin = row->noise->margin;
    if (checks)
        check_against(checks, CHECK_BEYOND_NOISE, as_fraction(row, size), as_fraction(row, margin));
    return size > 0 && size >= margin;
}

static double reach_of(const Row *row) {
    return isnan(row->change.center) ? INFINITY : greater(row->change.high, -row->change.low);
}

// Whether it is the clock that keeps the row from being decided.
static bool clock_explains(const Row *row) {
    return row->noise->clock != 0 && fabs(row->noise->estimate) >= row->noise->margin;
}

// A change of exactly the tolerance reaches it, whichever way its logarithm was rounded.
static Decision decide_exact(const Row *row, Checks *checks) {
    double size = fabs(expm1(row->noise->estimate)) * (1 + 1e-12);
    bool differ = check_against(checks, CHECK_TOLERATED_CHANGE, size, row->tolerance);
    return (Decision){differ && isfinite(row->tolerance) ? direction_of(row) : STATUS_SAME,
                      REASON_EXACT_VALUE};
}

static Decision decide_interval(const Row *row, const Thresholds *thresholds, Checks *checks) {
    (void)thresholds;
    if (isnan(row->noise->estimate))
        return (Decision){STATUS_UNKNOWN, REASON_CENTER_MISSING};
    if (isinf(row->noise->freedom))
        return decide_exact(row, checks);
    bool differ = is_beyond_noise(row, checks), by_runs = runs_decide(row);
    if (differ || checks)
        differ &= check_against(checks, CHECK_TOLERATED_CHANGE,
                                as_fraction(row, size_without_clock(row->noise)), row->tolerance);
    bool agree = check_against(checks, CHECK_TOLERATED_REACH, reach_of(row), row->tolerance);
    if (differ)
        return (Decision){direction_of(row),
                          by_runs ? REASON_RUNS_DIFFER : REASON_BEYOND_TOLERANCE};
    if (agree)
        return (Decision){STATUS_SAME, by_runs ? REASON_RUNS_AGREE : REASON_WITHIN_TOLERANCE};
    return (Decision){STATUS_AMBG, by_runs               ? REASON_RUNS_INCONCLUSIVE
                                   : clock_explains(row) ? REASON_CLOCK_CHANGED
                                                         : REASON_INTERVAL_UNDECIDED};
}

// The sides show what they do under the robust rule. That needs a spread or a mean, and the model
// can do with a median alone.
static void estimate_interval(const Row *row, Estimate sides[SIDE_COUNT]) {
    row_rule(row, &rule_robust)->estimate(row, sides);
    if (isnan(row->noise->estimate) || isinf(row->noise->freedom) ||
        (is_good(sides[REF].interval.center) && is_good(sides[CMP].interval.center)))
        return;
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] =
            (Estimate){{NAN, row->runs[side].middle->center, NAN}, NAN, .has_center = true};
}

const Rule rule_interval = {
    .name = "interval",
    .character = "95% interval vs. tolerance",
    .uses_samples = true,
    .estimate = estimate_interval,
    .decide = decide_interval,
};

Status status_by_interval(const Row *row) {
    Decision decision;
    // The states are seldom in the cache, and a row that has a change lacks no data.
    if (isnan(row->noise->estimate) && row_lacks_data(row, &decision))
        return decision.status;
    Status status = decide_interval(row, NULL, NULL).status, rise = row_status_of_rise(row);
    if (!status_is_change(status))
        return status;
    return row->noise->estimate > 0 ? rise : rise == STATUS_SLOW ? STATUS_FAST : STATUS_SLOW;
}

static void estimate_runs(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = row->run_stats->sides[side];
}

// The least change is the nearer end of the interval, as the larger figure over the smaller.
static Decision decide_runs(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Change *change = row->noise;
    bool differ = is_beyond_noise(row, checks);
    differ &= check(checks, CHECK_RUNS_GAP,
                    expm1(change->estimate > 0 ? change->low : -change->high), thresholds);
    bool agree = check(checks, CHECK_RUNS_REACH, reach_of(row), thresholds);
    if (differ)
        return (Decision){direction_of(row), REASON_RUNS_DIFFER};
    return agree ? (Decision){STATUS_SAME, REASON_RUNS_AGREE}
                 : (Decision){STATUS_AMBG, REASON_RUNS_INCONCLUSIVE};
}

const Rule rule_runs = {.name = "runs",
                        .limits = 1U << LIMIT_GAP | 1U << LIMIT_NOISE,
                        .estimate = estimate_runs,
                        .decide = decide_runs};
