// Reads the kernel launches of an Nsight Compute export, with their counters, from either of its
// pages. NcuLaunches owns everything that it points to. Its text is not yet sanitised for display.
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
    const char *bytes;  // the size of a copy or a memset in a trace of Nsight Systems; else NULL
    double device;      // its id; 0 if the export does not say
    size_t table;       // which of the export's tables lists it
    VEC(double) values; // in base units; use ncu_launch_value
} NcuLaunch;

typedef struct {
    Arena arena;
    VEC(NcuLaunch *) launches;
    VEC(NcuCounter *) counters;
    Map counters_by_name;
    Strings warnings;
    bool is_trace;     // of Nsight Systems, which has none of the counters that a roofline needs
    const char *error; // the first that ncu printed; or NULL
} NcuLaunches;

// Release the launches whether or not it succeeds. The text must have a NUL after it. After a
// cancellation they are incomplete.
bool ncu_launches_read(NcuLaunches *launches, const char *text, size_t length,
                       const Cancellation *cancellation, Error *error);
void ncu_launches_release(NcuLaunches *launches);

// NAN if the launch has none, or the counter is NULL.
double ncu_launch_value(const NcuLaunch *launch, const NcuCounter *counter);
