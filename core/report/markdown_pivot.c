// A grouped view's one table: a line for each group, or a heat map's grid.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/markdown.h"
#include "core/view/pivot_columns.h"

static void add_name(GfmTable *table, const char *name, bool is_header, bool is_right) {
    gfm_cell(&table->cells, name);
    if (is_header)
        gfm_table_add_column(table, "", is_right);
    else
        gfm_table_end_cell(table);
}

static size_t fill_lines(const Selection *selection, size_t limit, GfmTable *table) {
    const Pivot *pivot = &selection->pivot;
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        add_name(table, pivot->axes[axis].name, true, false);
    for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++)
        gfm_table_add_column(table, pivot_columns[i].header, true);
    for (size_t line = 0; line < pivot->cells.count && line < limit; line++) {
        const PivotCell *cell = &pivot->cells.items[line];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            add_name(table, pivot_value(pivot, cell, axis)->label, false, false);
        for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++) {
            buf_add(&table->cells, pivot_column_cell(&pivot_columns[i], selection, cell).text);
            gfm_table_end_cell(table);
        }
    }
    return pivot->cells.count;
}

static void add_tile(const Report *report, const PivotCell *cell, GfmTable *table) {
    Label change =
        cell ? selection_change(report->selection, totals_geomean(&cell->totals) - 1) : (Label){""};
    Status status = cell && cell->totals.counts[STATUS_SLOW] ? STATUS_SLOW : STATUS_FAST;
    if (cell && cell->totals.counts[status])
        gfm_status(&table->cells, status, change.text, report->ansi);
    else
        buf_add(&table->cells, change.text);
    gfm_table_end_cell(table);
}

static size_t fill_grid(const Report *report, size_t limit, GfmTable *table) {
    const Pivot *pivot = &report->selection->pivot;
    const PivotAxis *down = &pivot->axes[0], *across = &pivot->axes[1];
    add_name(table, down->name, true, false);
    for (size_t column = 0; column < across->values.count; column++)
        add_name(table, across->values.items[column].label, true, true);
    for (size_t line = 0; line < down->values.count && line < limit; line++) {
        add_name(table, down->values.items[line].label, false, false);
        for (size_t column = 0; column < across->values.count; column++)
            add_tile(report, pivot_cell_at(pivot, line, column), table);
    }
    return down->values.count;
}

static void write_heading(const Pivot *pivot, bool is_grid, Buf *out) {
    buf_add(out, "## By ");
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        buf_add(out, axis ? " and " : "");
        gfm_name(out, pivot->axes[axis].name);
    }
    buf_add(out, is_grid ? "\n\nEach cell is the geometric mean of its rows, and is marked if one "
                           "of them is SLOW or FAST.\n\n"
                         : "\n\n");
}

void markdown_write_pivot(const Report *report, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    bool is_grid = selection->view->grouping.kind == GROUPING_HEAT_MAP;
    if (!selection->pivot.cells.count)
        return;
    write_heading(&selection->pivot, is_grid, out);
    GfmTable table = {.is_padded = !limits->is_tight};
    size_t lines = is_grid ? fill_grid(report, limits->rows, &table)
                           : fill_lines(selection, limits->rows, &table);
    Buf text = {0};
    gfm_table_finish(&table, &text);
    if (limits->rows)
        buf_printf(out, "%s\n", buf_text(&text));
    buf_release(&text);
    if (lines > limits->rows)
        buf_printf(out, "The last %zu line%s left out to fit.\n\n", lines - limits->rows,
                   lines - limits->rows == 1 ? " is" : "s are");
}
