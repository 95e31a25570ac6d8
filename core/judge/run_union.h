// Repeated runs of one program, seen as one result that has every state of any of them. A run that
// crashed halfway thus loses no row. It borrows the runs.
#pragma once

#include "core/model/result.h"

typedef VEC(const Result *) Results;

typedef struct {
    const Result *result; // the only run itself, if there is just one; NULL if there is none
    const Result **runs;
    size_t run_count;
    const State ***origins; // by benchmark; then by state, and within that by run
    Result *merged;         // owned; or NULL
    Arena arena;
} RunUnion;

void run_union_init(RunUnion *all, const Result *const *runs, size_t count);
void run_union_release(RunUnion *all);

// What one run has for a state of `all->result`; NULL if it lacks the state.
const State *run_union_origin(const RunUnion *all, const Benchmark *benchmark, const State *state,
                              size_t run);
