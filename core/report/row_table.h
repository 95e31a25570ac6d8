// A group's rows as a Markdown table, for the native report and for the scripts' alike.
#pragma once

#include "core/report/report.h"

typedef VEC(const Row *) Rows;

// For each of the selection's sections, its rows in the view's order. `kept` has a flag for each
// visible row, or is NULL for all. Free the result with section_rows_free.
Rows *section_rows(const Selection *selection, const bool *kept);
void section_rows_free(Rows *rows, const Selection *selection);

// There must be a row. Padding lines the columns up in the source.
void row_table_write(const Report *report, const Rows *rows, bool padded, Buf *out);
