// The lasting slowdowns of a row's timeline, whatever its tolerance.
#pragma once

#include "core/judge/timeline.h"

// For one of the timeline's machines, once all have their plateaus. They go in the arena.
void rises_find(MachineSeries *machine, const Timeline *timeline, Arena *arena);
