// Chooses the table's columns and their widths. On a narrow screen, names are shortened before the
// essential numbers are dropped.
#pragma once

#include "core/table/columns.h"
#include "core/view/selection.h"

// The kinds before COLUMN_NUMBER identify the row, and are called names.
typedef enum {
    COLUMN_BENCHMARK,
    COLUMN_DEVICES,
    COLUMN_AXIS,
    COLUMN_OCCURRENCE, // "#2", for a state that repeats another's axis values
    COLUMN_ALL_AXES,   // all of a row's axis values combined, for benchmarks with different axes
    COLUMN_NUMBER,     // one of the view's display columns
    COLUMN_GAUGE,
    COLUMN_STATUS,
} TableColumnKind;

typedef struct {
    TableColumnKind kind;
    size_t index; // of the axis, or of the display's column
    char header[48];
    int need;            // as in DisplayColumn: the higher it is, the sooner the column is dropped
    int least, most;     // the width that fits every cell, and the width that also fits the header
    int distinguishing;  // the width in which its axes tell the rows on screen apart; 0 if they
                         // don't
    bool is_of_one_side; // a figure that the change is worked out from
    int width;           // 0 if the column is dropped
} TableColumn;

// Owns `columns` and `constants`, and borrows the groups from the selection.
typedef struct {
    VEC(TableColumn) columns;
    const Group *only_benchmark; // the first group, if all the rows are of one benchmark
    const Group *only_devices;   // the same, if all are of one device pair
    Buf constants;               // "BlockSize=64": the axes with one value, which get no column
    int gap;                     // between columns
    int scrolled_axes;           // the number of axes hidden on the left
    bool has_more;               // axes are hidden on the right
} TableLayout;

// `first` to `end` are the rows on screen. The selection must not be empty.
void table_layout_init(TableLayout *layout, const Selection *selection, size_t first, size_t end,
                       int width, int scrolled_axes);
void table_layout_release(TableLayout *layout);
