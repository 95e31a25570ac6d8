// What scatter and drift can be blamed for. They go both ways, and only so far: a change that is
// large, or that nothing matches in the other direction, is no evidence of either. Plain values.
#pragma once

#include "core/findings/observation.h"

#include <math.h>

// In standard errors of the row alone.
#define PLAIN 5.0
// About 9%.
#define LARGE_CHANGE 0.086

// The two furthest moves down and up that are not large. All zeros is none.
typedef struct {
    double furthest[2], next[2];
} Sway;

static inline void sway_add(Sway *sway, double offset) {
    bool is_up = offset > 0;
    double size = fabs(offset) < LARGE_CHANGE ? fabs(offset) : 0;
    sway->next[is_up] = greater(sway->next[is_up], lesser(size, sway->furthest[is_up]));
    sway->furthest[is_up] = greater(sway->furthest[is_up], size);
}

// Whether it is not large, and two others went half as far the other way.
static inline bool sway_explains(const Sway *sway, double offset) {
    return fabs(offset) < lesser(LARGE_CHANGE, 2 * sway->next[offset < 0]);
}
