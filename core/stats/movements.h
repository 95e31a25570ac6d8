// Names what happened in a segmented series: a step, a return to an earlier level, a slow creep, or
// a spike of one run.
#pragma once

#include "core/stats/change_points.h"

typedef enum { MOVEMENT_STEP, MOVEMENT_RETURN, MOVEMENT_CREEP, MOVEMENT_SPIKE } MovementKind;

typedef struct {
    MovementKind kind;
    uint32_t run;       // the first at the new level; of a creep, at its first step
    uint32_t other_run; // a creep's last step, or the last run at the level returned to; else `run`
    uint32_t steps;     // 1, but for a creep
    double size;        // the logarithm of the new level over the old
} Movement;

// The list is in the arena, in no particular order. The last run is never a spike, since nothing
// shows yet that the series comes back.
const Movement *movements_of(const TimeSeries *series, size_t *count, Arena *arena);
