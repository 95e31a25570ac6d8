// Gives a paired row what is to be compared: the chosen metric of each of its runs, in the form
// that the rules judge.
#pragma once

#include "core/judge/row.h"

// Whether a metric's name, which may be NULL, asks for each tool's main time.
bool metric_is_main(const char *name);

// `name` is a metric's name or short name, a summary's tag, or NULL. What the row does not borrow
// from its results is put in the arena. With repeated runs this may read sidecars.
void row_measure(Row *row, const char *name, Arena *arena);
