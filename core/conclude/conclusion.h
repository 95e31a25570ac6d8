// The conclusion of a selection: the list of its problems, and the one answer that follows from
// them. It reads the rows' judgements, so it is the same under every rule and display filter.
#pragma once

#include "core/view/selection.h"

typedef enum { ANSWER_PASS, ANSWER_INCONCLUSIVE, ANSWER_REGRESSION, ANSWER_INCOMPLETE } Answer;

// The kinds of problem that give each answer.
#define INCOMPLETE_KINDS                                                       \
    (PROBLEM_BIT(UNREADABLE) | PROBLEM_BIT(DAMAGED) | PROBLEM_BIT(UNCOVERED) | \
     PROBLEM_BIT(INCOMPARABLE))
#define REGRESSION_KINDS (PROBLEM_BIT(SLOWER) | PROBLEM_BIT(FAILED))

// The rows in the scope, by the metric that is shown. One that failed is in another count only if
// it is also slower.
typedef struct {
    size_t slower, faster, within, undecided, failed;
    size_t inconclusive; // of the undecided ones
    size_t too_fast;     // for NVBench's --skip-time on both sides, with no change
    size_t unmeasured;   // REF has nothing to compare with
} RowCounts;

// It borrows the selection, and owns the rest.
typedef struct {
    const Selection *selection;
    Problems problems;
    ProblemMask kinds; // that the problems have
    // One sentence, with no full stop. NULL until the selection's search is done, and for a lone
    // result or a ranking of variants. The members below are then all zeros.
    char *text;
    Answer answer;
    RowCounts rows;
    Strings reruns;               // if it is inconclusive: the commands that measure its rows again
    VEC(Findings) other_findings; // of the further metrics that were named
} Conclusion;

void conclusion_init(Conclusion *conclusion, const Selection *selection);
// For a selection whose search was still going on: adds the answer if that is now done.
void conclusion_update(Conclusion *conclusion);
void conclusion_release(Conclusion *conclusion);

// Adds just those of its problems that are about filters which match nothing, or hide more than
// they name. Each has a cause and no path.
void add_filter_problems(const Selection *selection, Problems *problems);

Answer answer_for(ProblemMask kinds);
// "pass", "inconclusive", "regression" or "incomplete".
const char *answer_name(Answer answer);
