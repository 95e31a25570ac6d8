#include "core/table/table.h"

void table_add_column(Table *table, Column column) {
    column.header = arena_string(&table->arena, column.header);
    column.short_header =
        column.short_header ? arena_string(&table->arena, column.short_header) : column.header;
    vec_push(&table->columns, column);
}

void table_add_columns(Table *table, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_add_column(table, columns[i]);
}

void table_release(Table *table) {
    vec_release(&table->columns);
    arena_release(&table->arena);
}

const char *table_cell(const Table *table, size_t line, size_t column, int room, Cell *cell) {
    const Column *of = &table->columns.items[column];
    cell->table = table;
    cell->selection = table->selection;
    cell->item = (const char *)table->items + line * table->item_size;
    cell->argument = of->argument;
    cell->room = room;
    buf_truncate(&cell->text, 0);
    cell->note = NULL;
    cell->status = STATUS_COUNT;
    cell->weight = WEIGHT_PLAIN;
    cell->details = (CellDetails){0};
    of->fill(cell);
    return buf_text(&cell->text);
}
