// Groups the rows of tables by their keys, and weighs a further column against those groups. A
// column is given by its index in each table, or SIZE_MAX. A RowSets owns its arrays, and borrows
// the rest.
#pragma once

#include "core/tabular/cells.h"

typedef struct {
    const Cells *const *tables;
    size_t count;
    const size_t *value;      // the column that is compared
    uint64_t **own, **shared; // by table and row: a hash of all its keys, and of the shared ones
    uint32_t **firsts;        // likewise: the first row with all its keys; NULL until it is needed
} RowSets;

// With no keys yet.
RowSets row_sets_new(const Cells *const *tables, size_t count, const size_t *value);
// Rows of different tables pair by the keys that are shared. `is_text` is as in ColumnRole.
void row_sets_add_key(RowSets *sets, const size_t *column, bool is_text, bool is_shared);
void row_sets_release(RowSets *sets);

// Whether two rows of a table have the same keys.
bool row_sets_have_repeats(RowSets *sets);

// Counts of rows. Two numbers are close if they are within a quarter of each other. The last table
// is CMP, and the first or the one before it is REF.
typedef struct {
    size_t repeats;       // that only the column tells from an earlier row of their table
    size_t close_repeats; // of those, with a number close to that row's
    // How far the values of those are from that row's, as a share of the smaller; 0 with none.
    double median_gap, widest_gap;
    size_t paired;      // CMP's that REF has by the keys
    size_t recurring;   // of those, that REF has by the column too
    size_t unused;      // of those, with keys for which both leave the column empty throughout
    size_t close_pairs; // of those that do not recur, with a number close to REF's
    size_t lost;        // REF's that CMP has by the keys, but not by the column too
} ColumnEvidence;

ColumnEvidence row_sets_weigh(RowSets *sets, const size_t *column, bool is_text);

// How often the first table has the rarest of a column's values, and the commonest.
typedef struct {
    size_t least, most; // 0 unless it has several
} Balance;

// With `may_have_default`, an empty cell beside the column's only text is a value too.
Balance row_sets_balance(const RowSets *sets, const size_t *column, bool may_have_default);
