// The exact metrics of a row, such as its peak memory, that got worse. A comparison of times would
// not show them.
#pragma once

#include "core/judge/row.h"

struct ExactChange {
    const MetricInfo *info;
    double values[SIDE_COUNT];
    const ExactChange *next; // of the same row; or NULL
};

// Sets the row's `worsened`, in the arena. A kernel gets none: it has thousands of such counters.
void row_find_exact_changes(Row *row, Arena *arena);
// As a share of the smaller value; infinite from or to zero.
double exact_change_size(const ExactChange *change);
