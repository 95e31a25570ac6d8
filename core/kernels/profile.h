// A profile: the launches that a profiler recorded, with their counters, grouped by kernel and then
// by device, shape and NVTX range. A Result keeps its profile, since which launches are repeats of
// each other depends on what it is compared with. NcuLaunches and NcuProfile own everything that
// they point to. Their text is not yet sanitised for display.
#pragma once

#include "core/base/map.h"
#include "core/base/vec.h"
#include "core/base/wake_pipe.h"
#include "core/model/metric.h"

typedef struct {
    MetricInfo info;
    size_t index; // into a launch's values
} NcuCounter;

typedef struct {
    // The cells as the export has them, and "" where it has none. Equal strings are shared.
    const char *kernel, *grid, *block, *pushed_ranges, *started_ranges;
    const char *device_name, *capability;
    const char *bytes;  // the size of a copy or a memset in a trace
    double device;      // its id; 0 if the export does not say
    size_t table;       // which of the export's tables lists it
    VEC(double) values; // in base units; use ncu_launch_value
    // In a trace it stands for all the launches that differ only in their durations. Else empty.
    VEC(double) durations;
} NcuLaunch;

typedef struct {
    Arena arena;
    VEC(NcuLaunch *) launches;
    VEC(NcuCounter *) counters;
    Map counters_by_name;
    Map texts; // owns the launches' strings
    Strings warnings;
    bool is_trace; // of a whole application, which has none of the counters that a roofline needs
    bool has_whole_microseconds; // as its timer records no less
    const char *error;           // the first that ncu printed; or NULL
} NcuLaunches;

// Copies the launch and its strings, where NULL stands for "", and takes over its values.
NcuLaunch *ncu_launches_add(NcuLaunches *launches, NcuLaunch launch);
// The counter of that name, which is added if it is new.
const NcuCounter *ncu_launches_counter(NcuLaunches *launches, MetricInfo info);
void ncu_launches_release(NcuLaunches *launches);

// NAN if the launch has none, or the counter is NULL or unknown.
double ncu_launch_value(const NcuLaunch *launch, const NcuCounter *counter);
double ncu_launch_value_named(const NcuLaunches *launches, const NcuLaunch *launch,
                              const char *name);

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
    Map kernels_by_name, states_by_key;
    VEC(NcuKernel *) kernels; // in order of first launch
    // The range of its result's warnings that say which counters it lacks.
    size_t first_counter_warning, end_counter_warning;
} NcuProfile;

// Takes the launches over, and leaves them empty. After a cancellation the profile is incomplete.
NcuProfile *ncu_profile_new(NcuLaunches *launches, const Cancellation *cancellation);
void ncu_profile_free(NcuProfile *profile);
// Releases the lists. The states themselves have another owner.
void ncu_states_release(NcuStates *states);
