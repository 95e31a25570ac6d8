// A row's verdict and its caveats, in words.
#pragma once

#include "core/judge/rule.h"
#include "core/judge/symptoms.h"

// "SLOW: +12.1%, at least 11.3% between the intervals; the gap shows in cycles too."
void explain_verdict(const Row *row, const Checks *checks, Buf *out);

// For a result that is only browsed: "90.112 us, with a noise of 0.71%."
void explain_single_result(const Row *row, Buf *out);

// Whether the verdict is weaker than it looks: a sidecar is in trouble, some runs lack the state,
// the sides were paired loosely, or the change is one timer tick.
bool row_has_caveat(const Row *row);
// Adds those caveats, and why a side was skipped.
void explain_caveats(const Row *row, Strings *notes);

// What would settle an AMBG row.

// Adds a sentence; nothing for a row of another status.
void advice_for(const Row *row, const Checks *checks, const Symptoms symptoms[SIDE_COUNT],
                Buf *out);
