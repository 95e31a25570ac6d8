// One executable's turn: it is profiled, or its report is reused.
#pragma once

#include "src/profile/target.h"

// Borrows both pointers.
typedef struct {
    const ProfileOptions *options;
    const char *ncu;
    bool has_warned_of_aslr;
} Batch;

// Sets the target's outcome. `label` is "[3/12] name". An interrupt must have been deferred.
void batch_step(Batch *batch, Target *target, const char *label);
