// What repeated runs say of one row. Only they can show the drift between processes.
#pragma once

#include "core/judge/verdict.h"

// One run's measurement. It borrows from its result.
typedef struct {
    const Result *result;
    const Metric *metric;
    double scale; // that its samples lack, and its summaries have
    double center;
} Run;

typedef struct {
    Run *items; // the runs that measured the state, in their order
    size_t count;
    size_t possible;   // all the runs of the side
    size_t usable;     // those with a good centre
    const Run *middle; // by its centre; NULL if there is no run
    Estimate estimate; // the median of the centres, between the lowest and the highest
} SideRuns;

typedef struct {
    SideRuns sides[SIDE_COUNT];
    // Welch's 99% intervals for log(CMP / REF). The one in cycles is NAN unless every run has a
    // clock.
    Interval in_time, in_cycles;
} RowRuns;

// Given the runs' results and metrics, works out the rest. It reads the samples of runs that record
// no median.
void row_runs_weigh(RowRuns *runs);

// Whether there are enough on both sides. `runs` may be NULL.
static inline bool runs_decide(const RowRuns *runs) {
    return runs && runs->sides[REF].usable > 1 && runs->sides[CMP].usable > 1;
}
