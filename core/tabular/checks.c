#include "core/tabular/checks.h"

#include "core/base/text.h"
#include "core/base/words.h"

static bool is_quantity(const char *text) {
    return quantity_read(text, '.', &NO_UNIT, &(Quantity){0}) ||
           quantity_read(text, ',', &NO_UNIT, &(Quantity){0});
}

// That may speak of any fault. It follows the commit, and is the same on every line.
static bool is_commit_message(const Cells *cells, size_t index, const ColumnRole *shared) {
    if (!index || shared->varies || !shared->is_stated ||
        !name_has_word(shared->name, " message msg ") ||
        !name_has_word(cells->columns.items[index - 1].name, " commit sha revision author "))
        return false;
    for (size_t row = 0; row < cells->lines.count; row++)
        if (!*column_text(&cells->columns.items[index], row))
            return false;
    return true;
}

// "" if the text is none.
static Label symptom_name(SymptomTest *test, const ColumnRole *shared, const char *text) {
    return !test || is_quantity(text) || (text_is_placeholder(text) && !shared->is_stated)
               ? (Label){""}
               : test(shared->name, text);
}

static Check check_key(const CellColumn *column, const ColumnRole *shared, Arena *arena) {
    FaultTest *is_fault = shared->faults_fail ? fault_test_for(shared->name) : NULL;
    if (!is_fault)
        return (Check){0};
    CellCheck *by_code = arena_zeroed(arena, column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++)
        by_code[code].outcome =
            is_fault(column->texts.items[code]) ? OUTCOME_FAILED : OUTCOME_PASSED;
    return (Check){column, by_code};
}

// A residual that is NaN throughout was not computed, and NaN among messages is an empty cell.
static bool holds_residuals(const ColumnRole *shared) {
    return name_is_of_residual(shared->name) &&
           (shared->has_numbers || (shared->role != ROLE_OUTCOME && !shared->is_constant));
}

Check check_new(const Cells *cells, size_t index, const ColumnRole *shared, bool is_ignored,
                Arena *arena) {
    const CellColumn *column = &cells->columns.items[index];
    if (shared->role <= ROLE_VALUE)
        return is_ignored ? (Check){0} : check_key(column, shared, arena);
    bool is_outcome = shared->role == ROLE_OUTCOME;
    bool is_residual = !is_ignored && holds_residuals(shared);
    SymptomTest *test = is_ignored || is_commit_message(cells, index, shared)
                            ? NULL
                            : symptom_test_for(shared->name, shared->has_numbers);
    if (!is_outcome && !is_residual && !test)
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
