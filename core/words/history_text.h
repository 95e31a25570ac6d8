// A history in words and glyphs: its events, and each row's sparkline. Texts are appended to the
// caller's buffer, and are safe to show.
#pragma once

#include "core/view/selection.h"

// A block for each run, or for several in a long history, and a dot for a gap. Each mask gets a bit
// for every block that has changed that way from the row's first level.
void timeline_sparkline(const Row *row, Buf *out, uint32_t *worse, uint32_t *better);

// "32 runs, 2025-03-01 to 2025-04-01".
Label history_describe_runs(const Comparison *comparison);
// "6 change points, 1 spike", or "no change point".
Label history_describe_events(const HistoryEvents *events);

// The word for it in JSON and on the screen: "step", "creep".
const char *event_kind_name(const HistoryEvent *event);
// "run 17, 3fa9c21", or "runs 5 to 20" for a creep.
void event_describe_when(const Comparison *comparison, const HistoryEvent *event, Buf *out);
Label event_describe_change(const HistoryEvent *event);
// "12 rows", or "12 of 15 rows" if its region has others too.
Label event_describe_rows(const HistoryEvent *event, const Finding *region);
// "a slow creep in 4 steps", "back to the level of run 9"; nothing for a plain step.
void event_describe_nature(const HistoryEvent *event, Buf *out);

// The `nvtui against --bisect` command that looks for a slowdown between the commits of its run and
// the run before. False, with nothing added, if there are not two such commits.
bool event_bisect_command(const Selection *selection, const HistoryEvent *event, Buf *out);
