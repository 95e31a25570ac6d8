// The conclusion of a selection: the list of its problems, and the one answer that follows from
// them. It reads the rows' judgements, so it is the same under every rule and display filter.
#pragma once

#include "core/conclude/problem_words.h"
#include "core/conclude/row_problems.h"
#include "core/conclude/setup_problems.h"

typedef enum { ANSWER_PASS, ANSWER_INCONCLUSIVE, ANSWER_REGRESSION, ANSWER_INCOMPLETE } Answer;

// The kinds of problem that give each answer.
#define INCOMPLETE_KINDS                                                       \
    (PROBLEM_BIT(UNREADABLE) | PROBLEM_BIT(DAMAGED) | PROBLEM_BIT(UNCOVERED) | \
     PROBLEM_BIT(INCOMPARABLE))
#define REGRESSION_KINDS (PROBLEM_BIT(SLOWER) | PROBLEM_BIT(FAILED))
// The slowdowns that no gate counts.
#define UNCOUNTED_KINDS (PROBLEM_BIT(ACCEPTED) | PROBLEM_BIT(TOLERATED) | PROBLEM_BIT(UNGATED))
// Those that a conclusion speaks of itself, so that they are no warnings about it.
#define CONCLUDED_KINDS \
    (PROBLEM_BIT(FAILED) | PROBLEM_BIT(OPEN) | PROBLEM_BIT(INCONCLUSIVE) | PROBLEM_BIT(ACCEPTED))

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
    Strings reruns;              // if it is inconclusive: the commands that measure its rows again
    FindingsList other_findings; // of the further metrics that were named
} Conclusion;

void conclusion_init(Conclusion *conclusion, const Selection *selection);
// For a selection whose search was still going on: adds the answer if that is now done.
void conclusion_update(Conclusion *conclusion);
void conclusion_release(Conclusion *conclusion);

Answer answer_for(ProblemMask kinds);
// "pass", "inconclusive", "regression" or "incomplete".
const char *answer_name(Answer answer);

// Its problems of one kind. Only lists of rows are cut short.
ProblemList conclusion_list(const Conclusion *conclusion, ProblemKind kind);
// Adds that list as problem_list_add_lines does.
void conclusion_add_lines(const Conclusion *conclusion, ProblemKind kind, bool with_label,
                          Strings *lines);
// The kinds that a table of rows and its findings do not show, so that they must be listed.
ProblemMask conclusion_told_kinds(const Conclusion *conclusion);
// The lines for standard error and for JSON's "warnings". The caller releases them.
Strings conclusion_warnings(const Conclusion *conclusion);
