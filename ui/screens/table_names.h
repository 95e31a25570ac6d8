// The text of the cells that say which row it is.
#pragma once

#include "ui/screens/table_plan.h"

// For a part of one of the first four kinds. Without a width yet, nothing is shortened.
void table_name(const TablePlan *plan, const Selection *selection, const Part *part, const Row *row,
                Buf *out);
// The row's axis values without their names, after the first few.
void table_axis_values(const Row *row, int skipped, bool is_cramped, Buf *out);
