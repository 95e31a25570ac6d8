// A kernel's time over all its launches, and their number, as metrics. Every reader of kernels
// records them, so that what is built on them does not depend on the profiler.
#pragma once

#include "core/model/builder.h"

#define TOTAL_METRIC "total"
#define LAUNCHES_METRIC "launches"
#define TOTAL_INFO ((MetricInfo){TOTAL_METRIC, .unit = UNIT_SECONDS})
#define LAUNCHES_INFO ((MetricInfo){LAUNCHES_METRIC, .unit = UNIT_COUNT})

// For a summary that has no launches: marks a benchmark with a normalised name as a kernel.
void kernel_set_bare_name(Builder *builder, Benchmark *kernel);

// Whether the name, which may be NULL, is that of one of the two.
bool metric_is_kernel_total(const char *name);
// Each is NAN if the state is NULL or does not record it.
double kernel_total_time(const State *state);
double kernel_launch_count(const State *state);
