// Notices that the files have changed, by polling: inotify hears nothing from a cluster's other
// nodes.
#pragma once

#include "core/load/inputs.h"

// All zeros is a new one.
typedef struct {
    uint64_t seen, tried;
    int unsettled_polls;
} Watch;

// Call about twice a second. True, once for each change, when it is time to read the files again.
bool watch_poll(Watch *watch, const Inputs *inputs);
