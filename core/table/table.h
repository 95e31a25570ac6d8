// The one kind of table behind every list, on screen and in a report. A table is a list of items
// and a list of columns. It stores no cells: a renderer asks for those that it shows.
#pragma once

#include "core/view/selection.h"

typedef struct Table Table;

// Only a screen's cells are warnings.
typedef enum { WEIGHT_PLAIN, WEIGHT_STRONG, WEIGHT_FAINT, WEIGHT_WARNING } Weight;

// What only a screen makes use of. All zeros is a plain cell.
typedef struct {
    bool spans;             // the text runs on to the end of the line, over the other columns
    double share;           // of a gauge that is filled
    uint32_t worse, better; // a bit for each character that has the colour of SLOW, or of FAST
    // A cell that lists several names has shorter forms: the width that it needs without labels,
    // the width that just tells it from other cells, and how many names it has.
    int bare_width, least_width, parts;
} CellDetails;

// One Cell serves for any number of calls to table_cell. All zeros is a new one, and the caller
// releases `text`.
typedef struct {
    // What the column's function is given.
    const Table *table;
    const Selection *selection;
    const void *item;
    size_t argument;
    int room; // the width that the text should keep to, if it is a name

    // What it fills in.
    Buf text;         // safe to show
    const char *note; // static text that follows it, such as the mark of a tie; or NULL
    Status status;    // whose colour or mark it has; STATUS_COUNT for none
    Weight weight;
    CellDetails details;
} Cell;

typedef enum {
    COLUMN_OF_NAMES, // users' text, which each renderer must keep from being read as markup
    COLUMN_OF_WORDS,
    COLUMN_OF_FIGURES, // aligned right
    COLUMN_OF_GAUGES,  // on a screen only
} ColumnKind;

// A column's priority on a narrow screen, where the last of these gives way first.
typedef enum {
    KEEP_ALWAYS,
    KEEP_FOR_ROWS,  // unless the lines could not be told apart beside it
    KEEP_FOR_NAMES, // unless it leaves hardly any room for the names
    KEEP_USEFUL,    // these three go before a name is shortened, and are drawn faint
    KEEP_EXTRA,
    KEEP_SPARE,
    KEEP_IN_TURN, // as many of these as fit are shown, and the rest can be scrolled to
} Keep;

typedef struct {
    const char *header; // safe to show
    ColumnKind kind;
    void (*fill)(Cell *cell);
    size_t argument; // for `fill`: an axis, a side, a variant

    // The rest are for a screen, and optional.
    const char *short_header;
    Keep keep;
    int width;      // of a usual cell, so that no column moves as the lines scroll
    int name_width; // down to which it is shortened before any other name is cut further
    bool is_axis;   // it can be scrolled out, and is hidden first if it tells no lines apart
} Column;

// It borrows the selection and the items, and owns the rest.
struct Table {
    const Selection *selection;
    const void *items;
    size_t item_size, count;
    VEC(Column) columns;
    bool is_on_screen;  // its cells have signs, marks and colours that a report leaves out
    double full_change; // the largest |log ratio| that its gauges show
    Arena arena;        // the headers, and any items that were made for the table
};

// Copies the headers.
void table_add_column(Table *table, Column column);
void table_add_columns(Table *table, const Column *columns, size_t count);
void table_release(Table *table);

// Makes the cell, and returns its text. `room` is INT_MAX for no limit.
const char *table_cell(const Table *table, size_t line, size_t column, int room, Cell *cell);

// For a table whose items begin with a pointer to a row.
static inline const Row *cell_row(const Cell *cell) {
    return *(const Row *const *)cell->item;
}

// For a table of a pivot's cells.
static inline const PivotCell *cell_pivot(const Cell *cell) {
    return cell->item;
}

static inline const Standing *cell_standing(const Cell *cell) {
    return cell_row(cell)->standing;
}

static inline void cell_add(Cell *cell, Label label) {
    buf_add(&cell->text, label.text);
}
