// The lines of the tree: "All", each benchmark, and under an open one its device pairs.
// All zeros is an empty one. It borrows the selection's groups.
#pragma once

#include "core/view/selection.h"

#include <limits.h>

typedef enum { NODE_ALL, NODE_BENCHMARK, NODE_DEVICES } NodeKind;

typedef struct {
    NodeKind kind;
    const Group *group; // a benchmark's first; NULL for "All"
    Totals totals;
    bool is_open;
} Node;

typedef struct {
    VEC(Node) nodes;
    VEC(uint64_t) toggled; // benchmarks opened or closed by hand
    size_t focused;        // the node that the view's focus is on
} Outline;

// Under the triage sort, the benchmarks with the most SLOW rows lead, then those with FAST ones.
void outline_build(Outline *outline, const Selection *selection);
// Shows after the next outline_build.
void outline_toggle(Outline *outline, const Group *group);
void outline_release(Outline *outline);

// The benchmark, after its file unless there is only one. If that is wider than `room`, a file
// that holds no other benchmark stands for it alone.
void benchmark_label(const Selection *selection, const Group *group, int room, Buf *out);
