// The orders of a view's rows, and of an axis's values. Tied rows, and rows that lack the figure
// being sorted by, keep their input order.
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

// Returns each text's position in the order in which a pivot, a legend or a menu lists an axis's
// values, in an array that the caller frees. Numbers come first, rising. Texts that differ only in
// their numbers, such as "512x512" and "4096x4096", stand together in natural order. Other texts
// keep their input order, which is often the meaningful one: "small", "medium", "large". NULL texts
// come last.
size_t *value_ranks(const char *const *texts, size_t count);
