// A lone number has no spread, so under every rule only a wide change counts.
#include "core/judge/interval.h"
#include "core/judge/rule.h"

#include <math.h>

// Opposite a lone number, a side with a spread still shows its own figures.
static void estimate(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sides[side] = estimate_alone(row, &rule_robust, side);
        if (metric_is_lone(row->metrics[side]))
            sides[side] = (Estimate){
                {NAN, metric_stat(row->metrics[side], STAT_VALUE), NAN}, NAN, .has_center = true};
    }
}

static Decision decide(const Row *row, const Thresholds *thresholds, Checks *checks) {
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
                          .estimate = estimate,
                          .decide = decide};
