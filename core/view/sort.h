// The orders that rows can be put in. Ties, and rows that lack the figure, keep input order.
#pragma once

#include "core/base/error.h"
#include "core/compare/row.h"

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
} Pick;

const char *sort_name(SortKey key);
bool sort_find(const char *name, SortKey *key, Error *error);

// For qsort: by rank, size and order.
int pick_compare(const void *a, const void *b);
// The picks come in input order, but for REMOVED rows, which may be anywhere.
void sort_picks(Pick *picks, size_t count, SortKey key, bool reverse);
