// The grid that a timer puts its samples on. A CUDA event timer resolves 32 ns, yet most samples
// fall on multiples of 1.024 us, so the tick is the coarsest step that holds 70% of them, not
// their common divisor.
#pragma once

#include "core/judge/distribution.h"

// The coarser of the two sides' ticks; 0 if neither shows one. A side may be empty.
double timer_tick(const Distribution sides[SIDE_COUNT]);

// Whether two medians are neighbours on the grid, which is weak evidence of a change.
bool one_tick_apart(double ref, double cmp, double tick);
