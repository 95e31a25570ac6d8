// A conclusion's problems as lists of lines, which are safe to show.
#pragma once

#include "core/conclude/conclusion.h"
#include "core/conclude/problem_words.h"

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
// The same for a conclusion's. Only lists of rows are cut short.
ProblemList conclusion_list(const Conclusion *conclusion, ProblemKind kind);
// Adds those lines and a count of the rest, each after the kind's word if `with_label`.
void conclusion_add_lines(const Conclusion *conclusion, ProblemKind kind, bool with_label,
                          Strings *lines);
// The same for any list.
void problem_list_add_lines(const ProblemList *list, bool with_label, Strings *lines);
// The kinds that a table of rows and its findings do not show, so that they must be listed.
ProblemMask conclusion_told_kinds(const Conclusion *conclusion);
// The lines for standard error and for JSON's "warnings". The caller releases them.
Strings conclusion_warnings(const Conclusion *conclusion);
