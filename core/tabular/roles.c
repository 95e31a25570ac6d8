#include "core/tabular/roles.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/model/direction.h"
#include "core/tabular/row_sets.h"

// The columns of one name in all the tables.
typedef struct {
    ColumnRole shared;
    Role suspected;  // its role if the rows show that it is no key; else ROLE_UNKNOWN
    bool has_hint;   // that, or a role that is a guess, rests on its name or its digits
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

// How the columns of one table belong together.

static bool is_measured(Role role) {
    return role == ROLE_VALUE || role == ROLE_MEASUREMENT;
}

// "stddev_ts" is of "avg_ts". A bare "std" is of the nearest value, or else measurement, before it.
size_t roles_owner_of_spread(const Cells *cells, const Roles *roles, size_t spread) {
    const CellColumn *own = &cells->columns.items[spread];
    Label subject = name_subject(own->name);
    size_t owner = SIZE_MAX;
    int best = 0;
    for (size_t i = 0; i < cells->columns.count; i++) {
        const CellColumn *other = &cells->columns.items[i];
        Role role = roles->columns[i].role;
        bool is_same = text_equal(name_subject(other->name).text, subject.text);
        bool has_other_unit = own->heading.unit && own->heading.unit != UNIT_FRACTION &&
                              own->heading.unit != other->heading.unit;
        if (!is_measured(role) || has_other_unit || (!is_same && *subject.text))
            continue;
        int fit = 1 + (role == ROLE_VALUE && is_same) + 2 * (i < spread) + 4 * is_same;
        if (fit > best || (fit == best && i < spread)) {
            best = fit;
            owner = i;
        }
    }
    return owner;
}

static bool shares_subject(const CellColumn *one, const CellColumn *other) {
    Label subject = name_subject(one->name);
    return *subject.text && strstr(name_subject(other->name).text, subject.text);
}

static bool is_named_as_time(const char *name) {
    return name_ends_with_word(name_subject(name).text, " time latency duration elapsed runtime ");
}

// A time is not in bytes, and nothing of which more is better is in seconds.
static bool may_be_in(const Cells *cells, const CellColumn *column, const CellColumn *units) {
    const LayoutColumn *listed = layout_column(cells->layout, column->name);
    if (column == units || !column->survey.numbers || column->heading.unit ||
        *column->heading.unknown_unit.text || (cells->layout && cells->layout->others && !listed))
        return false;
    MetricInfo guess = {.name = column->name};
    metric_guess_from_name(&guess);
    for (size_t i = 1; i < units->texts.count; i++) {
        Unit unit = heading_with_unit(NO_UNIT, units->texts.items[i]).unit;
        if (unit == UNIT_SECONDS ? guess.direction == LESS_IS_BETTER
                                 : !unit || !is_named_as_time(column->name))
            return true;
    }
    return false;
}

// How likely it is that the units are the column's; 0 if they cannot be.
static int fit_for_units(const Cells *cells, const CellColumn *column, const CellColumn *units) {
    if (!may_be_in(cells, column, units))
        return 0;
    const LayoutColumn *listed = layout_column(cells->layout, column->name);
    if (listed && listed->role == ROLE_VALUE)
        return 8;
    if (shares_subject(units, column))
        return 7;
    bool is_named = name_is_of_measurement(column->name, column->heading) ||
                    name_has_word(column->name, " value result score measurement ");
    return (is_named_as_time(column->name) ? 5 : 1 + 2 * is_named) + column->survey.has_fractions;
}

// The table alone decides, whatever is compared. "time_unit" is of all the columns that are named
// "time". Otherwise the units are of the likeliest column that is nearest before them, and of its
// other statistics.
static bool gives_unit_of(const Cells *cells, size_t unit, size_t column) {
    const CellColumn *all = cells->columns.items;
    int best = 0, own = fit_for_units(cells, &all[column], &all[unit]);
    size_t owner = SIZE_MAX;
    for (size_t i = 0; i < cells->columns.count && own; i++) {
        int fit = fit_for_units(cells, &all[i], &all[unit]);
        if (fit > best || (fit == best && i < unit)) {
            best = fit;
            owner = i;
        }
    }
    return own &&
           (shares_subject(&all[unit], &all[column]) ||
            text_equal(name_subject(all[owner].name).text, name_subject(all[column].name).text) ||
            (own + 1 >= best && is_named_as_time(all[column].name)));
}

size_t roles_unit_column(const Cells *cells, const Roles *roles, size_t measurement) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < cells->columns.count; i++)
        if (roles->columns[i].role == ROLE_UNIT && gives_unit_of(cells, i, measurement) &&
            (found == SIZE_MAX || found < measurement)) // the first after it, or else the last
            found = i;
    return found;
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

static void gather_columns(Inference *inference) {
    for (size_t table = inference->count; table-- > 0;) {
        for (size_t i = 0; i < inference->tables[table]->columns.count; i++) {
            const Survey *survey = &inference->tables[table]->columns.items[i].survey;
            Joint *column = column_for(inference, table, i);
            column->indices[table] = i;
            column->shared.is_text |= has_telling_zeros(survey);
            column->shared.most_decimals =
                max_int(column->shared.most_decimals, survey->most_decimals);
            column->shared.largest = greater(column->shared.largest, survey->largest);
            column->shared.most_digits = max_int(column->shared.most_digits, survey->most_digits);
            add_survey(&column->survey, survey);
        }
    }
}

static void publish(const Inference *inference) {
    for (const Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++)
        for (size_t table = 0; table < inference->count; table++)
            if (each->indices[table] != SIZE_MAX)
                inference->roles[table].columns[each->indices[table]] = each->shared;
}

// One table's column.
typedef struct {
    const Cells *cells;
    const Roles *roles; // so far
    size_t index;
    const CellColumn *column;
    const TableRequest *request;
    const Survey *survey; // of all the tables
} Place;

typedef Role RoleTest(const Place *place);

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

// The tests, in the order in which they are applied.

static bool is_among(const Place *place, const Names *names) {
    for (size_t i = 0; i < names->count; i++)
        if (cells_find_typed(place->cells, names->items[i], &(size_t){0}) == place->index)
            return true;
    return false;
}

// --key may give a column by the name that --alias gives it.
static bool is_renamed_key(const Place *place) {
    const Renames *renames = &place->request->renames;
    for (size_t i = 0; i < renames->count; i++)
        if (text_equal(renames->items[i].from, place->column->name) &&
            names_include(&place->request->keys, renames->items[i].to))
            return true;
    return false;
}

static Role role_by_request(const Place *place) {
    const TableRequest *request = place->request;
    const LayoutColumn *listed = layout_column(place->cells->layout, place->column->name);
    if (is_among(place, &request->values))
        return ROLE_VALUE;
    if (is_among(place, &request->keys) || is_renamed_key(place))
        return listed && listed->role == ROLE_KERNEL ? ROLE_KERNEL : ROLE_KEY;
    return request->versus && cells_find(place->cells, request->versus) == place->index
               ? ROLE_KEY
               : ROLE_UNKNOWN;
}

static Role role_by_layout(const Place *place) {
    const LayoutColumn *listed = layout_column(place->cells->layout, place->column->name);
    if (!listed)
        return place->cells->layout && place->cells->layout->lists_launches ? ROLE_NOTE
                                                                            : ROLE_UNKNOWN;
    if (listed->role == ROLE_KEY && place->request->keys.count)
        return ROLE_NOTE;
    return listed->role == ROLE_VALUE && place->request->values.count ? ROLE_MEASUREMENT
                                                                      : listed->role;
}

// The unnamed first column that pandas and R write counts up by one, and starts again where a run
// was appended.
static Role role_as_row_number(const Place *place) {
    int64_t previous = 0, number;
    if (place->index || !text_equal(place->column->name, UNNAMED_COLUMN "1"))
        return ROLE_UNKNOWN;
    for (size_t row = 0; row < place->cells->lines.count; row++, previous = number)
        if (!parse_integer(column_text(place->column, row), &number) || number < 0 ||
            (number > 1 && number - 1 != previous))
            return ROLE_UNKNOWN;
    return ROLE_NOTE;
}

static bool is_numeric(const Survey *survey) {
    return survey->numbers > survey->words;
}

// In a column such as "check", it takes a success to show that "error" is no option. Under any
// other name, every word must be an outcome. Codes are left as keys if they can be, since a change
// of them then fails whichever means success.
static Role role_as_outcome(const Place *place) {
    enum { ENOUGH_WORDS = 100, MOST_CODES = 4 };
    const CellColumn *column = place->column;
    bool is_check = name_ends_with_word(column->name, " state check verification validation ");
    bool takes_codes = place->request->keys.count && name_ends_with_word(column->name, " status ");
    bool has_verdict = false, are_all_outcomes = true;
    if (place->survey->has_fractions || column->survey.numbers > MOST_CODES)
        return ROLE_UNKNOWN;
    for (size_t i = 1; i < column->texts.count && i < ENOUGH_WORDS; i++) {
        const char *text = column->texts.items[i];
        if (outcome_of(column->name, text) || (takes_codes && text_equal(text, "0")) ||
            (is_check && outcome_of_word(text) == OUTCOME_PASSED && !text_is_keyword(text, "none")))
            return ROLE_OUTCOME;
        has_verdict |= text_is_verdict(text);
        are_all_outcomes &= outcome_of_word(text) != OUTCOME_UNKNOWN;
    }
    return has_verdict && are_all_outcomes ? ROLE_OUTCOME : ROLE_UNKNOWN;
}

// "bias_correct" may as well be an option.
static Role role_as_flag(const Place *place) {
    return name_ends_with_word(place->column->name, " valid correct success ")
               ? role_as_outcome(place)
               : ROLE_UNKNOWN;
}

// A spread is left for when its owner is known.
static Role role_by_contents(const Place *place) {
    const CellColumn *column = place->column;
    const Survey *survey = place->survey;
    Role other = place->cells->layout ? place->cells->layout->others : ROLE_UNKNOWN;
    if (other)
        return is_numeric(survey) ? other : ROLE_NOTE;
    if (name_is_of_record(column->name) || (survey->dates && survey->dates == survey->words))
        return ROLE_NOTE;
    bool is_clear = is_numeric(survey) && survey->has_fractions &&
                    name_is_of_measurement(column->name, column->heading);
    return is_clear && !name_is_of_spread(column->name) ? ROLE_MEASUREMENT : ROLE_UNKNOWN;
}

// The unit of a key, as "size_unit" may be, is a key too.
static Role role_as_unit(const Place *place) {
    const CellColumn *column = place->column;
    bool has_unit = false, has_owner = false;
    for (size_t i = 0; i < column->texts.count && name_is_of_unit(column->name) && !has_unit; i++)
        has_unit = heading_with_unit(NO_UNIT, column->texts.items[i]).unit ||
                   strchr(column->texts.items[i], '/');
    for (size_t i = 0; i < place->cells->columns.count && has_unit; i++)
        has_owner |= is_measured(place->roles->columns[i].role) &&
                     gives_unit_of(place->cells, place->index, i);
    return has_owner ? ROLE_UNIT : ROLE_UNKNOWN;
}

// Whole numbers called "std" or "max" are as often a parameter.
static Role role_as_spread(const Place *place) {
    const CellColumn *column = place->column;
    bool is_marked = place->survey->has_fractions || place->survey->has_units ||
                     column->heading.unit || *name_subject(column->name).text;
    return is_marked && is_numeric(place->survey) && name_is_of_spread(column->name) &&
                   roles_owner_of_spread(place->cells, place->roles, place->index) != SIZE_MAX
               ? ROLE_SPREAD
               : ROLE_UNKNOWN;
}

static Role role_by_hints(const Place *place) {
    const CellColumn *column = place->column;
    const Survey *survey = place->survey;
    if (name_is_of_setup(column->name) || (survey->hashes && survey->hashes == survey->words) ||
        (is_numeric(survey) && name_is_of_iterations(column->name)))
        return ROLE_NOTE;
    if (!is_numeric(survey) ||
        !(survey->has_long_fractions || name_is_of_measurement(column->name, column->heading)))
        return ROLE_UNKNOWN;
    SpreadKind kind = name_spread_kind(column->name, &(int){0});
    return kind && kind < SPREAD_QUANTILE ? ROLE_SPREAD : ROLE_MEASUREMENT;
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

static void suspect(Inference *inference) {
    for (Joint *each = inference->columns.items; each < vec_end(&inference->columns); each++) {
        if (each->shared.role)
            continue;
        const Survey *survey = &each->survey;
        each->suspected = test_column(inference, each, role_by_hints);
        each->has_hint = each->suspected;
        bool is_irregular =
            2 * survey->irregular > survey->numbers && !name_is_of_size(each->shared.name);
        if (!each->suspected && is_numeric(survey) && (survey->has_fractions || is_irregular))
            each->suspected = ROLE_MEASUREMENT;
        if (inference->request->keys.count)
            each->shared.role = each->suspected ? each->suspected : ROLE_NOTE;
        else if (!each->suspected)
            each->shared.role = ROLE_KEY;
    }
}

// A column that is ignored, or is the same throughout a table, may differ between the sides, and
// would then leave no rows to compare by the others.
static void add_key(const Inference *inference, RowSets *sets, Joint *column) {
    bool is_shared = !renames_drop_axis(&inference->request->renames, column->shared.name);
    bool varies = false;
    for (size_t table = 0; table < inference->count; table++) {
        size_t index = column->indices[table];
        is_shared &= index != SIZE_MAX;
        varies |=
            index != SIZE_MAX && inference->tables[table]->columns.items[index].texts.count > 2;
    }
    if (varies)
        row_sets_add_key(sets, column->indices, is_shared);
    column->shared.role = column->shared.role == ROLE_KERNEL ? ROLE_KERNEL : ROLE_KEY;
}

static bool differs(ColumnEvidence evidence) {
    return 2 * evidence.recurring < evidence.paired;
}

// A sweep has the same values on both sides, though one may have more; a measurement does so only
// in part, and by chance. A log that was appended to has all its old timestamps too.
static bool is_swept(const RowSets *sets, const Joint *column, ColumnEvidence evidence) {
    bool is_note = column->shared.role == ROLE_NOTE;
    if (sets->count == 1)
        return !is_note && row_sets_is_balanced(sets, column->indices);
    bool lacks_none[SIDE_COUNT] = {!evidence.surplus[CMP], !evidence.surplus[REF]};
    return evidence.paired &&
           (is_note ? lacks_none[REF] && lacks_none[CMP] : lacks_none[REF] || lacks_none[CMP]);
}

// To take a key for a measurement would make different rows one, so in doubt it is a key.
static bool is_key(const Inference *inference, const RowSets *sets, const Joint *column,
                   ColumnEvidence evidence) {
    bool has_far_values = 2 * evidence.far_values > evidence.repeats;
    if (!evidence.repeats)
        return !column->has_hint &&
               !(differs(evidence) && 2 * evidence.close_pairs >= evidence.paired);
    if (!column->has_hint)
        return !differs(evidence) || has_far_values ||
               2 * evidence.close_repeats < evidence.repeats;
    if (column->shared.role == ROLE_OUTCOME) // as a key, it would make a new failure an added row
        return sets->count > 1 && evidence.paired && !evidence.surplus[REF] &&
               !evidence.surplus[CMP];
    if (test_column(inference, column, role_as_row_number)) // which always recurs
        return has_far_values;
    return is_swept(sets, column, evidence) ||
           (has_far_values && !(column->shared.role == ROLE_NOTE && differs(evidence)));
}

// The likeliest keys are taken first, since each leaves less for the others to tell apart.
static void weigh_suspects(Inference *inference) {
    Joint *first = inference->columns.items, *end = vec_end(&inference->columns), *value = first;
    while (value + 1 < end && value->shared.role != ROLE_VALUE)
        value++;
    RowSets sets = row_sets_new(inference->tables, inference->count, value->indices);
    for (Joint *each = first; each < end; each++)
        if (each->shared.role == ROLE_KEY || each->shared.role == ROLE_KERNEL)
            add_key(inference, &sets, each);
    for (int has_hint = 0; has_hint <= 1; has_hint++) {
        for (Joint *each = first; each < end; each++) {
            if (each->shared.role || each->has_hint != has_hint)
                continue;
            ColumnEvidence evidence = row_sets_weigh(&sets, each->indices);
            if (!differs(evidence) && is_key(inference, &sets, each, evidence))
                add_key(inference, &sets, each);
        }
    }
    for (Joint *each = first; each < end; each++)
        if (each->has_hint && each->shared.role > ROLE_KERNEL && row_sets_have_repeats(&sets) &&
            is_key(inference, &sets, each, row_sets_weigh(&sets, each->indices)))
            add_key(inference, &sets, each);
    for (Joint *each = first; each < end; each++) {
        if (!each->shared.role &&
            is_key(inference, &sets, each, row_sets_weigh(&sets, each->indices)))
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
    publish(&inference);
    vec_release(&inference.columns);
    arena_release(&inference.arena);
    return inference.roles;
}
