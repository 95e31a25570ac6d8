// What a reader should know about how a group was matched.
#pragma once

#include "core/judge/row.h"

// Each gives NULL if there is nothing to say, and else a text in the arena.
const char *axis_warning(const Group *group, Arena *arena);
const char *device_warning(const Group *group, Arena *arena);
// For sides that ran on different numbers of devices.
const char *pairing_warning(const Group *group, Arena *arena);
