#include "core/judge/check.h"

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
