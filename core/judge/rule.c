#include "core/judge/rule.h"

#include "core/base/text.h"

static const CheckInfo infos[CHECK_COUNT] = {
    [CHECK_GAP] = {"gap in time", true, false, LIMIT_GAP},
    [CHECK_CYCLE_GAP] = {"gap in cycles", true, false, LIMIT_GAP},
    [CHECK_GAP_WITHOUT_CLOCK] = {"gap, no clock", true, false, LIMIT_GAP_WITHOUT_CLOCK},
    [CHECK_CENTERS] = {"centre shift", false, true, LIMIT_CENTERS},
    [CHECK_OVERLAP] = {"overlap", false, false, LIMIT_OVERLAP},
    [CHECK_NOISE] = {"noise", false, true, LIMIT_NOISE},
    [CHECK_TIME_SAMPLES] = {"time samples", false, false, LIMIT_SAMPLE_COVERAGE},
    [CHECK_TIME_SUPPORT] = {"time values", false, false, LIMIT_SUPPORT_COVERAGE},
    [CHECK_CYCLE_SAMPLES] = {"cycle samples", false, false, LIMIT_SAMPLE_COVERAGE},
    [CHECK_CYCLE_SUPPORT] = {"cycle values", false, false, LIMIT_SUPPORT_COVERAGE},
    [CHECK_CYCLE_CENTERS] = {"cycle shift", false, true, LIMIT_CENTERS},
    [CHECK_CYCLE_OVERLAP] = {"cycle overlap", false, false, LIMIT_OVERLAP},
    [CHECK_WITHIN_NOISE] = {"|%Diff|", false, true, LIMIT_COUNT},
    [CHECK_LONE_CHANGE] = {"change", true, false, LIMIT_GAP_WITHOUT_CLOCK},
    [CHECK_EXACT_CHANGE] = {"change", true, false, LIMIT_GAP},
    [CHECK_RUNS_GAP] = {"min change", true, false, LIMIT_GAP},
    [CHECK_TOLERATED_CHANGE] = {"change", true, false, LIMIT_COUNT},
    [CHECK_BEYOND_NOISE] = {"beyond noise", true, false, LIMIT_COUNT},
    [CHECK_TOLERATED_REACH] = {"max change", false, true, LIMIT_COUNT},
    [CHECK_RUNS_REACH] = {"max change", false, true, LIMIT_NOISE},
};

const CheckInfo *check_info(CheckId id) {
    return &infos[id];
}

bool check_against(Checks *checks, CheckId id, double value, double limit) {
    bool passed = infos[id].is_ceiling ? value <= limit : value >= limit;
    if (infos[id].for_change)
        passed &= value > 0; // intervals that touch have no gap, even at a limit of 0
    if (checks)
        checks->all[id] = (Check){true, passed, value, limit};
    return passed;
}

bool check(Checks *checks, CheckId id, double value, const Thresholds *thresholds) {
    return check_against(checks, id, value, threshold(thresholds, infos[id].limit));
}

Reason checks_gap_reason(const Checks *checks) {
    const Check *gap = &checks->all[CHECK_GAP], *cycles = &checks->all[CHECK_CYCLE_GAP];
    if (!gap->passed)
        return isnan(gap->value) ? REASON_INTERVAL_MISSING : REASON_NONE;
    if (cycles->passed)
        return REASON_GAP_BY_SUMMARY_CYCLES;
    return isnan(cycles->value) ? REASON_CLOCK_MISSING : REASON_SUMMARY_GAP_UNCONFIRMED;
}

static const Rule *const rules[RULE_COUNT] = {&rule_robust, &rule_gap, &rule_noise, &rule_interval};

const Rule *rule_at(int index) {
    return rules[index];
}

const Rule *rule_find(const char *name, Error *error) {
    for (int i = 0; i < RULE_COUNT; i++)
        if (text_is_keyword(name, rules[i]->name))
            return rules[i];
    error_set(error, "unknown rule '%s'; use robust, interval, gap or noise", name);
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

// A side still shows its figures if the other side has no measurement.
static void estimate_sides(const Row *row, const Rule *rule, Estimate sides[SIDE_COUNT]) {
    if (!row->metrics[REF] == !row->metrics[CMP] || row->group->conventions.needs_both_sides) {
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

bool row_lacks_data(const Row *row, Decision *decision) {
    const State *ref = row->states[REF], *cmp = row->states[CMP];
    Decision found = {STATUS_UNKNOWN, REASON_SUMMARIES_MISSING};
    if (!ref || !cmp) {
        found = (Decision){ref ? STATUS_REMOVED : STATUS_ADDED, REASON_NONE};
    } else if (ref->skip_reason || cmp->skip_reason) {
        bool is_routine =
            ref->skip_reason && cmp->skip_reason && !row->group->conventions.judges_skipped;
        found = (Decision){is_routine ? STATUS_SKIP : STATUS_UNKNOWN, REASON_STATE_SKIPPED};
    } else if (ref->has_summaries && cmp->has_summaries) {
        return false;
    }
    if (decision)
        *decision = found;
    return true;
}

// Zero is a value like any other for an exact number.
static Decision decide(const Row *row, const Rule *rule, const Thresholds *thresholds,
                       Checks *checks) {
    Decision lacking;
    if (row_lacks_data(row, &lacking))
        return lacking;
    bool is_exact = rule == &rule_exact || (rule == &rule_interval && row_is_exact(row));
    Reason problem = is_exact ? REASON_NONE : center_problem(row->verdict.sides);
    return problem ? (Decision){STATUS_UNKNOWN, problem} : rule->decide(row, thresholds, checks);
}

const Rule *row_rule(const Row *row, const Rule *asked) {
    if (asked == &rule_interval)
        return asked;
    if (row_is_exact(row))
        return &rule_exact;
    if (runs_decide(row))
        return &rule_runs;
    return metric_is_lone(row->metrics[REF]) || metric_is_lone(row->metrics[CMP]) ? &rule_single
                                                                                  : asked;
}

static void set_diff(Verdict *verdict) {
    double ref = verdict->sides[REF].interval.center, cmp = verdict->sides[CMP].interval.center;
    verdict->diff = is_good(ref) && is_good(cmp) ? (cmp - ref) / ref : NAN;
    verdict->log_ratio = isnan(verdict->diff) ? NAN : log(cmp) - log(ref);
}

// Turns a derived metric's times back into it. The rules call a rise in what they judge SLOW, so
// the status is turned round where such a rise is an improvement.
static void present(Row *row) {
    Verdict *verdict = &row->verdict;
    if (row_is_derived(row)) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            verdict->sides[side].interval = row_as_shown(row, verdict->sides[side].interval);
        set_diff(verdict);
    }
    bool is_turned = (row_status_of_rise(row) == STATUS_FAST) != (row->amount != 0);
    if (is_turned && status_is_change(verdict->status))
        verdict->status = verdict->status == STATUS_SLOW ? STATUS_FAST : STATUS_SLOW;
    if (verdict->reason == REASON_STATE_SKIPPED)
        verdict->diff = verdict->log_ratio = NAN;
}

static void conclude(Row *row, Decision decision) {
    row->verdict.status = decision.status;
    row->verdict.reason = decision.reason;
    present(row);
}

void row_judge(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks) {
    rule = row->verdict.rule = row_rule(row, rule);
    estimate_sides(row, rule, row->verdict.sides);
    set_diff(&row->verdict);
    if (checks)
        *checks = (Checks){0};
    conclude(row, decide(row, rule, thresholds, checks));
}

// A threshold changes neither a row's figures nor its lack of data, so only the decision is made
// again. A rate is judged afresh, because `present` has replaced the times that it is judged by.
void row_judge_again(Row *row, const Thresholds *thresholds) {
    const Rule *rule = row->verdict.rule;
    if (row_is_derived(row))
        row_judge(row, rule, thresholds, NULL);
    else if (row->verdict.status < STATUS_UNKNOWN)
        conclude(row, rule->decide(row, thresholds, NULL));
}
