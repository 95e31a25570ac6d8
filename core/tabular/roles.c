#include "core/tabular/roles.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/tabular/outcomes.h"
#include "core/tabular/role_tests.h"
#include "core/tabular/row_sets.h"

// The columns of one name in all the tables.
typedef struct {
    ColumnRole shared;
    Role suspected;  // its role if the rows show that it is no key; else ROLE_UNKNOWN
    bool has_hint;   // that, or a role that is a guess, rests on its name or its digits
    bool is_in_all;  // of the tables
    Survey survey;   // of them all
    size_t *indices; // by table; SIZE_MAX for one that lacks it
} Joint;

typedef struct {
    const Cells *const *tables;
    size_t count;
    const TableRequest *request;
    Arena arena;
    VEC(Joint) columns;
    Roles *roles;
} Inference;

const char *role_word(Role role) {
    static const char *const words[] = {[ROLE_KEY] = "key",
                                        [ROLE_KERNEL] = "key",
                                        [ROLE_VALUE] = "measurement",
                                        [ROLE_MEASUREMENT] = "measurement",
                                        [ROLE_COUNT] = "measurement",
                                        [ROLE_SPREAD] = "spread",
                                        [ROLE_UNIT] = "unit",
                                        [ROLE_OUTCOME] = "outcome",
                                        [ROLE_NOTE] = NULL};
    return words[role] ? words[role] : "note";
}

// Gathering the columns.

static void add_survey(Survey *all, const Survey *own) {
    all->least_decimals =
        all->numbers ? min_int(all->least_decimals, own->least_decimals) : own->least_decimals;
    all->numbers += own->numbers;
    all->words += own->words;
    all->dates += own->dates;
    all->hashes += own->hashes;
    all->irregular += own->irregular;
    all->largest = greater(all->largest, own->largest);
    all->has_units |= own->has_units;
    all->has_fractions |= own->has_fractions;
    all->has_long_fractions |= own->has_long_fractions;
}

// Three decimals or more throughout are a format, such as Triton's "0.500000".
static bool has_telling_zeros(const Survey *survey) {
    return survey->has_padding &&
           (survey->least_decimals < 3 || survey->least_decimals != survey->most_decimals);
}

static Joint *column_for(Inference *inference, size_t table, size_t index) {
    const Cells *cells = inference->tables[table];
    for (Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++)
        if (each->indices[table] == SIZE_MAX && cells_find(cells, each->shared.name) == index)
            return each;
    size_t *indices = arena_alloc(&inference->arena, inference->count * sizeof *indices);
    for (size_t i = 0; i < inference->count; i++)
        indices[i] = SIZE_MAX;
    vec_push(&inference->columns,
             (Joint){{.name = cells->columns.items[index].name}, .indices = indices});
    return vec_last(&inference->columns);
}

static bool is_constant(const Inference *inference, const Joint *column) {
    const char *first = NULL;
    for (size_t table = 0; table < inference->count; table++) {
        const CellColumn *own = &inference->tables[table]->columns.items[column->indices[table]];
        first = first ? first : *vec_last(&own->texts);
        if (column->shared.varies || !text_equal(*vec_last(&own->texts), first))
            return false;
    }
    return true;
}

// One value of a versus may be what the others are checked against, and have no error.
static bool is_stated(const Inference *inference, const Joint *column) {
    for (size_t table = 0; table < inference->count; table++) {
        const CellColumn *own = &inference->tables[table]->columns.items[column->indices[table]];
        size_t code = 0;
        while (code < own->texts.count && text_is_placeholder(own->texts.items[code]))
            code++;
        if (code == own->texts.count)
            return false;
    }
    return inference->count > 1 && !inference->request->versus;
}

static bool starts_faultless(const Inference *inference, const Joint *column) {
    if (column->indices[0] == SIZE_MAX)
        return true;
    const CellColumn *own = &inference->tables[0]->columns.items[column->indices[0]];
    FaultTest *is_fault = fault_test_for(column->shared.name);
    for (size_t code = 0; is_fault && code < own->texts.count; code++)
        if (is_fault(own->texts.items[code]))
            return false;
    return true;
}

static void gather_columns(Inference *inference) {
    for (size_t table = inference->count; table-- > 0;) {
        for (size_t i = 0; i < inference->tables[table]->columns.count; i++) {
            const Survey *survey = &inference->tables[table]->columns.items[i].survey;
            Joint *column = column_for(inference, table, i);
            const char *name = inference->tables[table]->columns.items[i].name;
            column->indices[table] = i;
            if (renames_drop_axis(&inference->request->renames, name))
                column->shared.name = name;
            column->shared.varies |= inference->tables[table]->columns.items[i].texts.count > 2;
            column->shared.is_text |= has_telling_zeros(survey);
            column->shared.most_decimals =
                max_int(column->shared.most_decimals, survey->most_decimals);
            column->shared.most_digits = max_int(column->shared.most_digits, survey->most_digits);
            add_survey(&column->survey, survey);
        }
    }
    for (Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++) {
        each->shared.largest = each->survey.largest;
        each->shared.has_numbers = each->survey.numbers;
        each->is_in_all = true;
        for (size_t table = 0; table < inference->count; table++)
            each->is_in_all &= each->indices[table] != SIZE_MAX;
        each->shared.is_constant = each->is_in_all && is_constant(inference, each);
        each->shared.is_stated = each->is_in_all && is_stated(inference, each);
    }
}

static void publish(const Inference *inference) {
    for (const Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++)
        for (size_t table = 0; table < inference->count; table++)
            if (each->indices[table] != SIZE_MAX)
                inference->roles[table].columns[each->indices[table]] = each->shared;
}

// Applying the tests.

// The first role that the test gives the column in any table.
static Role test_column(const Inference *inference, const Joint *column, RoleTest *test) {
    Role role = ROLE_UNKNOWN;
    for (size_t table = inference->count; table-- > 0 && !role;) {
        const Cells *cells = inference->tables[table];
        size_t index = column->indices[table];
        if (index != SIZE_MAX)
            role =
                test(&(Place){cells, &inference->roles[table], index, &cells->columns.items[index],
                              inference->request, &column->survey});
    }
    return role;
}

// The rows may yet show that a role which is only a guess is wrong.
static void apply(Inference *inference, RoleTest *test, bool is_guess) {
    for (Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++) {
        if (each->shared.role)
            continue;
        each->shared.role = test_column(inference, each, test);
        each->has_hint = each->shared.role && is_guess;
    }
    publish(inference);
}

// What the rows show of the columns that are still in doubt.

// As opposed to numbers that somebody chose.
static bool has_measured_numbers(const Joint *column) {
    const Survey *survey = &column->survey;
    return survey_is_numeric(survey) &&
           (survey->has_fractions ||
            (2 * survey->irregular > survey->numbers && !name_is_of_size(column->shared.name)));
}

static void suspect(Inference *inference) {
    for (Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++) {
        if (each->shared.role)
            continue;
        each->suspected = test_column(inference, each, role_by_hints);
        each->has_hint = each->suspected;
        if (!each->suspected && has_measured_numbers(each))
            each->suspected = ROLE_MEASUREMENT;
        if (inference->request->keys.count)
            each->shared.role = each->suspected ? each->suspected : ROLE_NOTE;
        else if (!each->suspected)
            each->shared.role = ROLE_KEY;
    }
}

static ColumnEvidence weigh(RowSets *sets, const Joint *column) {
    return row_sets_weigh(sets, column->indices, column->shared.is_text);
}

static bool differs(ColumnEvidence evidence) {
    return 2 * evidence.recurring < evidence.paired;
}

// A column that is ignored, or is the same throughout a table, may differ between the sides, and
// would then leave no rows to compare by the others.
static void add_key(const Inference *inference, RowSets *sets, Joint *column) {
    bool is_shared = column->is_in_all &&
                     (!renames_drop_axis(&inference->request->renames, column->shared.name) ||
                      !differs(weigh(sets, column)));
    if (column->shared.varies)
        row_sets_add_key(sets, column->indices, column->shared.is_text, is_shared);
    column->shared.role = column->shared.role == ROLE_KERNEL ? ROLE_KERNEL : ROLE_KEY;
}

// However often each side repeats them.
static bool has_same_values(ColumnEvidence evidence) {
    return evidence.paired && evidence.recurring == evidence.paired && !evidence.lost;
}

static bool has_far_values(ColumnEvidence evidence) {
    return evidence.median_gap > 0.5;
}

// Repetitions are seldom over 5% apart, and normal noise has no gap of six times the median. One
// that has is a cold run, if the column is named as if it numbered or described the runs.
static bool has_unequal_values(const Joint *column, ColumnEvidence evidence) {
    return evidence.median_gap > 0.05 ||
           (evidence.widest_gap > greater(0.1, 6 * evidence.median_gap) &&
            !name_is_of_run(column->shared.name) && !name_is_of_remark(column->shared.name));
}

// A sweep has the same values on both sides, though some may have been added or replaced, and has
// each about as often. So may the seeds, hosts or temperatures of repetitions, but then the
// measured values are equal. A log that was appended to has all its old timestamps.
static bool is_swept(const RowSets *sets, const Joint *column, ColumnEvidence evidence) {
    bool has_sides = sets->count > 1 && evidence.paired;
    if (has_sides && has_same_values(evidence))
        return true;
    if (column->shared.role == ROLE_NOTE)
        return false;
    bool is_platform = name_is_of_platform(column->shared.name);
    bool is_unequal = has_unequal_values(column, evidence);
    bool is_subset = evidence.recurring == evidence.paired || !evidence.lost;
    bool may_have_default =
        column->shared.role != ROLE_MEASUREMENT && !name_is_of_remark(column->shared.name);
    Balance balance = row_sets_balance(sets, column->indices, may_have_default);
    bool is_grid = balance.least > 1 && balance.least == balance.most;
    if (!has_sides)
        return is_grid || (is_platform && is_unequal);
    if (name_is_of_run(column->shared.name))
        return is_subset && is_unequal;
    if (is_platform)
        return is_subset || (is_unequal && (evidence.recurring || is_grid));
    if (is_grid && (evidence.recurring || (is_unequal && !column->survey.has_long_fractions)))
        return true;
    bool is_even = balance.least && 2 * balance.least >= balance.most;
    size_t unused = column->shared.role == ROLE_MEASUREMENT ? evidence.unused : 0;
    bool recurs = 4 * (evidence.recurring - unused) >= evidence.paired - unused;
    return is_unequal && (is_subset || (is_even && recurs));
}

// A cold run has its own rate and timestamp, which are no sign that it is another row.
static bool changes_with_each_run(const Joint *column, ColumnEvidence evidence) {
    const char *name = column->shared.name;
    bool is_measured = has_measured_numbers(column) && !name_is_of_platform(name) &&
                       !name_has_word(name, " size ");
    return differs(evidence) &&
           (column->shared.role == ROLE_NOTE || name_is_of_run(name) || is_measured);
}

// To take a key for a measurement would make different rows one, so in doubt it is a key.
static bool is_key(const Inference *inference, const RowSets *sets, const Joint *column,
                   ColumnEvidence evidence) {
    if (!evidence.repeats)
        return !column->has_hint &&
               !(differs(evidence) && 2 * evidence.close_pairs >= evidence.paired);
    if (!column->has_hint)
        return !differs(evidence) || has_far_values(evidence) ||
               2 * evidence.close_repeats < evidence.repeats;
    if (column->shared.role == ROLE_OUTCOME) // as a key, it would make a new failure an added row
        return sets->count > 1 && has_same_values(evidence);
    if (test_column(inference, column, role_as_row_number)) // which always recurs
        return has_far_values(evidence);
    return is_swept(sets, column, evidence) ||
           (has_far_values(evidence) && !changes_with_each_run(column, evidence));
}

// The likeliest keys are taken first, since each leaves less for the others to tell apart.
static void weigh_suspects(Inference *inference) {
    Joint *first = inference->columns.items, *end = vec_end(&inference->columns), *value = first;
    while (value + 1 < end && value->shared.role != ROLE_VALUE)
        value++;
    RowSets sets = row_sets_new(inference->tables, inference->count, value->indices);
    for (Joint *each = first; each < end; each++)
        if (each->shared.role == ROLE_STATISTIC) // a mean and a deviation are no repetitions
            row_sets_add_key(&sets, each->indices, true, true);
        else if (each->shared.role == ROLE_KEY || each->shared.role == ROLE_KERNEL)
            add_key(inference, &sets, each);
    for (int has_hint = 0; has_hint <= 1; has_hint++) {
        for (Joint *each = first; each < end; each++) {
            if (each->shared.role || each->has_hint != has_hint)
                continue;
            ColumnEvidence evidence = weigh(&sets, each);
            if (!differs(evidence) && is_key(inference, &sets, each, evidence))
                add_key(inference, &sets, each);
        }
    }
    for (Joint *each = first; each < end; each++)
        if (each->has_hint && each->shared.role > ROLE_KERNEL && row_sets_have_repeats(&sets) &&
            is_key(inference, &sets, each, weigh(&sets, each)))
            add_key(inference, &sets, each);
    for (Joint *each = first; each < end; each++) {
        if (!each->shared.role && is_key(inference, &sets, each, weigh(&sets, each)))
            add_key(inference, &sets, each);
        each->shared.role = each->shared.role ? each->shared.role : each->suspected;
    }
    row_sets_release(&sets);
}

Roles *roles_infer(const Cells *const *tables, size_t count, const TableRequest *request) {
    static const struct {
        RoleTest *test;
        bool is_guess;
    } tests[] = {{role_by_request, false}, {role_by_layout, false},  {role_as_row_number, true},
                 {role_as_flag, true},     {role_as_outcome, false}, {role_by_contents, true},
                 {role_as_unit, false},    {role_as_spread, true}};
    Inference inference = {tables, count, request, .roles = mem_zeroed(count, sizeof(Roles))};
    gather_columns(&inference);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        apply(&inference, tests[i].test, tests[i].is_guess);
    suspect(&inference);
    if (!request->keys.count)
        weigh_suspects(&inference);
    for (Joint *each = inference.columns.items; each < vec_end(&inference.columns); each++)
        each->shared.faults_fail = each->shared.role == ROLE_KEY && !request->keys.count &&
                                   starts_faultless(&inference, each);
    publish(&inference);
    vec_release(&inference.columns);
    arena_release(&inference.arena);
    return inference.roles;
}
