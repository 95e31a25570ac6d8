// Profiles one executable under Nsight Compute, or reuses its stored report.
#pragma once

#include "src/profile/target.h"

// What the targets of one `nvtui profile` share. Borrows both pointers.
typedef struct {
    const ProfileOptions *options;
    const char *ncu;
    bool has_warned_of_aslr;
} ProfileBatch;

// Sets the target's outcome. `label` is "[3/12] name". Call interrupt_defer first.
void profile_target(ProfileBatch *batch, Target *target, const char *label);
