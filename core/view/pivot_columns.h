// The figures that a pivot shows for each of its lines. Static data.
#pragma once

#include "core/view/selection.h"

typedef struct {
    const char *header;
    Label (*format)(const Selection *selection, const PivotCell *cell, Status status);
    Status status; // that it counts; else STATUS_COUNT
} PivotColumn;

enum { PIVOT_COLUMN_COUNT = 9 };

extern const PivotColumn pivot_columns[PIVOT_COLUMN_COUNT];

Label pivot_column_cell(const PivotColumn *column, const Selection *selection,
                        const PivotCell *cell);
