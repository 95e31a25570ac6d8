#include "core/tabular/checks.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/read/local_number.h"

// The column of commits, or else of authors, that this one follows; SIZE_MAX if there is none.
static size_t commits_before(const Roles *roles, size_t index) {
    size_t authors = SIZE_MAX;
    while (index-- > 0) {
        const char *name = roles->columns[index].name;
        if (name_has_word(name, " commit sha revision rev ") ||
            text_is_one_of(name, " hash git_hash git_short_hash "))
            return index;
        if (!name_has_word(name, " author committer date timestamp email branch "))
            break;
        authors = name_has_word(name, " author ") ? index : authors;
    }
    return authors;
}

// That may speak of any fault. It changes only where the commit does.
static bool is_commit_message(const Cells *cells, const Roles *roles, size_t index) {
    size_t commits = commits_before(roles, index);
    if (commits == SIZE_MAX || !roles->columns[index].is_stated ||
        !name_has_word(roles->columns[index].name, " message msg "))
        return false;
    const uint32_t *own = cells->columns.items[index].codes.items;
    const uint32_t *commit = cells->columns.items[commits].codes.items;
    for (size_t row = 1; row < cells->lines.count; row++)
        if (own[row] != own[row - 1] && commit[row] == commit[row - 1])
            return false;
    return true;
}

// Unlike "0.53 (FAILED)".
static bool is_bare_number(const char *text) {
    return !strchr(text, '(') && local_number_is_valid(text);
}

// "" if the text is none.
static Label symptom_name(SymptomTest *test, const ColumnRole *shared, const char *text) {
    if (is_check_left_out(shared->name, text))
        return shared->is_stated ? symptom_of_absence(shared->name) : (Label){""};
    return !test || is_bare_number(text) || (text_is_placeholder(text) && !shared->is_stated)
               ? (Label){""}
               : test(shared->name, text);
}

static CellCheck check_cell(const CellColumn *column, const char *text, Outcome outcome,
                            const char *symptom, Arena *arena) {
    CellCheck check = {outcome, .symptom = *symptom ? arena_string(arena, symptom) : NULL};
    if (outcome != OUTCOME_PASSED || check.symptom)
        check.said =
            arena_take(arena, string_printf("%s: %s", column->name, *text ? text : "empty"));
    return check;
}

static Check check_key(const CellColumn *column, const ColumnRole *shared, Arena *arena) {
    FaultTest *is_fault = shared->faults_fail ? fault_test_for(shared->name) : NULL;
    if (!is_fault)
        return (Check){0};
    CellCheck *by_code = arena_zeroed(arena, column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++) {
        const char *text = column->texts.items[code];
        by_code[code] =
            check_cell(column, text, is_fault(text) ? OUTCOME_FAILED : OUTCOME_PASSED, "", arena);
    }
    return (Check){column, by_code};
}

// A residual that is NaN throughout was not computed, and NaN among messages is an empty cell.
static bool holds_residuals(const ColumnRole *shared) {
    return name_is_of_residual(shared->name) &&
           (shared->has_numbers || (shared->role != ROLE_OUTCOME && !shared->is_constant));
}

Check check_new(const Cells *cells, const Roles *roles, size_t index, bool is_ignored,
                Arena *arena) {
    const CellColumn *column = &cells->columns.items[index];
    const ColumnRole *shared = &roles->columns[index];
    if (shared->role <= ROLE_VALUE)
        return is_ignored ? (Check){0} : check_key(column, shared, arena);
    bool is_outcome = shared->role == ROLE_OUTCOME;
    bool is_residual = !is_ignored && holds_residuals(shared);
    SymptomTest *test = is_ignored || is_commit_message(cells, roles, index)
                            ? NULL
                            : symptom_test_for(shared->name, shared->has_numbers);
    if (!is_outcome && !is_residual && !test)
        return (Check){0};
    CellCheck *by_code = arena_zeroed(arena, column->texts.count, sizeof *by_code);
    for (size_t code = 0; code < column->texts.count; code++) {
        const char *text = column->texts.items[code];
        Outcome outcome = is_outcome ? outcome_in_column(column->name, text) : OUTCOME_PASSED;
        if (is_residual && outcome == OUTCOME_PASSED)
            outcome = outcome_of_residual(text);
        Label symptom = is_ignored ? (Label){""} : symptom_name(test, shared, text);
        if (outcome == OUTCOME_SKIPPED)
            symptom = symptom_of_skip(shared->name, text);
        by_code[code] = check_cell(column, text, outcome, symptom.text, arena);
    }
    return (Check){column, by_code};
}

// A value as a cost, of which less is better. NAN unless it is a number above 0.
static double cost_in(const Measurements *all, size_t value, size_t row) {
    const MeasuredColumn *measured = &all->columns.items[value];
    Quantity number;
    if (!measurement_read(all, measured, row, &number) || number.value <= 0)
        return NAN;
    return measured->info.direction == MORE_IS_BETTER ? 1 / number.value : number.value;
}

// What a harness measures of a case that returns at once is far better than any that passed.
static double *find_stub_limits(const LineChecks *checks) {
    static const double STUB_FACTOR = 100;
    const Measurements *all = checks->measurements;
    double *limits = mem_zeroed(all->value_count, sizeof *limits);
    for (size_t row = 0; row < all->cells->lines.count; row++) {
        bool has_passed = true;
        for (const Check *each = checks->list.items; each < vec_end(&checks->list); each++)
            has_passed &= check_at(each, row)->outcome == OUTCOME_PASSED;
        for (size_t i = 0; has_passed && i < all->value_count; i++) {
            double limit = cost_in(all, i, row) / STUB_FACTOR;
            if (limit > 0 && (limits[i] == 0 || limit < limits[i]))
                limits[i] = limit;
        }
    }
    return limits;
}

// Of several metrics the first decides, and of several variants any.
static bool has_real_value(LineChecks *checks, size_t row, bool may_be_stub) {
    const Measurements *all = checks->measurements;
    if (may_be_stub && !checks->stub_limits)
        checks->stub_limits = find_stub_limits(checks);
    for (size_t i = 0; i < (all->has_variants ? all->value_count : 1); i++)
        if (cost_in(all, i, row) > (may_be_stub ? checks->stub_limits[i] : 0))
            return true;
    return false;
}

const CellCheck *line_not_run(LineChecks *checks, size_t row) {
    for (const Check *check = checks->list.items; check < vec_end(&checks->list); check++) {
        const CellCheck *own = check_at(check, row);
        if ((own->outcome == OUTCOME_UNCHECKED || own->outcome == OUTCOME_SKIPPED) &&
            !has_real_value(checks, row, own->outcome == OUTCOME_SKIPPED))
            return own;
    }
    return NULL;
}

void line_checks_release(LineChecks *checks) {
    vec_release(&checks->list);
    free(checks->stub_limits);
}
