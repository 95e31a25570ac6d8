// The tables of a selection, in any mode. The caller releases each with table_release.
#pragma once

#include "core/table/table.h"

// Some rows of one group, of which there must be one: the axes, and then the mode's figures.
Table rows_table(const Selection *selection, const Row *const *rows, size_t count);
// For a table of rows: adds a column of their labels, if any of them has one.
void table_add_labels(Table *table, const char *header);
// A line for each cell of the selection's pivot.
Table pivot_table(const Selection *selection);
Table pivot_table_on_screen(const Selection *selection);
// The pivot of two axes as a grid: a line for each value of the first.
Table grid_table(const Selection *selection);
// The variants, from best to worst.
Table ranking_table(const Selection *selection);
