// A row in words: its verdict, the caveats on that verdict, and advice on how to settle an AMBG
// row. The caller owns the buffers and lists that these append to.
#pragma once

#include "core/judge/rule.h"
#include "core/judge/samples.h"

// "SLOW: +12.1% (95%: +11.7% to +12.3%)".
void explain_outcome(const Row *row, Buf *out);
// For a row that has a doubt: "only a lower clock excuses it".
void explain_doubt(const Row *row, Buf *out);
// "the samples agree in time and in cycles".
void explain_reason(const Row *row, const Checks *checks, Buf *out);
// Both, as a sentence.
void explain_verdict(const Row *row, const Checks *checks, Buf *out);

// For a single result, with nothing to compare: "90.112 us, with a noise of 0.71%."
void explain_single_result(const Row *row, Buf *out);

// Whether the verdict is weaker than it looks: a sidecar could not be used, some runs lack the
// state, the sides were matched only approximately, the change is one timer tick, or the row looks
// worse, perhaps by another metric.
bool row_has_caveat(const Row *row);
// Adds a note for each of those caveats, and for each side that skipped the state.
void explain_caveats(const Row *row, Strings *notes);
// The same, but in place of what a kernel was paired with, it says what changed in that kernel.
void explain_caveats_and_kernel(const Row *row, Strings *notes);

// Whether each side is one measurement. The row is then judged by the noise that is typical of its
// kind, and the interval from that is not shown as one of 95%.
bool row_noise_is_assumed(const Row *row);
// The change with its 95% interval: "+0.1% ±0.4", or "+4.0% (-0.3 to +4.6)" where that is lopsided;
// the change alone if its noise is assumed; empty if the row has none.
Label row_interval(const Row *row);
// The same, or the two values where they have no ratio.
void explain_row_change(const Row *row, Buf *out);
// Whether a change of clock explains enough of the row's change to be worth saying.
bool row_has_clock_part(const Row *row);
// Adds a note if the row failed, and if the clock explains a part.
void explain_change(const Row *row, Strings *notes);

// Adds a sentence on what would settle an AMBG row; nothing for a row of another status.
void advice_for(const Row *row, const Checks *checks, const Symptoms symptoms[SIDE_COUNT],
                Buf *out);
