#include "core/compare/rule.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/compare/interval.h"

static const Rule *const rules[RULE_COUNT] = {&rule_robust, &rule_gap, &rule_noise};

const Rule *rule_at(int index) {
    return rules[index];
}

const Rule *rule_find(const char *name, Error *error) {
    for (int i = 0; i < RULE_COUNT; i++)
        if (text_equal(name, rules[i]->name))
            return rules[i];
    error_set(error, "unknown rule '%s'; use robust, gap or noise", name);
    return NULL;
}

Estimate estimate_alone(const Row *row, const Rule *rule, Side side) {
    Row mirrored = *row;
    mirrored.metrics[other_side(side)] = row->metrics[side];
    mirrored.evidence.sides[other_side(side)] = row->evidence.sides[side];
    Estimate sides[SIDE_COUNT];
    rule->estimate(&mirrored, sides);
    return sides[side];
}

// A side with nothing opposite still shows its figures.
static void estimate_sides(const Row *row, const Rule *rule, Estimate sides[SIDE_COUNT]) {
    if (!row->metrics[REF] == !row->metrics[CMP] || row->group->is_literal) {
        rule->estimate(row, sides);
        return;
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = estimate_alone(row, rule, side);
}

static Reason center_problem(const Estimate sides[SIDE_COUNT]) {
    double ref = sides[REF].interval.center, cmp = sides[CMP].interval.center;
    if (!sides[REF].has_center || !sides[CMP].has_center)
        return REASON_CENTER_MISSING;
    if (!isfinite(ref) || !isfinite(cmp))
        return REASON_CENTER_NONFINITE;
    return ref <= 0 || cmp <= 0 ? REASON_CENTER_NONPOSITIVE : REASON_NONE;
}

static Decision decide(const Row *row, const Rule *rule, const Thresholds *thresholds,
                       Checks *checks) {
    const State *ref = row->states[REF], *cmp = row->states[CMP];
    if (!ref || !cmp)
        return (Decision){ref ? STATUS_REMOVED : STATUS_ADDED, REASON_NONE};
    bool is_routine = ref->skip_reason && cmp->skip_reason && !row->group->is_literal;
    if (ref->skip_reason || cmp->skip_reason)
        return (Decision){is_routine ? STATUS_SKIP : STATUS_UNKNOWN, REASON_STATE_SKIPPED};
    if (!ref->has_summaries || !cmp->has_summaries)
        return (Decision){STATUS_UNKNOWN, REASON_SUMMARIES_MISSING};
    Reason problem = center_problem(row->verdict.sides);
    return problem ? (Decision){STATUS_UNKNOWN, problem} : rule->decide(row, thresholds, checks);
}

Checks row_judge(Row *row, const Rule *rule, const Thresholds *thresholds) {
    if (metric_is_lone(row->metrics[REF]) || metric_is_lone(row->metrics[CMP]))
        rule = &rule_single;
    Verdict *verdict = &row->verdict;
    estimate_sides(row, rule, verdict->sides);
    double ref = verdict->sides[REF].interval.center, cmp = verdict->sides[CMP].interval.center;
    verdict->diff = is_good(ref) && is_good(cmp) ? (cmp - ref) / ref : NAN;
    Checks checks = {0};
    Decision decision = decide(row, rule, thresholds, &checks);
    verdict->status = decision.status;
    verdict->reason = decision.reason;
    if (decision.reason == REASON_STATE_SKIPPED)
        verdict->diff = NAN;
    return checks;
}
