#include "core/tabular/key.h"

#include "core/base/text.h"
#include "core/read/local_number.h"

// Whether the number is written as one, unlike "+5" or the hash "12e45678".
static bool is_plain_number(const char *cell, char mark, double *number) {
    const char *exponent = strpbrk(cell, "eE");
    return *cell != '+' && !strchr(cell, '(') && local_number_parse(cell, mark, 0, number) &&
           (!exponent || strlen(exponent) <= strlen("e-10"));
}

// Equal numbers pair however they are written, as Triton's 4096.000000 does with 4096. An integer
// keeps its own digits, which a double may not hold.
static KeyValue key_value(const char *cell, char mark, bool is_text, Arena *arena) {
    char *typed = arena_string(arena, cell);
    double number;
    if (!is_plain_number(cell, mark, &number))
        return (KeyValue){cell, .kind = VALUE_TEXT};
    char *point = strchr(typed, mark);
    if (point)
        *point = '.';
    if (is_text || parse_integer(cell, &(int64_t){0}))
        return (KeyValue){typed, .kind = is_text ? VALUE_TEXT : VALUE_INTEGER};
    const char *exact = arena_string(arena, format_exact(number).text);
    if (number != floor(number))
        return (KeyValue){exact, .kind = VALUE_REAL};
    return (KeyValue){exact, text_ends_with(typed, ".0") ? typed : NULL, .kind = VALUE_INTEGER};
}

// A double holds every integer below 2^53.
uint64_t key_cell_hash(const char *cell, char mark, bool is_text) {
    double number;
    return !is_text && is_plain_number(cell, mark, &number) && fabs(number) < 0x1p53
               ? hash_number(1, bits_of(number))
               : hash_text(0, cell);
}

Key key_new(const Cells *cells, const Roles *roles, size_t column, bool identifies, Arena *arena) {
    const CellColumn *own = &cells->columns.items[column];
    const ColumnRole *role = &roles->columns[column];
    Key key = {own, role->name, identifies,
               .values = arena_alloc(arena, own->texts.count * sizeof(KeyValue))};
    for (size_t code = 0; code < own->texts.count; code++) {
        key.values[code] = key_value(own->texts.items[code], cells->mark, role->is_text, arena);
        key.values[code].hash = key_cell_hash(key.values[code].text, '.', role->is_text);
    }
    return key;
}

void key_set_axis(Key *key, size_t row, Builder *builder) {
    KeyValue *own = &key->values[key->column->codes.items[row]];
    if (!*own->text)
        return;
    key->axis = key->axis ? key->axis : builder_axis(builder, key->name);
    if (!own->value)
        own->value = builder_axis_value(builder, key->axis,
                                        (AxisValue){own->text, own->label, .kind = own->kind});
    builder_use_value(key->axis, own->value);
}

void key_forget_axis(Key *key) {
    key->axis = NULL;
    for (size_t code = 0; code < key->column->texts.count; code++)
        key->values[code].value = NULL;
}
