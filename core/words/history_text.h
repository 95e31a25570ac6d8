// A history in words and glyphs: its runs, its events, and each row's sparkline.
#pragma once

#include "core/view/selection.h"

// A block for each run, or for several in a long history, and a dot for a gap. Each mask gets a bit
// for every block that has changed that way from the row's first level.
void timeline_sparkline(const Row *row, Buf *out, uint32_t *worse, uint32_t *better);

// "32 runs, 2025-03-01 to 2025-04-01".
Label history_describe_runs(const Comparison *comparison);
// "6 change points, 1 spike", or "no change point".
Label history_describe_events(const HistoryEvents *events);
