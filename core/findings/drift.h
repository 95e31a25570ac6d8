// How far a benchmark moves from one process to the next with no change in its code, as the
// standard deviation of a change. Nothing here keeps a pointer.
#pragma once

#include "core/judge/row.h"

// The standard error of a median, over that of a mean.
#define MEDIAN_ERROR 1.25

// What is assumed of its rows, alone or together, however quiet they look.
double group_least_drift(const Group *group);
// What its repeated runs show of all its rows together; 0 without such runs.
double group_drift_over_runs(const Group *group);
