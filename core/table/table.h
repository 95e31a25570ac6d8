// The one kind of table behind every list, on screen and in a report. A table is a list of items
// and a list of columns. It stores no cells: a renderer asks for those that it shows.
#pragma once

#include "core/view/selection.h"

typedef enum { WEIGHT_PLAIN, WEIGHT_STRONG, WEIGHT_FAINT } Weight;

// One Cell serves for any number of calls to table_cell. All zeros is a new one, and the caller
// releases `text`.
typedef struct {
    // What the column's function is given.
    const Selection *selection;
    const void *item;
    size_t argument;
    int room; // the width that the text should keep to, if it is a name

    // What it fills in.
    Buf text;         // safe to show
    const char *note; // static text that follows it, such as the mark of a tie; or NULL
    Status status;    // whose colour or mark it has; STATUS_COUNT for none
    Weight weight;
} Cell;

typedef enum {
    COLUMN_OF_NAMES, // users' text, which each renderer must keep from being read as markup
    COLUMN_OF_WORDS,
    COLUMN_OF_FIGURES, // aligned right
} ColumnKind;

typedef struct {
    const char *header; // safe to show
    ColumnKind kind;
    void (*fill)(Cell *cell);
    size_t argument; // for `fill`: an axis, a side, a variant
} Column;

// It borrows the selection and the items, and owns the rest.
typedef struct {
    const Selection *selection;
    const void *items;
    size_t item_size, count;
    VEC(Column) columns;
    Arena arena; // the headers, and any items that were made for the table
} Table;

// Copies the header.
void table_add_column(Table *table, Column column);
void table_release(Table *table);

// Makes the cell, and returns its text. `room` is INT_MAX for no limit.
const char *table_cell(const Table *table, size_t line, size_t column, int room, Cell *cell);

// For a table whose items begin with a pointer to a row.
static inline const Row *cell_row(const Cell *cell) {
    return *(const Row *const *)cell->item;
}
