// The lasting slowdowns of a row's timeline, whatever its tolerance.
#pragma once

#include "core/judge/timeline.h"

// Sets the timeline's `plateaus` and `rises`, in the arena. It must have its movements. False
// slopes are controlled over `family` series in all.
void timeline_find_rises(Timeline *timeline, const Row *row, double family, Arena *arena);
