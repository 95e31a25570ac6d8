// The total GPU time of each application, as a row like any other. It is the sum over the kernels
// that the filters leave, so it is made anew with each selection, and is not among the comparison's
// rows.
#pragma once

#include "core/session/comparison.h"

#define TOTAL_BENCHMARK "total GPU time"

typedef struct {
    const Row *total;          // among variants, the first of its pairs
    const Row *const *kernels; // the part of the caller's list that it is the sum of
    size_t kernel_count;
    bool is_accepted_with_kernels; // whose accepted slowdowns account for that of the total
} Application;

// All zeros if there is none.
typedef struct {
    VEC(Application) list;
    RowsRef *totals; // a reference, which keeps those rows alive and has what is accepted of them
    bool has_other_rows; // some that were given are not of an application
} Applications;

// The rows of one file must be adjacent. The comparison must not be busy.
Applications applications_of(const Comparison *comparison, const Row *const *rows, size_t count);
void applications_release(Applications *applications);

// The total that matters most to a gate; NULL if there is none.
const Row *applications_worst(const Applications *applications);
