// The gates of --fail-on: whether a selection passes them, and if not, why.
#pragma once

#include "core/view/selection.h"

// All zeros is no gate. Plain values.
typedef struct {
    StatusSet statuses; // a row that the view shows has one of these
    bool finding;       // the view has a slowdown finding that a row confirms
    // These two go by the conclusion, so no display filter affects them.
    bool regression, undecided;
} Gate;

static inline bool gate_is_set(const Gate *gate) {
    return gate->statuses || gate->finding || gate->regression || gate->undecided;
}

// Adds to the gate a list of statuses and the words finding, regression and undecided.
bool gate_parse(Gate *gate, const char *text, Error *error);

// GATE_BLIND: something could not be read or judged, so the gate cannot pass.
typedef enum { GATE_PASSED, GATE_FAILED, GATE_BLIND } GateStatus;

// The reasons of one kind.
typedef struct {
    const char *label; // static: "slower", "failed", "unreadable", "damaged", a status and so on
    Reasons reasons;
} GateCause;

// Owns its strings, which are safe to show.
typedef struct {
    GateStatus status;
    bool is_met;           // whether or not everything could be read
    char *headline;        // "--fail-on slow failed"
    Strings reasons;       // none if it passed
    VEC(GateCause) causes; // the same reasons by kind, for a report with room for only some
} GateResult;

// The selection must have its findings and its conclusion. Three variants or more are each judged
// again with the baseline, as a pair, which this waits for.
GateResult gate_apply(const Gate *gate, const Selection *selection);
void gate_result_release(GateResult *result);
// NULL if it has no reason of that kind.
GateCause *gate_find_cause(const GateResult *result, const char *label);

// Adds a warning for each part of the gate that cannot fire in this selection, whatever the
// results.
void gate_warn(const Gate *gate, const Selection *selection, Strings *warnings);
