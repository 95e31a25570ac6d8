#include "core/judge/check.h"

static const CheckInfo infos[CHECK_COUNT] = {
#define X(name, ...) {__VA_ARGS__},
    CHECKS(X)
#undef X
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
