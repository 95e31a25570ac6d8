// Works out which machine each round of a benchmark ran on, from what its results record.
#pragma once

#include "core/judge/machine_series.h"

// In the arena. There is at least one machine.
const Machines *machines_of(const Group *group, Arena *arena);
