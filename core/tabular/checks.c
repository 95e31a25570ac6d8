#include "core/tabular/checks.h"

#include "core/base/text.h"

static bool is_quantity(const char *text) {
    return quantity_read(text, '.', &NO_UNIT, &(Quantity){0}) ||
           quantity_read(text, ',', &NO_UNIT, &(Quantity){0});
}

// A residual that is NaN throughout was not computed, and NaN among messages is an empty cell.
Check check_new(const CellColumn *column, const ColumnRole *shared, bool is_ignored, Arena *arena) {
    if (shared->role <= ROLE_VALUE)
        return (Check){0};
    bool is_outcome = shared->role == ROLE_OUTCOME;
    bool is_residual = !is_ignored && name_is_of_residual(column->name) &&
                       (shared->has_numbers || (!is_outcome && !shared->is_constant));
    SymptomTest *symptom_of =
        is_ignored ? NULL : symptom_test_for(column->name, shared->has_numbers);
    if (!is_outcome && !is_residual && !symptom_of)
        return (Check){0};
    CellCheck *by_code = arena_zeroed(arena, column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++) {
        const char *text = column->texts.items[code];
        CellCheck *own = &by_code[code];
        own->outcome = is_outcome ? outcome_in_column(column->name, text) : OUTCOME_PASSED;
        if (own->outcome != OUTCOME_PASSED || is_quantity(text))
            continue;
        if (is_residual)
            own->outcome = outcome_of_residual(text);
        if (!symptom_of || (text_is_placeholder(text) && !shared->is_stated))
            continue;
        Label name = symptom_of(shared->name, text);
        if (*name.text)
            own->symptom = (Field){
                arena_string(arena, name.text),
                arena_take(arena, string_printf("%s: %s", column->name, *text ? text : "empty"))};
    }
    return (Check){column, by_code};
}
