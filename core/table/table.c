#include "core/table/table.h"

void table_add_column(Table *table, Column column) {
    column.header = arena_string(&table->arena, column.header);
    vec_push(&table->columns, column);
}

void table_release(Table *table) {
    vec_release(&table->columns);
    arena_release(&table->arena);
}

const char *table_cell(const Table *table, size_t line, size_t column, int room, Cell *cell) {
    const Column *of = &table->columns.items[column];
    buf_truncate(&cell->text, 0);
    *cell = (Cell){table->selection, (const char *)table->items + line * table->item_size,
                   of->argument,     room,
                   cell->text,       .status = STATUS_COUNT};
    of->fill(cell);
    return buf_text(&cell->text);
}
