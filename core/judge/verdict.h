// What a rule says of a pair of states: a status, the reason for it, and the figures behind it.
// Plain values; the texts are static.
#pragma once

#include "core/base/number.h"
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
    // The interval rule, with one run a side.
    REASON_BEYOND_TOLERANCE,
    REASON_WITHIN_TOLERANCE,
    REASON_INTERVAL_UNDECIDED,
    REASON_CLOCK_CHANGED,
    REASON_COUNT,
} Reason;

typedef struct {
    const char *code, *short_code; // NULL for REASON_NONE
    const char *meaning;
} ReasonInfo;

typedef struct {
    Status status;
    Reason reason;
} Decision;

// All NAN where there is none.
typedef struct {
    double low, center, high;
} Interval;

// One side's figures. It may have a centre and no bounds.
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
const ReasonInfo *reason_info(Reason reason);
// Why two sides' centres have no ratio; REASON_NONE if they have one.
Reason centers_problem(const Estimate sides[SIDE_COUNT]);

static inline bool status_is_change(Status status) {
    return status == STATUS_SLOW || status == STATUS_FAST;
}

static inline Status status_of_change(double worsening) {
    return worsening > 0 ? STATUS_SLOW : STATUS_FAST;
}

// For FAST or SLOW.
static inline Status status_opposite(Status status) {
    return status == STATUS_SLOW ? STATUS_FAST : STATUS_SLOW;
}

// The functions on intervals are inline: one key can judge every row again, and passing intervals
// to calls would be most of that work.
#define NO_INTERVAL ((Interval){NAN, NAN, NAN})

static inline bool interval_is_valid(Interval interval) {
    return interval.low > 0 && interval.low <= interval.center &&
           interval.center <= interval.high && isfinite(interval.high);
}

// The interval if its three numbers are good and in order, else all NAN.
static inline Interval interval_checked(double low, double center, double high) {
    Interval interval = {low, center, high};
    return interval_is_valid(interval) ? interval : NO_INTERVAL;
}

static inline Interval interval_scaled(Interval interval, double factor) {
    return interval_checked(interval.low * factor, interval.center * factor,
                            interval.high * factor);
}

// (a - b) / min(a, b).
static inline double symmetric_diff(double a, double b) {
    return (a - b) / lesser(a, b);
}

// How far `upper` starts above the end of `lower`, relatively; not positive if they meet.
static inline double interval_gap(Interval lower, Interval upper) {
    return symmetric_diff(upper.low, lower.high);
}

// SLOW if CMP's interval lies above REF's, FAST if below.
static inline Status gap_direction(Interval ref, Interval cmp) {
    return interval_gap(ref, cmp) >= interval_gap(cmp, ref) ? STATUS_SLOW : STATUS_FAST;
}

static inline double gap_towards(Status direction, Interval ref, Interval cmp) {
    return direction == STATUS_SLOW ? interval_gap(ref, cmp) : interval_gap(cmp, ref);
}

// The share of the narrower interval that the other covers.
static inline double interval_overlap(Interval a, Interval b) {
    if (!interval_is_valid(a) || !interval_is_valid(b))
        return NAN;
    double shared = lesser(a.high, b.high) - greater(a.low, b.low);
    double narrower = lesser(a.high - a.low, b.high - b.low);
    if (shared < 0)
        return 0;
    return narrower > 0 ? shared / narrower : 1;
}
