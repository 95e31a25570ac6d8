// Gives a matched row what is to be compared: the chosen metric, and with repeated runs each run's.
#pragma once

#include "core/judge/row.h"
#include "core/judge/run_union.h"

// `name` is as for metric_choose, or NULL. What the row does not borrow is put in the arena.
// With repeated runs this may read sidecars.
void row_measure(Row *row, const RunUnion sides[SIDE_COUNT], const char *name, Arena *arena);
