// Finds a timer's tick from the samples that it gave. A CUDA event timer resolves 32 ns, yet most
// samples fall on multiples of 1.024 us. So the tick is the coarsest step whose multiples hold 70%
// of the samples, and not their greatest common divisor.
#pragma once

#include "core/stats/distribution.h"

#include <stdbool.h>

// The coarser of two distributions' ticks; 0 if neither shows one. Either may be empty.
double timer_tick(const Distribution sides[2]);
// Whether two medians differ by just one tick, which is weak evidence of a change.
bool one_tick_apart(double ref, double cmp, double tick);
