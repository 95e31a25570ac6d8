// Every metric of a row's two states, those that moved most first. It borrows from the results.
#pragma once

#include "core/judge/row.h"

typedef struct {
    const MetricInfo *info;
    double values[SIDE_COUNT]; // NAN on a side that lacks it
    size_t order;              // in the state
} Move;

typedef VEC(Move) Moves;

// By the factor between the sides. Then come those that changed and have none, as from zero; then
// the rest. The caller releases the list.
Moves moves_of(const Row *row);
// (cmp - ref) / ref; NAN unless both are above zero.
double move_diff(const Move *move);
