// Problems in words, how bad they are, and how to measure them again. The words are safe to show,
// and have no absolute path but under the paths that were given for the comparison.
#pragma once

#include "core/view/selection.h"

// How bad a change is, as a logarithm, to find the worst of a kind; 0 for other problems.
double problem_size(const Problem *problem);
// Its row, or the first of its finding; or NULL.
const Row *problem_row(const Problem *problem);
// The first of the worst of that kind; NULL if there is none.
const Problem *problems_worst(const Problems *problems, ProblemKind kind);

// "+12.0% to +12.4% in sort.json: base, T=F64 (6 rows)".
void problem_describe(const Problem *problem, const Comparison *comparison, Buf *out);
// "+122%".
Label slowdown_describe_change(const Slowdown *slowdown);
// "sort.json: base, T=F64 Elements=2^24", with the metric unless it is the shown one.
void problem_name_row(const Row *row, Buf *out);

// A list of slowdowns or failures has at most this many lines.
enum { MOST_REASONS = 20 };

// The words for the problems of one kind. It owns its lines.
typedef struct {
    ProblemKind kind;
    const char *label; // static: the kind's word, unless a gate has a better one
    Strings lines;     // the worst first
    size_t count;      // including those without a line
} ProblemList;

ProblemList problems_list(const Problems *problems, ProblemKind kind, size_t most,
                          const Comparison *comparison);
// Adds its lines and a count of the rest, each after the label if `with_label`.
void problem_list_add_lines(const ProblemList *list, bool with_label, Strings *lines);

// Commands that measure the inconclusive rows again. The caller releases them.
Strings problems_rerun(const Problems *problems, const View *view);
// The words that lead to those commands, with a colon. A data.js has no commands, and gets a
// sentence.
const char *rerun_lead(const Selection *selection);
