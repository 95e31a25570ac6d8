// The rows that regressed between the two ends of a bisection, and how much of their change another
// commit reproduces.
#pragma once

#include "src/options/options.h"

// Owns everything. All zeros is a regression of no rows.
typedef struct {
    Map rows;              // from a row's identity to its status and size
    double size;           // the sum of the rows' absolute sizes
    double changed_size;   // the same sum over the FAST and SLOW rows alone
    double margin;         // the sum of those rows' margins of error
    bool has_visible_rows; // the user's filters left any row
    GateResult gate;       // of --fail-on; all zeros without that
} Regression;

// How much of a regression one comparison shows. The shares are weighted by the size of each row's
// change, so that a small false positive among the regressed rows counts for little.
typedef struct {
    size_t row_count; // the regressed rows that have the same status again
    double confirmed; // the share that those rows reproduce
    double ambiguous; // the share that AMBG rows may hide
    double missing;   // the share of the rows that could not be compared
    bool meets_gate;
} Reproduction;

typedef enum { COMMIT_GOOD, COMMIT_BAD, COMMIT_INCONCLUSIVE, COMMIT_UNTESTABLE } CommitVerdict;

// Compares two folders of rounds, and records the visible rows that are SLOW, or that --fail-on
// names.
bool regression_find(Regression *regression, const Options *options,
                     const char *const roots[SIDE_COUNT], Error *error);
// Leaves a regression of no rows.
void regression_release(Regression *regression);
// Whether it barely exceeds the noise, and so probably misses true rows and includes false ones.
bool regression_is_weak(const Regression *regression);

// Compares two other folders of rounds, and measures how much of the regression they show.
bool regression_reproduce(const Regression *regression, const Options *options,
                          const char *const roots[SIDE_COUNT], Reproduction *reproduction,
                          Error *error);
// COMMIT_INCONCLUSIVE asks for more rounds. With `is_last` there will be none, so weaker evidence
// decides.
CommitVerdict commit_verdict(const Reproduction *reproduction, bool is_last);
