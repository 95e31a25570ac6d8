// Signs in a table that one side of a row did not do what the other did. They mean nothing alone:
// an error may never have been computed, and an output may always have been short. Nothing here
// keeps a pointer.
#pragma once

#include "core/judge/row.h"

// The text of a symptom, as in State, that the side's run has and most of the other side's runs do
// not, or that a history's previous run does not; else NULL. The run must have the row's state.
const char *row_new_symptom(const Row *row, Side side, size_t run);
// How much the run with the median value did, by the metric that its MetricInfo names; or NAN.
double row_work(const Row *row, Side side);
// Whether the first amount is clearly less.
bool work_is_less(double work, double other);
