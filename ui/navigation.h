// The keys and mouse actions that move among rows, panes and screens, and the history that lets Esc
// undo a drill-down.
#pragma once

#include "ui/event.h"
#include "ui/explorer.h"

// Where a screen's cursors were before a drill-down, and the function that puts them back.
typedef struct Bookmark {
    void (*restore)(Explorer *explorer, const struct Bookmark *bookmark);
    List lines, columns;
} Bookmark;

// Shows the table after the view has been narrowed to a finding or a group, and records the way
// back. Takes ownership of the filter.
void drill_down(Explorer *explorer, DrillDownFilter filter, Bookmark bookmark);
void history_clear(Explorer *explorer);

void move_row_cursor(Explorer *explorer, Motion motion);
void handle_mouse(Explorer *explorer, Event event);

// Actions of the key table.
void next_change(Explorer *explorer);
void previous_change(Explorer *explorer);
void switch_pane(Explorer *explorer);
void open_current(Explorer *explorer);
void choose_first_axis(Explorer *explorer);
void choose_second_axis(Explorer *explorer);
void toggle_mark(Explorer *explorer);
void clear_marks(Explorer *explorer);
void go_back(Explorer *explorer);
void close_or_quit(Explorer *explorer);
