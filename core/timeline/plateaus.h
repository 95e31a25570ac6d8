// The plateaus of a row's machines: the levels between which its slowdowns are measured.
#pragma once

#include "core/judge/timeline.h"

// For one of the timeline's machines, which must have its movements. They go in the arena. False
// slopes are controlled over `family` series in all.
void plateaus_find(MachineSeries *machine, const Timeline *timeline, double family, Arena *arena);

// A step of this size, as a logarithm, is more than a single run is off by luck.
static const double LARGE_STEP = 0.1;
