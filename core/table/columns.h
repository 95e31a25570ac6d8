// The figures that a table shows between a row's axis values and its status. Static data.
#pragma once

#include "core/base/number.h"
#include "core/view/selection.h"

typedef struct {
    const char *header;
    const char *short_header; // for a screen
    Side side;
    Label (*format)(const Row *row, Side side);
    int width; // of a usual cell, so that a screen need not shift as it scrolls
    int need;  // on a narrow screen the highest goes first; 1 only after the names; 0 never
    bool is_text;
    bool wants_plus; // on a screen; the scripts print none
} DisplayColumn;

enum { DISPLAY_COLUMN_LIMIT = 7, INTERVAL_NEED = 2 };

typedef struct {
    const char *name;
    size_t count;
    DisplayColumn columns[DISPLAY_COLUMN_LIMIT];
} Display;

const Display *display_default(void);
// For a result that is only browsed.
const Display *display_one_sided(void);
// In place of the default, for rows with timelines.
const Display *display_history(void);
// The view's columns, unless there is only one side to show.
const Display *selection_display(const Selection *selection);
// How many of those columns are shown. The last is the interval, which the scripts do not print.
size_t selection_column_count(const Selection *selection);
// Of the columns that make it what it is.
int display_essential_width(const Display *display);

// The header, with what the metric is in the place of "Time".
Label column_header(const char *header, const MetricInfo *metric);
Label column_cell(const DisplayColumn *column, const Row *row);
Label column_screen_cell(const DisplayColumn *column, const Row *row);
