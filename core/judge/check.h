// The checks that a decision is made of. A check compares a measured value with a limit. A rule
// decides from its checks and the explorer shows the same ones, so the two cannot disagree.
#pragma once

#include "core/config/thresholds.h"
#include "core/judge/verdict.h"

// Each with the members of its CheckInfo.
#define CHECKS(X)                                                               \
    X(GAP, "gap in time", true, false, LIMIT_GAP)                               \
    X(CYCLE_GAP, "gap in cycles", true, false, LIMIT_GAP)                       \
    X(GAP_WITHOUT_CLOCK, "gap, no clock", true, false, LIMIT_GAP_WITHOUT_CLOCK) \
    X(CENTERS, "centre shift", false, true, LIMIT_CENTERS)                      \
    X(OVERLAP, "overlap", false, false, LIMIT_OVERLAP)                          \
    X(NOISE, "noise", false, true, LIMIT_NOISE)                                 \
    X(TIME_SAMPLES, "time samples", false, false, LIMIT_SAMPLE_COVERAGE)        \
    X(TIME_SUPPORT, "time values", false, false, LIMIT_SUPPORT_COVERAGE)        \
    X(CYCLE_SAMPLES, "cycle samples", false, false, LIMIT_SAMPLE_COVERAGE)      \
    X(CYCLE_SUPPORT, "cycle values", false, false, LIMIT_SUPPORT_COVERAGE)      \
    X(CYCLE_CENTERS, "cycle shift", false, true, LIMIT_CENTERS)                 \
    X(CYCLE_OVERLAP, "cycle overlap", false, false, LIMIT_OVERLAP)              \
    X(WITHIN_NOISE, "|%Diff|", false, true, LIMIT_COUNT)                        \
    X(LONE_CHANGE, "change", true, false, LIMIT_GAP_WITHOUT_CLOCK)              \
    X(EXACT_CHANGE, "change", true, false, LIMIT_GAP)                           \
    X(TOLERATED_CHANGE, "change", true, false, LIMIT_COUNT)                     \
    X(RUNS_GAP, "min change", true, false, LIMIT_GAP)                           \
    X(BEYOND_NOISE, "beyond noise", true, false, LIMIT_COUNT)                   \
    X(RUNS_REACH, "max change", false, true, LIMIT_NOISE)                       \
    X(TOLERATED_REACH, "max change", false, true, LIMIT_COUNT)

typedef enum {
#define X(name, ...) CHECK_##name,
    CHECKS(X)
#undef X
        CHECK_COUNT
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
