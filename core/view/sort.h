// The orders that a view can put its rows in. Tied rows, and rows that lack the figure being sorted
// by, keep their input order.
#pragma once

#include "core/judge/row.h"

typedef enum {
    SORT_TRIAGE,
    SORT_DIFF,
    SORT_ABSDIFF,
    SORT_TIME,
    SORT_NOISE,
    SORT_NAME,
    SORT_INPUT,
    SORT_COUNT,
} SortKey;

// A row that a view shows, with the values that it is sorted by. It borrows the row.
typedef struct {
    const Row *row;
    uint32_t section; // its group's index in the selection
    uint32_t order;   // in the input
    int rank;         // lower first
    double size;      // within a rank, higher first; NAN last
} VisibleRow;

const char *sort_name(SortKey key);
bool sort_find(const char *name, SortKey *key, Error *error);

// Sorts by `rank`, then `size`, then `order`.
void visible_rows_sort(VisibleRow *entries, size_t count);
// Fills in the entry for the row at position `place` of the input, with its values for this sort
// key.
void visible_row_init(VisibleRow *entry, const Row *row, size_t section, size_t place, SortKey key);
// Sorts entries that visible_row_init made with the same key.
void visible_rows_sort_by_key(VisibleRow *entries, size_t count, SortKey key, bool reverse);
