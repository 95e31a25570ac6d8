// The options that make an NVBench or a Google Benchmark program run only some of its states.
//
// The options never leave out a state that was asked for, but they may take in others. NVBench runs
// every combination of the axis values that it is given, and its syntax cannot spell every value.
#pragma once

#include "core/base/error.h"
#include "core/model/result.h"

typedef struct {
    const Benchmark *benchmark;
    const State *state; // NULL for all of an NVBench benchmark's
} SubsetItem;

// Some states of one result, in the order in which to run them. It owns the list of items, and
// borrows the rest.
typedef struct {
    const Result *result;
    const char *const *options; // that the program was given when it wrote the result
    size_t option_count;
    VEC(SubsetItem) items; // at least one; those of a benchmark are adjacent
} Subset;

typedef enum {
    // All the options, for the very executable that wrote the result. The output options are left
    // out. Benchmarks that share a name keep their places among their namesakes.
    SUBSET_SAME_BUILD,
    // The same for a program that may be rebuilt first, so names are preferred to indices.
    SUBSET_ANY_BUILD,
    // Only the words to append to the earlier options. They survive a shell's field splitting.
    SUBSET_APPENDED,
} SubsetUse;

// Appends to `words`, which the caller releases in any case. Fails if the program cannot be told.
bool subset_options(const Subset *subset, SubsetUse use, Strings *words, Error *error);

// Appends the options that make the tool write its result to this path, samples included.
void add_output_options(Tool tool, const char *path, Strings *words);
// Whether NVBench's options name a benchmark or set an axis.
bool nvbench_options_select(const char *const *options, size_t count);
