// --fail-on: what a view must not hold.
#pragma once

#include "core/view/selection.h"

// All zeros is no gate.
typedef struct {
    StatusSet statuses;
    bool finding; // of a slowdown, which at least one of its rows confirms
} Gate;

// Statuses and "finding", with commas between.
bool gate_parse(Gate *gate, const char *text, Error *error);
bool gate_is_met(const Gate *gate, const Selection *selection);

static inline bool gate_is_set(const Gate *gate) {
    return gate->statuses || gate->finding;
}
