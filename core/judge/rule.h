// The rules that fill the Status column. `interval` shows the row's judgement. The others are those
// of NVBench's scripts, and nothing but the table, its totals and the gates on statuses reads what
// they say. Applying a rule reads no file: it works on summaries and evidence.
#pragma once

#include "core/judge/row.h"

// The timer's tick if the rule compares medians that are just one tick apart; else 0.
static inline double row_tick(const Row *row) {
    return row->verdict.rule->uses_samples ? row->evidence->tick : 0;
}

// A side's figures as the interval rule shows them, whichever rule the row's verdict is by.
Estimate row_estimate(const Row *row, Side side);

// Sets the verdict of a row that has its judgement. `checks`, unless it is NULL, gets those that
// led to it.
void row_apply_rule(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks);
// The same for a row that has a verdict by that rule already; but quicker.
void row_apply_rule_again(Row *row, const Rule *asked, const Thresholds *thresholds);
