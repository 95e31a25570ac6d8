// A key column of a table, as an axis of its states. A Key lives in an arena, and borrows its
// column.
#pragma once

#include "core/model/builder.h"
#include "core/tabular/role.h"

// One of a key's distinct texts.
typedef struct {
    const char *text, *label; // the latter is NULL unless it differs
    ValueKind kind;
    uint64_t hash;
    const AxisValue *value; // in the current benchmark; NULL until it is used
} KeyValue;

typedef struct {
    const CellColumn *column;
    const char *name;
    bool identifies;  // false for one that is an axis only so that --ignore-axis finds it
    KeyValue *values; // by code
    AxisDraft *axis;
} Key;

Key key_new(const Cells *cells, const Roles *roles, size_t column, bool identifies, Arena *arena);
// Gives the builder's current state the row's value, unless the cell is empty.
void key_set_axis(Key *key, size_t row, Builder *builder);
// For when the builder has ended a benchmark.
void key_forget_axis(Key *key);

// Equal for cells that pair. `is_text` is as in ColumnRole.
uint64_t key_cell_hash(const char *cell, char mark, bool is_text);

static inline uint64_t key_hash(const Key *key, size_t row) {
    return key->values[key->column->codes.items[row]].hash;
}
