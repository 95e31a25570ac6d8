#include "core/view/pivot_columns.h"

// Each uses only a part of the signature.
#define CELL(name)                                                                               \
    static Label name(__attribute__((unused)) const Selection *selection, const PivotCell *cell, \
                      __attribute__((unused)) Status status)

CELL(rows_cell) {
    return label_printf("%zu", totals_rows(&cell->totals));
}

CELL(geomean_cell) {
    return selection_change(selection, totals_geomean(&cell->totals) - 1);
}

CELL(best_cell) {
    return selection_change(selection, cell->best ? cell->best->verdict.diff : NAN);
}

CELL(worst_cell) {
    return selection_change(selection, cell->worst ? cell->worst->verdict.diff : NAN);
}

CELL(count_cell) {
    return label_printf("%zu", cell->totals.counts[status]);
}

CELL(other_cell) {
    return label_printf("%zu", totals_rows(&cell->totals) - totals_judged(&cell->totals));
}

const PivotColumn pivot_columns[PIVOT_COLUMN_COUNT] = {
    {"Rows", rows_cell, STATUS_COUNT},   {"Geomean", geomean_cell, STATUS_COUNT},
    {"Best", best_cell, STATUS_COUNT},   {"Worst", worst_cell, STATUS_COUNT},
    {"SLOW", count_cell, STATUS_SLOW},   {"FAST", count_cell, STATUS_FAST},
    {"SAME", count_cell, STATUS_SAME},   {"AMBG", count_cell, STATUS_AMBG},
    {"Other", other_cell, STATUS_COUNT},
};

Label pivot_column_cell(const PivotColumn *column, const Selection *selection,
                        const PivotCell *cell) {
    return column->format(selection, cell, column->status);
}
