// A comparison inside one result: the states with one value of an axis against those with another.
#pragma once

#include "core/base/error.h"
#include "core/judge/row.h"

// All zeros is none. It borrows its strings.
typedef struct {
    const char *spec; // as given
    const char *axis;
    const char *values[SIDE_COUNT];
} Versus;

// "AXIS=A,B". The strings are put in the arena.
bool versus_parse(Versus *versus, const char *spec, Arena *arena, Error *error);

// If it names the device and two ids, sets them.
bool versus_devices(const Versus *versus, int ids[SIDE_COUNT]);
// The value that the side asks for, if the benchmark has the axis and that value; else NULL.
const AxisValue *versus_value(const Versus *versus, Side side, const Axis *axis);
