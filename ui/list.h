// A cursor in a list that scrolls. Plain values; all zeros is the top.
#pragma once

#include "ui/event.h"
#include "ui/grid.h"

typedef struct {
    int cursor, top;
    int count;
    Area area; // where it was last drawn
} List;

void list_move(List *list, Motion motion);
// Puts the cursor on an item, and on the same line of the screen if it can.
void list_jump(List *list, int index);
// Scrolls so that the cursor is inside the area. Call it before drawing.
void list_place(List *list, Area area, int count);
// The end of the visible items, which start at `top`.
int list_end(const List *list);
Area list_line(const List *list, int index);
// The item under the mouse; -1 if there is none.
int list_item_at(const List *list, int x, int y);
// Moves the cursor to that item, and returns whether there is one.
bool list_point(List *list, int x, int y);
// The same, but returns whether the cursor was already on it.
bool list_click(List *list, int x, int y);
