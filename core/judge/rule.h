// The rules that judge a row, and the checks that they are made of. A check compares a measured
// value with a threshold. A rule decides from its checks and the explorer shows the same ones, so
// the two cannot disagree. Judging reads no file: it works on summaries and evidence.
#pragma once

#include "core/judge/row.h"
#include "core/judge/thresholds.h"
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

typedef struct {
    Status status;
    Reason reason;
} Decision;

typedef struct Rule {
    const char *name, *character;
    bool uses_samples;
    unsigned limits; // a bit for each Limit that it looks at
    void (*estimate)(const Row *row, Estimate sides[SIDE_COUNT]);
    // Called only when both centres are good; the row's verdict already has its figures.
    // SLOW here means that what is judged rose.
    Decision (*decide)(const Row *row, const Thresholds *thresholds, Checks *checks);
} Rule;

extern const Rule rule_robust, rule_gap, rule_noise, rule_interval;
// These replace any of the first three for a lone number, for an exact number, and for repeated
// runs.
extern const Rule rule_single, rule_exact, rule_runs;

// Whether the metric is a count or a size, and the same in every sample and run of each side.
bool row_is_exact(const Row *row);

// NAN unless the metric is a lone number, or the same in every sample.
double exact_value(const Metric *metric);
// Whether a side lacks the state, skipped it or recorded nothing. `decision` may be NULL.
bool row_lacks_data(const Row *row, Decision *decision);
// The rule that judges the row when this one is asked for.
const Rule *row_rule(const Row *row, const Rule *asked);
// The status that the interval rule gives the row, by the row's `change` and `tolerance`.
Status status_by_interval(const Row *row);

enum { RULE_COUNT = 4 };
const Rule *rule_at(int index);
const Rule *rule_find(const char *name, Error *error);

// The figures that a side would have if it were compared with itself.
Estimate estimate_alone(const Row *row, const Rule *rule, Side side);

// Sets the row's verdict. `checks`, unless it is NULL, gets those that led to it.
void row_judge(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks);
// The same for a row that has been judged, by the same rule under other thresholds; but quicker.
void row_judge_again(Row *row, const Thresholds *thresholds);
