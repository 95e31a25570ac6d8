// Which of a state's metrics a name means, and that metric in the form that the rules judge.
#pragma once

#include "core/judge/row.h"

// Borrows from the state's result, and from the arena that it was chosen with.
typedef struct {
    const MetricInfo *info; // of what is shown; NULL if the state lacks it
    const Metric *metric;   // what is judged: for a rate, the timing that it was worked out from
    double amount;          // for a rate, the work that it divides by that time; else 0
} Choice;

// Whether the name, which may be NULL, asks for each tool's main time.
bool metric_is_main(const char *name);
// The main time of a pair of states, either of which may be NULL; NULL if they have none.
const MetricInfo *metric_main(const State *const states[SIDE_COUNT]);
// A metric's name or short name, or a summary's tag. The state may be NULL.
Choice metric_choose(const State *state, const char *name, Arena *arena);

// A copy whose summaries are so many times as large. Its samples are not.
const Metric *metric_scaled(const Metric *metric, double factor, Arena *arena);
