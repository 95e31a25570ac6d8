// Groups the rows of a table by their keys, and weighs a further column against those groups. A
// RowSets owns its arrays, and borrows the table.
#pragma once

#include "core/tabular/cells.h"

// Each array has a hash for each row.
typedef struct {
    const Cells *cells;
    uint64_t *own;    // of all its keys so far
    uint64_t *shared; // of those that the other side has too
} RowSets;

// With no keys yet.
RowSets row_sets_new(const Cells *cells);
// Both sides must add their shared keys in the same order.
void row_sets_add_key(RowSets *sets, size_t column, bool is_shared);
void row_sets_release(RowSets *sets);

// Counts of rows. Two numbers are close if they are within a quarter of each other.
typedef struct {
    size_t repeats;       // that only the column tells from an earlier row of their table
    size_t close_repeats; // of those, with a number close to that row's
    size_t paired;        // CMP's that REF has by the keys
    size_t recurring;     // of those, that REF has by the column too
    size_t close_pairs;   // of the others, with a number close to REF's
} ColumnEvidence;

// `columns` has its index on each side, or SIZE_MAX.
ColumnEvidence row_sets_weigh(const RowSets sides[SIDE_COUNT], const size_t columns[SIDE_COUNT]);

// For each hash, the index of the first that is equal. The caller frees the array.
uint32_t *first_occurrences(const uint64_t *hashes, size_t count);
