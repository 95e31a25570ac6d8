// The checks that a decision is made of. A check compares a measured value with a limit. A rule
// decides from its checks and the explorer shows the same ones, so the two cannot disagree.
#pragma once

#include "core/config/thresholds.h"
#include "core/judge/verdict.h"

typedef enum {
    CHECK_GAP,
    CHECK_CYCLE_GAP,
    CHECK_GAP_WITHOUT_CLOCK,
    CHECK_CENTERS,
    CHECK_OVERLAP,
    CHECK_NOISE,
    CHECK_TIME_SAMPLES,
    CHECK_TIME_SUPPORT,
    CHECK_CYCLE_SAMPLES,
    CHECK_CYCLE_SUPPORT,
    CHECK_CYCLE_CENTERS,
    CHECK_CYCLE_OVERLAP,
    CHECK_WITHIN_NOISE,
    CHECK_LONE_CHANGE,
    CHECK_EXACT_CHANGE,
    CHECK_TOLERATED_CHANGE,
    CHECK_RUNS_GAP,
    CHECK_BEYOND_NOISE,
    CHECK_RUNS_REACH,
    CHECK_TOLERATED_REACH,
    CHECK_COUNT,
} CheckId;

typedef struct {
    bool applies, passed;
    double value, limit; // the value is NAN, and fails, if it could not be measured
} Check;

// All zeros is none applied. A NULL one is for a caller that wants only the verdict.
typedef struct {
    Check all[CHECK_COUNT];
} Checks;

typedef struct {
    const char *name;
    bool for_change; // it is evidence for FAST or SLOW; the others are evidence for SAME
    bool is_ceiling; // passes at or under the limit; the others pass at or over it
    Limit limit;     // LIMIT_COUNT if the data or the tolerance sets it
} CheckInfo;

const CheckInfo *check_info(CheckId id);

// Each records the check and returns whether it passed.
bool check(Checks *checks, CheckId id, double value, const Thresholds *thresholds);
bool check_against(Checks *checks, CheckId id, double value, double limit);

// The reason that the gap rule's checks imply, since that rule gives none. REASON_NONE if there is
// no gap.
Reason checks_gap_reason(const Checks *checks);
