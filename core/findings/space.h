// A benchmark's axes as small numbers: every value of every axis that varies has a slot.
// All of it lives in the arena that space_init is given.
#pragma once

#include "core/findings/observation.h"

// Its slots are those of its values, then one for the rows that lack the axis.
typedef struct {
    size_t axis; // among the group's
    const AxisValue **values;
    size_t first, count;
    bool is_numeric; // and so rising
} Dimension;

typedef struct {
    Arena *arena;
    Dimension *dimensions;
    size_t dimension_count, slot_count, row_count;
    uint32_t *slots;
} Space;

// A row is known by its index among the observations, of which there must be some.
void space_init(Space *space, const Observation *observations, size_t count, Arena *arena);

// Each row's slot on one dimension.
static inline const uint32_t *space_column(const Space *space, size_t dimension) {
    return space->slots + dimension * space->row_count;
}
