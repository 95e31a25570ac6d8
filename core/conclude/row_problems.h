// Each row in the scope ends in one outcome for each metric that counts. A row is let through only
// for a reason that is listed here; any other is incomparable.
#pragma once

#include "core/view/selection.h"

// The rows in the scope, by the metric that is shown. One that failed is in another count only if
// it is also slower.
typedef struct {
    size_t slower, faster, within, undecided, failed;
    size_t accepted;     // by any gated metric; if by the shown one, they are in no other count
    size_t removed;      // of those
    size_t inconclusive; // of the undecided ones
    size_t too_fast;     // for NVBench's --skip-time on both sides, with no change
    size_t unmeasured;   // REF has nothing to compare with
} RowCounts;

typedef VEC(Findings) FindingsList;

// Some of the problems point into the findings that it adds for the further named metrics. The
// caller releases those.
RowCounts add_row_problems(const Selection *selection, Problems *problems,
                           FindingsList *other_findings);
