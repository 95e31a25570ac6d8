// What a rule says of a pair of states: a status, the reason for it, and the figures and checks
// behind it. Plain values; the texts are static.
#pragma once

#include "core/config/thresholds.h"
#include "core/model/result.h"

typedef enum {
    STATUS_SLOW,
    STATUS_FAST,
    STATUS_SAME,
    STATUS_AMBG,
    STATUS_UNKNOWN,
    STATUS_SKIP,
    STATUS_ADDED,
    STATUS_REMOVED,
    STATUS_COUNT
} Status;

// Each with the members of its ReasonInfo.
#define REASONS(X)                                                                        \
    /* No data. */                                                                        \
    X(STATE_SKIPPED, "state_skipped", "state-skip", "a side skipped this state")          \
    X(SUMMARIES_MISSING, "gpu_timing_summaries_missing", "summ-miss",                     \
      "a side recorded no summaries")                                                     \
    X(CENTER_MISSING, "timing_center_missing", "center-miss",                             \
      "a side did not record what is compared")                                           \
    X(CENTER_NONFINITE, "timing_center_nonfinite", "center-nonfin",                       \
      "a side's figure is not a finite number")                                           \
    X(CENTER_NONPOSITIVE, "timing_center_nonpositive", "center-nonpos",                   \
      "a side's figure is zero or negative")                                              \
    /* A gap between the intervals. */                                                    \
    X(GAP_BY_BULK_CYCLES, "clear_gap_confirmed_by_bulk_cycles", "bc-gap",                 \
      "the samples are clearly apart, in time and in cycles")                             \
    X(GAP_BY_SUMMARY_CYCLES, "clear_gap_confirmed_by_summary_cycles", "sc-gap",           \
      "the sides are clearly apart, in time and in cycles")                               \
    X(GAP_WITHOUT_CLOCK, "clear_gap_without_clock", "gap-no-clk",                         \
      "the change is too large to come from the clock")                                   \
    X(BULK_GAP_UNCONFIRMED, "bulk_cycle_gap_not_confirmed", "bc-gap-miss",                \
      "the samples are apart in time but not in cycles, so the clock may have changed")   \
    X(SUMMARY_GAP_UNCONFIRMED, "summary_cycle_gap_not_confirmed", "sc-gap-miss",          \
      "the sides are apart in time but not in cycles, so the clock may have changed")     \
    X(CLOCK_MISSING, "missing_clock_rate", "clk-miss",                                    \
      "no clock was recorded, and a change of clock could explain this")                  \
    X(CLOCK_INVALID, "invalid_clock_rate", "clk-bad",                                     \
      "a recorded clock rate is not a positive number")                                   \
    X(CYCLES_UNUSABLE, "bulk_cycle_data_unusable", "bc-bad",                              \
      "the sidecars that would give cycles are unusable")                                 \
    /* No gap. */                                                                         \
    X(NOISE_UNAVAILABLE, "noise_unavailable", "noise-miss", "a side has no usable noise") \
    X(INTERVAL_MISSING, "missing_interval", "int-miss",                                   \
      "the summaries give no spreads to compare")                                         \
    X(CENTERS_APART, "centers_not_close", "centers-far",                                  \
      "the centres differ, but the spreads are not clearly apart")                        \
    X(WEAK_OVERLAP, "weak_interval_overlap", "weak-overlap",                              \
      "the centres are close, but the spreads overlap too little")                        \
    X(NOISE_TOO_HIGH, "noise_too_high", "noise-high",                                     \
      "too noisy to call the same without samples")                                       \
    X(TIMES_UNUSABLE, "bulk_time_data_unusable", "bt-bad",                                \
      "the sidecars of sample times are unusable")                                        \
    X(TIMES_MISMATCH, "bulk_time_support_mismatch", "bt-sup-miss",                        \
      "some of one side's sample times are far from any of the other's")                  \
    X(CYCLES_MISMATCH, "bulk_cycle_support_mismatch", "bc-sup-miss",                      \
      "the times agree, but the samples' cycles do not")                                  \
    X(SAME_UNCONFIRMED, "cycle_same_not_confirmed", "sc-same-miss",                       \
      "the times agree, but cycles at the mean clock do not")                             \
    X(SAME_WITHOUT_CLOCK, "same_without_clock_rate", "same-no-clk",                       \
      "the sides agree; no clock was recorded")                                           \
    X(SAME_BY_CYCLES, "same_confirmed_by_cycles", "sc-same",                              \
      "the sides agree in time and in cycles")                                            \
    X(TIMES_SAME_WITHOUT_CLOCK, "bulk_time_same_without_cycles", "bt-same-no-cyc",        \
      "the sample times agree; no clock was recorded")                                    \
    X(TIMES_SAME_BY_CYCLES, "bulk_time_same_confirmed_by_summary_cycles", "bt-same-sc",   \
      "the sample times agree, and so do cycles at the mean clock")                       \
    X(BULK_SAME, "bulk_same", "bulk-same", "the samples agree in time and in cycles")     \
    /* No spread. */                                                                      \
    X(SINGLE_MEASUREMENT, "single_measurement", "single",                                 \
      "a side was measured only once, so only a wide change counts")                      \
    X(EXACT_VALUE, "exact_value", "exact", "the metric is exact, so it has no noise")     \
    /* Repeated runs. */                                                                  \
    X(RUNS_DIFFER, "runs_differ", "runs-differ",                                          \
      "the change is larger than the noise between runs")                                 \
    X(RUNS_AGREE, "runs_agree", "runs-agree",                                             \
      "the runs agree closely enough to rule out a change")                               \
    X(RUNS_INCONCLUSIVE, "runs_inconclusive", "runs-unclear",                             \
      "the runs neither show a change nor rule one out")                                  \
    /* The interval rule, with one run a side. */                                         \
    X(BEYOND_TOLERANCE, "beyond_tolerance", "beyond-tol",                                 \
      "the change is at least the tolerance, and too large for noise")                    \
    X(WITHIN_TOLERANCE, "within_tolerance", "within-tol",                                 \
      "the whole interval is within the tolerance")                                       \
    X(INTERVAL_UNDECIDED, "interval_undecided", "undecided",                              \
      "the change may be beyond the tolerance, or may be noise")                          \
    X(CLOCK_CHANGED, "clock_changed", "clk-changed",                                      \
      "a change of clock explains too much of the change")                                \
    X(LAUNCHES_CHANGED, "launches_changed", "relaunched",                                 \
      "its launches changed, so each may do other work; the total GPU time decides")

typedef enum {
    REASON_NONE,
#define X(name, ...) REASON_##name,
    REASONS(X)
#undef X
        REASON_COUNT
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

// A check compares a measured value with a limit. A rule decides from its checks and the explorer
// shows the same ones, so the two cannot disagree. Each is listed with the members of its
// CheckInfo.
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

static inline bool both_valid(Interval ref, Interval cmp) {
    return interval_is_valid(ref) && interval_is_valid(cmp);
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
    if (!both_valid(a, b))
        return NAN;
    double shared = lesser(a.high, b.high) - greater(a.low, b.low);
    double narrower = lesser(a.high - a.low, b.high - b.low);
    if (shared < 0)
        return 0;
    return narrower > 0 ? shared / narrower : 1;
}
