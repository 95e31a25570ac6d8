// A range of consecutive runs. Most rows of a long history are in few of its runs, so what is kept
// by run is stored only for a span: the runs from its first appearance to its last.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// From `first` up to `end`. All zeros is an empty one.
typedef struct {
    size_t first, end;
} RunRange;

static inline bool run_range_has(RunRange range, size_t run) {
    return run >= range.first && run < range.end;
}

static inline size_t run_range_length(RunRange range) {
    return range.end - range.first;
}

// The runs that are in both.
static inline RunRange run_range_overlap(RunRange a, RunRange b) {
    RunRange both = {a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
    return both.first < both.end ? both : (RunRange){0};
}

// The shortest range that has the runs of both.
static inline RunRange run_range_cover(RunRange a, RunRange b) {
    if (a.first == a.end || b.first == b.end)
        return a.first == a.end ? b : a;
    return (RunRange){a.first < b.first ? a.first : b.first, a.end > b.end ? a.end : b.end};
}
