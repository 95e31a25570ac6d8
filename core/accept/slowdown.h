// A history's slowdowns, under the tolerances and the latest run's verdicts.
#pragma once

#include "core/config/acceptance.h"
#include "core/judge/timeline.h"

// A count that left zero has an infinite step and ceiling. A level within this of the one that it
// went to, as a logarithm, is the same slowdown.
static const double REACH_FROM_ZERO = 0.25;

// A lasting slowdown of a history's row, which is open unless it is accepted.
typedef struct Slowdown {
    const Row *row;
    const MachineSeries *machine;
    const Rise *rise;           // of that machine
    const Acceptance *accepted; // or NULL
} Slowdown;

typedef struct {
    const Slowdown *items;
    size_t count;
} Slowdowns;

// Whether the row is still worse by its tolerance.
bool slowdown_lasts(const Slowdown *slowdown);
// What has lasted of its machine's steps from a run on, or from its own, and up to its last. Unlike
// its size, that includes what another machine had first.
double slowdown_size_since(const Slowdown *slowdown, size_t run);
// Whether the latest run's verdict is about it too: from the same level, with no later step.
bool slowdown_is_in_latest(const Slowdown *slowdown);
