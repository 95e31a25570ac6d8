// The two inner steps of matching: the axes of a benchmark, and the states of a device pair.
#pragma once

#include "core/judge/row.h"

// Each puts what it makes in the arena.
void match_axes(Group *group, Arena *arena);
void match_states(Group *group, Arena *arena);
