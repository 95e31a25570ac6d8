// The rules that judge a row. Judging reads no file: it works on summaries and evidence.
#pragma once

#include "core/judge/checks.h"
#include "core/judge/row.h"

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

extern const Rule rule_robust, rule_gap, rule_noise;
// These take the place of any of those: for a lone number, an exact one, and repeated runs.
extern const Rule rule_single, rule_exact, rule_runs;

// A count or a size that no sample and no run of a side gives differently.
bool row_is_exact(const Row *row);

enum { RULE_COUNT = 3 };
const Rule *rule_at(int index);
const Rule *rule_find(const char *name, Error *error);

// The figures that a side would have against itself.
Estimate estimate_alone(const Row *row, const Rule *rule, Side side);

// Sets the row's verdict. `checks`, unless it is NULL, gets those that led to it.
void row_judge(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks);
// The same for a row that has been judged, by the same rule under other thresholds; but quicker.
void row_judge_again(Row *row, const Thresholds *thresholds);
