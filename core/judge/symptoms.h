// Signs of a bad measurement in one side's samples: too few, a coarse timer, two modes, drift,
// warm-up and throttling. nvtui-verdicts(7) has the limits.
#pragma once

#include "core/judge/samples.h"

// Plain values. Each figure is 0 unless its symptom shows.
typedef struct {
    size_t few;             // the number of samples, if that is too few
    double coarseness;      // the timer's tick over the median
    double modes[2];        // their medians
    double upper_share;     // of the samples, in the upper mode
    double drift;           // from the first fifth of the run to the last
    double warm_up;         // the first samples over the rest
    double clocks[2];       // the usual clock, and the throttled one
    double throttled_share; // of the samples
} Symptoms;

// The side's times must have been loaded. `tick` is 0 if there is none.
Symptoms symptoms_find(Samples *samples, Side side, double tick);
// Adds a phrase for each.
void symptoms_describe(const Symptoms *found, Unit unit, Strings *phrases);
