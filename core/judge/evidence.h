// Reduces a row's samples to the few figures that the robust rule decides on.
#pragma once

#include "core/config/thresholds.h"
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

// Whether that kind of sample is at least in this state on both sides.
bool evidence_has(const Evidence *evidence, SampleKind kind, SampleState least);
// Whether all four sidecars are files with something in them.
bool evidence_has_cycle_files(const Evidence *evidence);
