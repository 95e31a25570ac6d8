// Shows any Table on the screen: measures its lines, shares the width among its columns by their
// priorities, and draws it. Names are shortened before the essential figures are dropped.
#pragma once

#include "core/table/table.h"
#include "ui/list.h"

// A value can be told from the others of its axis in about this width.
enum { SHORT_VALUE = 8 };

// Which columns are in sight. A screen keeps this between frames; all zeros is the leftmost.
typedef struct {
    int axes;     // how many are scrolled out to the left
    size_t first; // of the KEEP_IN_TURN columns, the first that is shown
} TableScroll;

typedef struct ColumnFit ColumnFit;

// It lives for one frame, and owns its table.
typedef struct {
    Table table;
    // The caller may set these before table_view_fit.
    TableScroll scroll; // the fit clamps it
    int margin;         // on the left of every line; 1 at first
    bool keeps_gaps;    // of two spaces, since with one, columns of phrases read as one phrase
    bool has_cursor;    // among the KEEP_IN_TURN columns
    size_t cursor;      // which of those

    // What the fit has hidden on the right.
    bool has_more_axes;
    size_t more_in_turn;

    ColumnFit *fits;
    int width, gap;
    Cell cell;
} TableView;

// Takes the table, and measures its lines from `first` up to `end`, which are those on screen.
TableView table_view(Table table, int first, int end);
// Also measures other items of the table's kind, so that scrolling seldom moves a column.
void table_view_measure(TableView *view, const void *items, size_t count, bool only_names);
void table_view_fit(TableView *view, int width);
void table_view_release(TableView *view);

// Each takes a whole line of the screen.
void table_draw_headers(TableView *view, Area line);
void table_draw_line(TableView *view, int index, Area line, bool is_current);
// The headers and the lines of a list that has been placed, with its cursor if it has the focus.
void table_draw(TableView *view, Area headers, const List *list, bool has_focus);
// The KEEP_IN_TURN column at `x`, counted from the start of a line; SIZE_MAX if there is none.
size_t table_column_at(const TableView *view, int x);
