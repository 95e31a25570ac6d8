// A profile's launches, grouped by kernel and then by device, shape and NVTX range. A Result keeps
// its profile, since which launches are repeats of each other depends on what it is compared with.
// The profile owns everything that it points to. Its text is not yet sanitised for display.
#pragma once

#include "core/kernels/launches.h"

// Launches of one kernel that become one state.
typedef struct {
    int device;
    const char *grid, *block, *range; // "" if there is none
    size_t index;                     // among its kernel's states
    size_t number;                    // its value on LAUNCH_AXIS; 0 for none
    const char *bytes;                // as in NcuLaunch
    VEC(const NcuLaunch *) launches;
} NcuState;

typedef VEC(NcuState *) NcuStates;

typedef struct {
    const NcuLaunch *launch;
    const NcuState *state;
} KernelLaunch;

typedef struct NcuKernel {
    const NcuLaunches *launches; // of the whole profile
    const char *name, *bare_name;
    NcuStates states;
    VEC(KernelLaunch) in_order;
} NcuKernel;

typedef struct NcuProfile {
    NcuLaunches launches;
    Arena arena;
    VEC(NcuKernel *) kernels; // in order of first launch
    // The range of its result's warnings that say which counters it lacks.
    size_t first_counter_warning, end_counter_warning;
} NcuProfile;

// Takes the launches over, and leaves them empty. After a cancellation the profile is incomplete.
NcuProfile *ncu_profile_new(NcuLaunches *launches, const Cancellation *cancellation);
void ncu_profile_free(NcuProfile *profile);
// Releases the lists. The states themselves are in an arena.
void ncu_states_release(NcuStates *states);
