// How much one launch of a row covers, as its grid and block or its bytes show. Nothing here keeps
// a pointer.
#pragma once

#include "core/judge/row.h"

typedef struct {
    double blocks, threads; // 1 where the file does not say
    double amount;          // the bytes of a copy, else the threads
} LaunchSize;

LaunchSize row_launch_size(const Row *row, Side side);

// Whether a kernel's new shapes have other grids than those that they pair with, but as many
// threads in all. They may then have only come in another order, and any equal grids are chance.
bool group_reorders_shapes(const Group *group);
// Whether a row that both sides have may have the same input on both: it has as many threads, or
// else as many blocks.
bool row_keeps_size(const Row *row, bool is_reordered);
