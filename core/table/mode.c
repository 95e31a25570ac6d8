#include "core/table/mode.h"

#include "core/base/text.h"

static void axis_cell(Cell *cell) {
    const AxisValue *value = row_value(cell_row(cell), cell->argument);
    buf_add(&cell->text, value ? value->label : "");
}

static void label_cell(Cell *cell) {
    const char *label = row_label(cell_row(cell));
    text_shorten(&cell->text, label ? label : "", cell->room);
}

void table_add_labels(Table *table, const char *header) {
    for (size_t i = 0; i < table->count && table->selection->may_have_labels; i++) {
        if (row_label(*(const Row *const *)((const char *)table->items + i * table->item_size))) {
            table_add_column(table, (Column){header, COLUMN_OF_NAMES, label_cell, .is_axis = true});
            return;
        }
    }
}

Table rows_table(const Selection *selection, const Row *const *rows, size_t count) {
    Table table = {selection, (const void *)rows, sizeof *rows, .count = count};
    const Group *group = rows[0]->group;
    for (size_t i = 0; i < group->axis_count; i++)
        table_add_column(&table,
                         (Column){group->axes[i].name, COLUMN_OF_NAMES, axis_cell, .argument = i});
    table_add_labels(&table, "Label");
    mode_of(selection)->add_figures(&table);
    return table;
}

static void pivot_value_cell(Cell *cell) {
    const PivotCell *of = cell_pivot(cell);
    if (cell->table->is_on_screen)
        selection_name_pivot_value(cell->selection, cell->argument, of->at[cell->argument],
                                   cell->room, &cell->text);
    else
        buf_add(&cell->text, pivot_value(&cell->selection->pivot, of, cell->argument)->label);
}

Table pivot_table(const Selection *selection, bool is_on_screen) {
    const Pivot *pivot = &selection->pivot;
    Table table = {selection, pivot->cells.items, sizeof(PivotCell), pivot->cells.count,
                   .is_on_screen = is_on_screen};
    for (size_t i = 0; i < pivot->axis_count; i++)
        table_add_column(&table, (Column){pivot->axes[i].name, COLUMN_OF_NAMES, pivot_value_cell,
                                          .argument = i});
    mode_of(selection)->add_pivot_figures(&table);
    return table;
}

static void grid_line_cell(Cell *cell) {
    buf_add(&cell->text, ((const PivotValue *)cell->item)->label);
}

static void tile_cell(Cell *cell) {
    const Pivot *pivot = &cell->selection->pivot;
    size_t line = (size_t)((const PivotValue *)cell->item - pivot->axes[0].values.items);
    const PivotCell *tile = pivot_cell_at(pivot, line, cell->argument);
    if (tile)
        mode_of(cell->selection)->fill_tile(cell, tile);
}

Table grid_table(const Selection *selection) {
    const PivotAxis *down = &selection->pivot.axes[0], *across = &selection->pivot.axes[1];
    Table table = {selection, down->values.items, sizeof(PivotValue), .count = down->values.count};
    table_add_column(&table, (Column){down->name, COLUMN_OF_NAMES, .fill = grid_line_cell});
    for (size_t i = 0; i < across->values.count; i++)
        table_add_column(&table, (Column){across->values.items[i].label,
                                          mode_of(selection)->tile_kind, tile_cell, .argument = i});
    return table;
}
