// The gates of --fail-on: whether a conclusion passes them, and if not, why.
#pragma once

#include "core/conclude/conclusion.h"

// All zeros is no gate. Plain values.
typedef struct {
    ProblemMask kinds;  // the conclusion has one of these, whatever the display filters
    StatusSet statuses; // a row that the view shows has one of these
    bool finding;       // the view has a slowdown finding that a row shows by itself
} Gate;

static inline bool gate_is_set(const Gate *gate) {
    return gate->kinds || gate->statuses || gate->finding;
}

static inline bool gate_has_regression(const Gate *gate) {
    return gate->kinds & REGRESSION_KINDS;
}

// Adds to the gate a list of statuses and the words finding, regression, open and undecided.
bool gate_parse(Gate *gate, const char *text, Error *error);

// Owns its strings, which are safe to show, and points to no row.
typedef struct {
    Answer answer;           // ANSWER_REGRESSION if the gate failed, on whatever condition
    bool is_met;             // a condition is, even if the answer is incomplete
    char *headline;          // "--fail-on slow failed"
    VEC(ProblemList) causes; // none if it passed
    Strings reruns;          // if it is inconclusive
    Problems uncounted;      // among variants: the slowdowns that their pairs let through
} GateResult;

// The conclusion's selection must have its findings. Three variants or more are each judged again
// with the baseline, as a pair, which this waits for.
GateResult gate_apply(const Gate *gate, const Conclusion *conclusion);
void gate_result_release(GateResult *result);

// The lines of all its causes, each after its label. The caller releases them.
Strings gate_reasons(const GateResult *result);
