#include "core/tabular/checks.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/read/local_number.h"

// The name leaves out the numbers, which may differ from run to run, as in "tensor(0.0012)".
static Field symptom_of(const char *column, const char *text, Arena *arena) {
    Buf name = {0};
    buf_add(&name, column);
    const char *rest = text;
    for (Label word; *(word = name_next_word(&rest)).text;)
        if (word.text[1])
            buf_printf(&name, " %s", word.text);
    Field symptom = {arena_string(arena, buf_text(&name)),
                     arena_take(arena, string_printf("%s: %s", column, *text ? text : "empty"))};
    buf_release(&name);
    return symptom;
}

// A column with nothing but placeholders was not computed.
static bool states_anything(const CellColumn *column) {
    for (size_t code = 0; code < column->texts.count; code++)
        if (!text_is_placeholder(column->texts.items[code]))
            return true;
    return false;
}

// A residual that is NaN throughout was not computed, and NaN among messages is an empty cell.
Check check_new(const CellColumn *column, const ColumnRole *shared, bool is_ignored, Arena *arena) {
    if (shared->role <= ROLE_VALUE)
        return (Check){0};
    bool is_outcome = shared->role == ROLE_OUTCOME;
    bool is_residual = !is_ignored && name_is_of_residual(column->name) &&
                       (shared->has_numbers || (!is_outcome && !shared->is_constant));
    SymptomTest *is_symptom =
        is_ignored ? NULL : symptom_test_for(column->name, shared->has_numbers);
    if (!is_outcome && !is_residual && !is_symptom)
        return (Check){0};
    bool counts_placeholders = shared->is_in_all && states_anything(column);
    CellCheck *by_code = arena_zeroed(arena, column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++) {
        const char *text = column->texts.items[code];
        CellCheck *own = &by_code[code];
        own->outcome = is_outcome ? outcome_in_column(column->name, text) : OUTCOME_PASSED;
        if (own->outcome != OUTCOME_PASSED || local_number_is_valid(text))
            continue;
        if (is_residual)
            own->outcome = outcome_of_residual(text);
        if (is_symptom && is_symptom(text) && (counts_placeholders || !text_is_placeholder(text)))
            own->symptom = symptom_of(column->name, text, arena);
    }
    return (Check){column, by_code};
}
