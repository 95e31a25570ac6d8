#include "core/judge/verdict.h"

static const struct {
    const char *word, *key; // for a table; for options and JSON
} statuses[STATUS_COUNT] = {
    {"SLOW", "slow"},    {"FAST", "fast"}, {"SAME", "same"},   {"AMBG", "ambg"},
    {"????", "unknown"}, {"SKIP", "skip"}, {"ADDED", "added"}, {"REMOVED", "removed"},
};

static const ReasonInfo reasons[REASON_COUNT] = {
#define X(name, ...) [REASON_##name] = {__VA_ARGS__},
    REASONS(X)
#undef X
};

const char *status_word(Status status) {
    return statuses[status].word;
}

const char *status_key(Status status) {
    return statuses[status].key;
}

Reason centers_problem(const Estimate sides[SIDE_COUNT]) {
    double ref = sides[REF].interval.center, cmp = sides[CMP].interval.center;
    if (!sides[REF].has_center || !sides[CMP].has_center)
        return REASON_CENTER_MISSING;
    if (!isfinite(ref) || !isfinite(cmp))
        return REASON_CENTER_NONFINITE;
    return ref <= 0 || cmp <= 0 ? REASON_CENTER_NONPOSITIVE : REASON_NONE;
}

const ReasonInfo *reason_info(Reason reason) {
    return &reasons[reason];
}

static const CheckInfo check_infos[CHECK_COUNT] = {
#define X(name, ...) {__VA_ARGS__},
    CHECKS(X)
#undef X
};

const CheckInfo *check_info(CheckId id) {
    return &check_infos[id];
}

bool check_against(Checks *checks, CheckId id, double value, double limit) {
    bool passed = check_infos[id].is_ceiling ? value <= limit : value >= limit;
    if (check_infos[id].for_change)
        passed &= value > 0; // intervals that touch have no gap, even at a limit of 0
    if (checks)
        checks->all[id] = (Check){true, passed, value, limit};
    return passed;
}

bool check(Checks *checks, CheckId id, double value, const Thresholds *thresholds) {
    return check_against(checks, id, value, threshold(thresholds, check_infos[id].limit));
}

Reason checks_gap_reason(const Checks *checks) {
    const Check *gap = &checks->all[CHECK_GAP], *cycles = &checks->all[CHECK_CYCLE_GAP];
    if (!gap->passed)
        return isnan(gap->value) ? REASON_INTERVAL_MISSING : REASON_NONE;
    if (cycles->passed)
        return REASON_GAP_BY_SUMMARY_CYCLES;
    return isnan(cycles->value) ? REASON_CLOCK_MISSING : REASON_SUMMARY_GAP_UNCONFIRMED;
}
