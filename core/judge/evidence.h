// The rule of nvbench-compare-robust, and the few figures that it reduces a row's samples to. FAST,
// SLOW or SAME needs strong evidence, and every row gets a reason. nvtui-verdicts(7) has the steps.
#pragma once

#include "core/judge/check.h"
#include "core/judge/samples.h"

typedef enum {
    GATHER_SPREADS,    // only the quartiles that the summaries lack
    GATHER_NEEDED,     // all that the robust rule's verdict could depend on
    GATHER_EVERYTHING, // for showing to a person
} Gathering;

// The evidence of a row whose samples have not been looked at.
Evidence evidence_none(void);
CoverageRule coverage_rule(const Thresholds *thresholds);

// Fills the row's evidence. Its problems point into `samples`.
void evidence_gather(Row *row, Samples *samples, CoverageRule rule, Gathering gathering);

// The rule's two steps, which read only the summaries and the evidence.
void estimate_robustly(const Row *row, Estimate sides[SIDE_COUNT]);
Decision decide_robustly(const Row *row, const Thresholds *thresholds, Checks *checks);
