// The selection's visible rows as a table for the screen. Its first columns say which row a line
// is, in names that are shortened so that the rows can still be told apart.
#pragma once

#include "ui/explorer.h"
#include "ui/table_view.h"

// What all the rows have in common, and so needs no column. It borrows the groups.
typedef struct {
    const Group *benchmark; // the first group, if all the rows are of one benchmark
    const Group *devices;   // the same, if all are of one device pair
    Buf constants;          // "BlockSize=64": the axes that have one value
} RowScope;

// For the rows that the explorer's list has on screen, of which there must be some. The caller
// releases the view, and the scope's constants.
TableView row_table_view(const Explorer *explorer, RowScope *scope);
void row_table_draw(TableView *view, const Explorer *explorer, Area headers);
// The width that the essential figures need.
int row_table_figures_width(const Selection *selection);
