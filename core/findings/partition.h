// A benchmark's rows, split into parts that each moved as one. The first part is the background.
// Each of the others is a box cut from an earlier part, and owns the rows that it took and that
// were not taken from it in turn. All of it lives in the space's arena.
#pragma once

#include "core/findings/box.h"
#include "core/findings/level.h"

enum { MOST_PARTS = 12 };

// The chi-square that a region needs on top of its cost: three standard errors.
#define LEAST_EVIDENCE 9.0

typedef struct {
    bool *box;
    RowSet own;
    double change;
} Part;

typedef struct {
    const Space *space;
    double *changes, *variances, *spare; // by row
    Sums sums;
    Part parts[MOST_PARTS];
    size_t count;
} Partition;

// The caller then fills in the changes and variances.
void partition_init(Partition *partition, const Space *space);
// Starts afresh, from a background at this level.
void partition_split(Partition *partition, double background);
