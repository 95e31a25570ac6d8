// The noise between runs: timer ticks, changes of clock, and drift from one process to the next.
// A change here is the logarithm of cmp over ref. An Observation borrows its row.
#pragma once

#include "core/judge/row.h"

// One row's change, and how far it may be off.
typedef struct {
    const Row *row;
    double change;   // after discounting the clock and the timer's tick
    double discount; // the part of the raw change that those two explain
    double expected; // its variance from run to run, estimated from the row alone
    double least;    // the part of that variance that is due to sampling and the tick
} Observation;

// Cmp's centre over ref's; NAN unless the row has a %Diff.
double row_ratio(const Row *row);
// The row must have a good ratio and both metrics. `drift` is its group's least drift.
Observation row_observe(const Row *row, double drift);

// The standard deviation of a change that is assumed between processes, however quiet the rows are.
double group_least_drift(const Group *group);
// The same, as repeated runs show it for all of a group's rows together; 0 without such runs.
double group_drift_over_runs(const Group *group);
