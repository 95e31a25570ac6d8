// The total GPU time of profiled kernels on each side, the kernels that make up its change, and
// what changed about a kernel, in words. The caller releases `kernels`, which borrows the rows.
#pragma once

#include "core/judge/row.h"

typedef struct {
    double seconds[SIDE_COUNT], launches[SIDE_COUNT];
} LaunchTotals;

// One kernel, on all its devices.
typedef struct {
    const Row *row; // whose time changed most
    LaunchTotals totals;
    bool has_moved; // a row changed beyond its noise, or only one side has it
} KernelTime;

// All zeros if no row is a kernel's.
typedef struct {
    LaunchTotals totals;
    VEC(KernelTime) kernels; // those worth naming first, by the size of their change; then the rest
    size_t named;            // how many are worth naming
    size_t untimed;          // rows left out of the times, since a launch has no duration
} GpuTime;

// The rows of one benchmark must be adjacent. A side's repeated runs count once, by their median.
void gpu_time_init(GpuTime *time, const Row *const *rows, size_t count);

// CMP's time less REF's, with its sign: "+254.432 us".
Label launch_totals_difference(const LaunchTotals *totals);
// "4.100 ms → 4.510 ms (+10.0%)", and " in 5 → 20 launches" if their number changed.
void launch_totals_describe(const LaunchTotals *totals, Buf *out);
// Those of the kernels from this index on.
LaunchTotals gpu_time_of_rest(const GpuTime *time, size_t first);

// Whether both sides launched the row's kernel, a different number of times. Sets the numbers.
bool row_launches_differ(const Row *row, double launches[SIDE_COUNT]);
// What differs between a kernel's sides, as in "block 256 → 512; registers 64 → 36; now bound by
// memory, not compute"; without counters, only in its name and shape. Adds nothing if nothing does,
// or if the row is not a kernel's on both sides.
void row_describe_kernel_change(const Row *row, bool with_counters, Buf *out);
