// The orders that rows can be put in. Ties, and rows that lack the figure, keep input order.
#pragma once

#include "core/base/error.h"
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

// A row that a view shows. It borrows the row.
typedef struct {
    const Row *row;
    uint32_t section; // its group's index in the selection
    uint32_t order;   // in the input
    int rank;         // lower first
    double size;      // within a rank, higher first; NAN last
} VisibleRow;

const char *sort_name(SortKey key);
bool sort_find(const char *name, SortKey *key, Error *error);

// By rank, size and order.
void visible_rows_sort(VisibleRow *picks, size_t count);
// The pick of the row that comes at this place in the input, with what the key sorts it by.
void visible_row_init(VisibleRow *pick, const Row *row, size_t section, size_t place, SortKey key);
// For picks that visible_row_init made with this key.
void visible_rows_sort_by_key(VisibleRow *picks, size_t count, SortKey key, bool reverse);
