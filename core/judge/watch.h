// Notices that a comparison's files have changed. It asks the file system rather than the kernel,
// which hears nothing of a cluster's other nodes. Plain values; all zeros is a new one.
#pragma once

#include "core/judge/comparison.h"

typedef struct {
    uint64_t seen, tried;
    int unsettled_looks;
} Watch;

// Call about twice a second. True, once for each change, when it is time to read them again.
bool watch_look(Watch *watch, const Comparison *comparison);
