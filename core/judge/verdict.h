// What a rule says of a pair of states: a status, the reason for it, and the figures behind it.
// Plain values; the texts are static.
#pragma once

#include "core/model/result.h"

// Name, the word in a table, and the word in options and JSON keys.
#define STATUSES(X)               \
    X(SLOW, "SLOW", "slow")       \
    X(FAST, "FAST", "fast")       \
    X(SAME, "SAME", "same")       \
    X(AMBG, "AMBG", "ambg")       \
    X(UNKNOWN, "????", "unknown") \
    X(SKIP, "SKIP", "skip")       \
    X(ADDED, "ADDED", "added")    \
    X(REMOVED, "REMOVED", "removed")

typedef enum {
#define X(name, word, key) STATUS_##name,
    STATUSES(X)
#undef X
        STATUS_COUNT
} Status;

typedef enum {
    REASON_NONE,
    // No data.
    REASON_STATE_SKIPPED,
    REASON_SUMMARIES_MISSING,
    REASON_CENTER_MISSING,
    REASON_CENTER_NONFINITE,
    REASON_CENTER_NONPOSITIVE,
    // A gap between the intervals.
    REASON_GAP_BY_BULK_CYCLES,
    REASON_GAP_BY_SUMMARY_CYCLES,
    REASON_GAP_WITHOUT_CLOCK,
    REASON_BULK_GAP_UNCONFIRMED,
    REASON_SUMMARY_GAP_UNCONFIRMED,
    REASON_CLOCK_MISSING,
    REASON_CLOCK_INVALID,
    REASON_CYCLES_UNUSABLE,
    // No gap.
    REASON_NOISE_UNAVAILABLE,
    REASON_INTERVAL_MISSING,
    REASON_CENTERS_APART,
    REASON_WEAK_OVERLAP,
    REASON_NOISE_TOO_HIGH,
    REASON_TIMES_UNUSABLE,
    REASON_TIMES_MISMATCH,
    REASON_CYCLES_MISMATCH,
    REASON_SAME_UNCONFIRMED,
    REASON_SAME_WITHOUT_CLOCK,
    REASON_SAME_BY_CYCLES,
    REASON_TIMES_SAME_WITHOUT_CLOCK,
    REASON_TIMES_SAME_BY_CYCLES,
    REASON_BULK_SAME,
    // No spread.
    REASON_SINGLE_MEASUREMENT,
    REASON_EXACT_VALUE,
    // Repeated runs.
    REASON_RUNS_DIFFER,
    REASON_RUNS_AGREE,
    REASON_RUNS_INCONCLUSIVE,
    REASON_COUNT,
} Reason;

typedef struct {
    const char *code, *short_code; // NULL for REASON_NONE
    const char *meaning;
} ReasonInfo;

// All NAN where there is none.
typedef struct {
    double low, center, high;
} Interval;

// What a side offers. It may have a centre and no bounds.
typedef struct {
    Interval interval;
    double noise;
    bool has_center; // recorded, though perhaps as NaN
    bool is_median;
} Estimate;

typedef struct {
    Status status;
    Reason reason;
    const struct Rule *rule; // the one asked for, or the one that took its place
    double diff;             // (cmp - ref) / ref; NAN unless both centres are good
    double log_ratio;        // log(cmp / ref), likewise
    Estimate sides[SIDE_COUNT];
} Verdict;

const char *status_word(Status status);
const char *status_key(Status status);
// FAST or SLOW.
bool status_is_change(Status status);
const ReasonInfo *reason_info(Reason reason);
