// A row's verdict and its caveats, in words.
#pragma once

#include "core/judge/rule.h"

// "SLOW: +12.1%, at least 11.3% between the intervals; the gap shows in cycles too."
void remark_verdict(const Row *row, const Checks *checks, Buf *out);

// For a result that is only browsed: "90.112 us, with a noise of 0.71%."
void remark_alone(const Row *row, Buf *out);

// Whether the verdict is weaker than it looks: a sidecar is in trouble, some runs lack the state,
// the sides were paired loosely, or the change is one timer tick.
bool row_has_caveat(const Row *row);
// Adds those caveats, and why a side was skipped.
void remark_notes(const Row *row, Strings *notes);
