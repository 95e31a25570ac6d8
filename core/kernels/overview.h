// What an engineer looks at first in a kernel's counters, in words: throughputs, traffic, hit
// rates, occupancy, resources and stalls, and a sentence on how they changed. Lines are plain
// values.
#pragma once

#include "core/base/number.h"
#include "core/kernels/roofline.h"

typedef struct {
    Label label;
    Label cells[SIDE_COUNT];   // "n/a" on a side that lacks it
    double values[SIDE_COUNT]; // NAN there, and for a line that is not a number
    MetricInfo info;
    bool has_moved; // by enough to matter
} OverviewLine;

typedef VEC(OverviewLine) Overview;

// The lines that either state has the counters for. Either may be NULL. The caller releases the
// list. Unless `missing` is NULL, it gets the names of the other lines, with commas between.
Overview overview_of(const State *const states[SIDE_COUNT], Buf *missing);
// Adds clauses such as "registers 64 → 36", each after "; " unless `out` is empty.
void overview_describe_change(const State *const states[SIDE_COUNT], Buf *out);
// "compute", "memory", "compute and memory" or "latency"; NULL if the counters do not tell.
const char *overview_bound(const State *state);
// Whether that changed, in which case overview_describe_change says so.
bool overview_has_new_bound(const State *const states[SIDE_COUNT]);
// The counters to collect besides the roofline's, each after a comma. ncu adds those of the launch,
// such as its registers, by itself.
void overview_counters(Buf *out);
