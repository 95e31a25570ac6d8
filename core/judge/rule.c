#include "core/judge/rule.h"

#include "core/base/text.h"
#include "core/judge/evidence.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"

const Rule rule_interval = {.name = "interval", .character = "the others are NVBench's"};

static const Rule *const rules[RULE_COUNT] = {&rule_interval, &rule_robust, &rule_gap, &rule_noise};

const Rule *rule_at(int index) {
    return rules[index];
}

const Rule *rule_find(const char *name, Error *error) {
    for (int i = 0; i < RULE_COUNT; i++)
        if (text_is_keyword(name, rules[i]->name))
            return rules[i];
    error_set(error, "unknown rule '%s'; use interval, robust, gap or noise", name);
    return NULL;
}

// The figures that a side would have if it were compared with itself.
static Estimate estimate_alone(const Row *row, const Rule *rule, Side side) {
    Row mirrored = *row;
    mirrored.metrics[other_side(side)] = row->metrics[side];
    mirrored.evidence.sides[other_side(side)] = row->evidence.sides[side];
    Estimate sides[SIDE_COUNT];
    rule->estimate(&mirrored, sides);
    return sides[side];
}

// A side still shows its figures if the other side has no measurement.
static void estimate_sides(const Row *row, const Rule *rule, Estimate sides[SIDE_COUNT]) {
    if (!row->metrics[REF] == !row->metrics[CMP] || row->group->conventions.needs_both_sides) {
        rule->estimate(row, sides);
        return;
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = estimate_alone(row, rule, side);
}

// Zero is a value like any other for an exact number.
static Decision decide(const Row *row, const Rule *rule, const Thresholds *thresholds,
                       Checks *checks) {
    Decision lacking;
    if (row_lacks_data(row, false, &lacking))
        return lacking;
    Reason problem = rule == &rule_exact ? REASON_NONE : centers_problem(row->verdict.sides);
    return problem ? (Decision){STATUS_UNKNOWN, problem} : rule->decide(row, thresholds, checks);
}

// The rule that is applied to the row when one of NVBench's is asked for.
static const Rule *rule_for(const Row *row, const Rule *asked) {
    if (row_is_exact(row))
        return &rule_exact;
    if (runs_decide(row))
        return &rule_runs;
    return metric_is_lone(row->metrics[REF]) || metric_is_lone(row->metrics[CMP]) ? &rule_single
                                                                                  : asked;
}

// A side that has a spread still shows it, but from samples only under a rule that uses them.
static Estimate estimate_single(const Row *row, const Rule *asked, Side side) {
    if (metric_is_lone(row->metrics[side]))
        return (Estimate){
            {NAN, metric_stat(row->metrics[side], STAT_VALUE), NAN}, NAN, .has_center = true};
    if (asked->uses_samples)
        return estimate_alone(row, &rule_robust, side);
    Row summarised = *row;
    summarised.evidence = evidence_none();
    return estimate_alone(&summarised, &rule_robust, side);
}

// Returns the rule that is applied.
static const Rule *estimate_as(const Row *row, const Rule *asked, Estimate sides[SIDE_COUNT]) {
    const Rule *rule = rule_for(row, asked);
    if (rule == &rule_single)
        for (Side side = 0; side < SIDE_COUNT; side++)
            sides[side] = estimate_single(row, asked, side);
    else
        estimate_sides(row, rule, sides);
    return rule;
}

static void set_diff(Verdict *verdict) {
    double ref = verdict->sides[REF].interval.center, cmp = verdict->sides[CMP].interval.center;
    verdict->diff = is_good(ref) && is_good(cmp) ? (cmp - ref) / ref : NAN;
    verdict->log_ratio = isnan(verdict->diff) ? NAN : log(cmp) - log(ref);
}

// The rules work on what was measured, and call a rise in that SLOW.
static void present(Row *row, Decision decision) {
    Verdict *verdict = &row->verdict;
    verdict->status = decision.status;
    verdict->reason = decision.reason;
    if (row_is_derived(row)) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            verdict->sides[side].interval = row_as_shown(row, verdict->sides[side].interval);
        set_diff(verdict);
    }
    if (status_is_change(verdict->status) && row_measured_sign(row) < 0)
        verdict->status = status_opposite(verdict->status);
    if (verdict->reason == REASON_STATE_SKIPPED)
        verdict->diff = verdict->log_ratio = NAN;
}

static void show_decision(Row *row) {
    const Judgement *judgement = &row->judgement;
    row->verdict.status = judgement->status;
    row->verdict.reason = judgement->reason;
    row->verdict.diff = judgement->change.center;
    row->verdict.log_ratio =
        isnan(judgement->change.center) ? NAN : judgement->worsening * row_shown_sign(row);
}

// The centres are the judgement's. Around them the sides show the robust rule's spreads. A result
// that is shown alone has no change to estimate, and keeps its medians.
static void estimate_judged(const Row *row, Estimate sides[SIDE_COUNT]) {
    estimate_as(row, &rule_robust, sides);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval *shown = &sides[side].interval;
        double center = row->judgement.centers[side];
        *shown = row_as_shown(row, *shown);
        if (isnan(center) || row->states[REF] == row->states[CMP])
            continue;
        *shown = (Interval){lesser(center, shown->low), center, greater(center, shown->high)};
        sides[side].has_center = true;
    }
}

Estimate row_estimate(const Row *row, Side side) {
    Estimate sides[SIDE_COUNT];
    estimate_judged(row, sides);
    return sides[side];
}

void row_apply_rule(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks) {
    if (checks)
        *checks = (Checks){0};
    if (rule == &rule_interval) {
        row->verdict.rule = rule;
        estimate_judged(row, row->verdict.sides);
        show_decision(row);
        if (checks)
            row_judged_by(row, &row->group->tolerance, checks);
        return;
    }
    row->verdict.rule = estimate_as(row, rule, row->verdict.sides);
    set_diff(&row->verdict);
    present(row, decide(row, row->verdict.rule, thresholds, checks));
}

// A threshold changes neither a row's figures nor its lack of data, so only the decision is made
// again. A rate starts afresh, because `present` has replaced the times that the rules work on.
void row_apply_rule_again(Row *row, const Rule *asked, const Thresholds *thresholds) {
    const Rule *rule = row->verdict.rule;
    if (rule == &rule_interval)
        show_decision(row);
    else if (row_is_derived(row))
        row_apply_rule(row, asked, thresholds, NULL);
    else if (row->verdict.status < STATUS_UNKNOWN)
        present(row, rule->decide(row, thresholds, NULL));
}
