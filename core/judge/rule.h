// The rules that fill the Status column. `interval` shows the row's judgement. The others are those
// of NVBench's scripts, and nothing but the table, its totals and the gates on statuses reads what
// they say. Applying a rule reads no file: it works on summaries and evidence.
#pragma once

#include "core/judge/check.h"
#include "core/judge/row.h"

typedef struct Rule {
    const char *name, *character;
    bool uses_samples; // it needs all the Evidence, and not just the spreads
    unsigned limits;   // a bit for each Limit that it looks at
    // `interval` has neither of these, and `single` only the second.
    void (*estimate)(const Row *row, Estimate sides[SIDE_COUNT]);
    // Called only when both centres are good; the row's verdict already has its figures.
    // SLOW here means that what is measured rose.
    Decision (*decide)(const Row *row, const Thresholds *thresholds, Checks *checks);
} Rule;

extern const Rule rule_interval, rule_robust, rule_gap, rule_noise;
// These replace any of NVBench's rules for a lone number, for an exact number, and for repeated
// runs.
extern const Rule rule_single, rule_exact, rule_runs;

// The timer's tick if the rule compares medians that are just one tick apart; else 0.
static inline double row_tick(const Row *row) {
    return row->verdict.rule->uses_samples ? row->evidence.tick : 0;
}

enum { RULE_COUNT = 4 };
const Rule *rule_at(int index);
const Rule *rule_find(const char *name, Error *error);

// A side's figures as the interval rule shows them, whichever rule the row's verdict is by.
Estimate row_estimate(const Row *row, Side side);

// Sets the verdict of a row that has its judgement. `checks`, unless it is NULL, gets those that
// led to it.
void row_apply_rule(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks);
// The same for a row that has a verdict by that rule already; but quicker.
void row_apply_rule_again(Row *row, const Rule *asked, const Thresholds *thresholds);
