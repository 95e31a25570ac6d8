// A row in words: its verdict, the caveats on that verdict, and advice on how to settle an AMBG
// row. The caller owns the buffers and lists that these append to.
#pragma once

#include "core/judge/rule.h"
#include "core/judge/symptoms.h"

// The verdict and its reason in one sentence: "SLOW: +12.1%, with 11.3% between the intervals; ..."
void explain_verdict(const Row *row, const Checks *checks, Buf *out);

// For a single result, with nothing to compare: "90.112 us, with a noise of 0.71%."
void explain_single_result(const Row *row, Buf *out);

// Whether the verdict is weaker than it looks: a sidecar could not be used, some runs lack the
// state, the sides were matched only approximately, or the change is one timer tick.
bool row_has_caveat(const Row *row);
// Adds a note for each of those caveats, and for each side that skipped the state.
void explain_caveats(const Row *row, Strings *notes);

// What would settle an AMBG row.

// Adds a sentence on what would settle an AMBG row; nothing for a row of another status.
void advice_for(const Row *row, const Checks *checks, const Symptoms symptoms[SIDE_COUNT],
                Buf *out);
