// Which columns the table has, and how wide. Names give way before figures do.
#pragma once

#include "core/view/selection.h"

typedef enum {
    PART_BENCHMARK,
    PART_DEVICES,
    PART_AXIS,
    PART_AXES, // all of a row's values in one cell, where benchmarks have different axes
    PART_FIGURE,
    PART_GAUGE,
    PART_STATUS,
} PartKind;

typedef struct {
    PartKind kind;
    size_t index; // of the axis, or of the display's column
    char header[48];
    int need;        // as in Column
    int least, most; // the widths of its cells with the header cut, and with nothing cut
    int width;       // 0 if it is left out
} Part;

// Owns its parts; borrows the rest.
typedef struct {
    VEC(Part) parts;
    const Group *only_benchmark; // the first group, if all the rows are of one benchmark
    const Group *only_devices;   // the same, if all are of one device pair
    Buf constants;               // "BlockSize=64": the axes with one value, which get no column
    int gap;                     // between columns
    int scrolled_axes;           // axes scrolled out to the left
    bool has_more;               // axes are hidden on the right
} TablePlan;

// `first` to `end` are the rows on screen. The selection must not be empty.
void table_plan_init(TablePlan *plan, const Selection *selection, size_t first, size_t end,
                     int width, int scrolled_axes);
void table_plan_release(TablePlan *plan);

// The text of the cells that say which row it is.

// For a part of one of the first four kinds. Without a width yet, nothing is shortened.
void table_name(const TablePlan *plan, const Selection *selection, const Part *part, const Row *row,
                Buf *out);
// The row's axis values without their names, after the first few.
void table_axis_values(const Row *row, int skipped, bool is_cramped, Buf *out);
