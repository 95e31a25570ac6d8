#include "core/tabular/checks.h"

#include "core/base/text.h"
#include "core/base/words.h"

static bool is_quantity(const char *text) {
    return quantity_read(text, '.', &NO_UNIT, &(Quantity){0}) ||
           quantity_read(text, ',', &NO_UNIT, &(Quantity){0});
}

// The message of a commit may speak of any fault. NULL if the column can have no symptom.
static SymptomTest *test_for(const Cells *cells, size_t index, const ColumnRole *shared) {
    bool is_of_commit =
        index && !shared->varies && name_has_word(shared->name, " message msg ") &&
        name_has_word(cells->columns.items[index - 1].name, " commit sha hash revision author ");
    return is_of_commit ? NULL : symptom_test_for(shared->name, shared->has_numbers);
}

// "" if the text is none.
static Label symptom_name(SymptomTest *test, const ColumnRole *shared, const char *text) {
    return !test || is_quantity(text) || (text_is_placeholder(text) && !shared->is_stated)
               ? (Label){""}
               : test(shared->name, text);
}

bool column_has_symptom(const Cells *cells, size_t index, const ColumnRole *shared) {
    SymptomTest *test = test_for(cells, index, shared);
    for (size_t row = 0; test && row < cells->lines.count; row++)
        if (*symptom_name(test, shared, column_text(&cells->columns.items[index], row)).text)
            return true;
    return false;
}

// A residual that is NaN throughout was not computed, and NaN among messages is an empty cell.
static bool holds_residuals(const ColumnRole *shared) {
    return name_is_of_residual(shared->name) &&
           (shared->has_numbers || (shared->role != ROLE_OUTCOME && !shared->is_constant));
}

Check check_new(const Cells *cells, size_t index, const ColumnRole *shared, bool is_ignored,
                Arena *arena) {
    const CellColumn *column = &cells->columns.items[index];
    bool is_outcome = shared->role == ROLE_OUTCOME;
    bool is_residual = !is_ignored && holds_residuals(shared);
    SymptomTest *test = is_ignored ? NULL : test_for(cells, index, shared);
    if (shared->role <= ROLE_VALUE || (!is_outcome && !is_residual && !test))
        return (Check){0};
    CellCheck *by_code = arena_zeroed(arena, column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++) {
        const char *text = column->texts.items[code];
        CellCheck *own = &by_code[code];
        own->outcome = is_outcome ? outcome_in_column(column->name, text) : OUTCOME_PASSED;
        if (is_residual && own->outcome == OUTCOME_PASSED && !is_quantity(text))
            own->outcome = outcome_of_residual(text);
        Label name = symptom_name(test, shared, text);
        if (!*name.text)
            continue;
        char *said = string_printf("%s: %s", column->name, *text ? text : "empty");
        own->symptom = (Field){arena_string(arena, name.text), arena_take(arena, said)};
    }
    return (Check){column, by_code};
}
