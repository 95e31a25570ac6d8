// The cells of the table that say which row it is, shortened so that rows can still be told apart.
#pragma once

#include "ui/screens/table_columns.h"

// A value can be told from the others of its axis in about this width.
enum { SHORT_VALUE = 8 };

// The width of a row's axis values without their names: whole, or just enough to tell it apart.
int axis_values_width(const Row *row, bool is_shortened);
// Replaces `out` with the row's text in a name column. Nothing is shortened while the width is 0.
void table_name_cell(const TableLayout *layout, const Selection *selection,
                     const TableColumn *column, const Row *row, Buf *out);
