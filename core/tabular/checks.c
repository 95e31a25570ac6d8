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

static bool line_says(const LineChecks *checks, size_t row, Outcome outcome) {
    for (const Check *each = checks->list.items; each < vec_end(&checks->list); each++)
        if (check_at(each, row)->outcome == outcome)
            return true;
    return false;
}

// Of several metrics the first decides, and of several variants any.
static size_t count_deciding_values(const LineChecks *checks) {
    return checks->measurements->has_variants ? checks->measurements->value_count : 1;
}

static Range *empty_ranges(const LineChecks *checks, Range *old) {
    Range *ranges = mem_resize(old, count_deciding_values(checks), sizeof *ranges);
    for (size_t i = 0; i < count_deciding_values(checks); i++)
        ranges[i] = NO_RANGE;
    return ranges;
}

static void add_if_passed(const LineChecks *checks, size_t row, Range *ranges) {
    for (const Check *each = checks->list.items; each < vec_end(&checks->list); each++)
        if (check_at(each, row)->outcome != OUTCOME_PASSED)
            return;
    for (size_t i = 0; i < count_deciding_values(checks); i++) {
        double cost = cost_in(checks->measurements, i, row);
        ranges[i] = range_with(ranges[i], cost, cost);
    }
}

// Where most lines are skipped, those that passed may be warm-ups, and are no guide.
void line_checks_enter_state(LineChecks *checks, uint32_t first) {
    size_t lines = 0, skips = 0;
    for (uint32_t row = first; row != NO_ROW; row = checks->next_rows[row], lines++)
        skips += line_says(checks, row, OUTCOME_SKIPPED);
    if (!skips)
        return;
    if (!checks->in_table) {
        checks->in_table = empty_ranges(checks, NULL);
        for (size_t row = 0; row < checks->measurements->cells->lines.count; row++)
            add_if_passed(checks, row, checks->in_table);
    }
    checks->in_state = empty_ranges(checks, checks->in_state);
    for (uint32_t row = first; 2 * skips <= lines && row != NO_ROW; row = checks->next_rows[row])
        add_if_passed(checks, row, checks->in_state);
}

// Whether a skipped line's cost is like those that passed in its state, or if there are none, at
// least that share of the least in the table.
static bool is_plausible(const LineChecks *checks, size_t value, double cost, double share) {
    Range own = checks->in_state[value];
    return isnan(own.low) ? !(cost < share * checks->in_table[value].low)
                          : cost > own.low / 2 && cost < own.high * 2;
}

// A share of 0 takes any value.
static bool has_real_value(const LineChecks *checks, size_t row, double share) {
    for (size_t i = 0; i < count_deciding_values(checks); i++) {
        double cost = cost_in(checks->measurements, i, row);
        if (cost > 0 && (share == 0 || is_plausible(checks, i, cost, share)))
            return true;
    }
    return false;
}

const CellCheck *line_not_run(const LineChecks *checks, size_t row) {
    // What a harness measures of a case that returns at once is far better than any that passed.
    static const double STUB_SHARE = 0.01;
    for (const Check *check = checks->list.items; check < vec_end(&checks->list); check++) {
        const CellCheck *own = check_at(check, row);
        if ((own->outcome == OUTCOME_UNCHECKED && !has_real_value(checks, row, 0)) ||
            (own->outcome == OUTCOME_SKIPPED && !has_real_value(checks, row, STUB_SHARE)))
            return own;
    }
    return NULL;
}

// The best rates are those of the largest sizes, which are often left unchecked.
bool line_may_be_stub(const LineChecks *checks, size_t row) {
    return checks->measurements->columns.items->info.direction != MORE_IS_BETTER &&
           line_says(checks, row, OUTCOME_SKIPPED) && !has_real_value(checks, row, 1);
}

void line_checks_release(LineChecks *checks) {
    vec_release(&checks->list);
    free(checks->in_table);
    free(checks->in_state);
}
