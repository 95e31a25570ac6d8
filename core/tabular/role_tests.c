#include "core/tabular/role_tests.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/tabular/column_names.h"
#include "core/tabular/layouts.h"
#include "core/tabular/outcomes.h"
#include "core/tabular/owners.h"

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

Role role_by_request(const Place *place) {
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

Role role_by_layout(const Place *place) {
    const LayoutColumn *listed = layout_column(place->cells->layout, place->column->name);
    if (layout_describes_variant(place->cells->layout, place->column->name, place->request->versus))
        return ROLE_NOTE;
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
Role role_as_row_number(const Place *place) {
    int64_t previous = 0, number;
    if (place->index || !text_equal(place->column->name, UNNAMED_COLUMN "1"))
        return ROLE_UNKNOWN;
    for (size_t row = 0; row < place->cells->lines.count; row++, previous = number)
        if (!parse_integer(column_text(place->column, row), &number) || number < 0 ||
            (number > 1 && number - 1 != previous))
            return ROLE_UNKNOWN;
    return ROLE_NOTE;
}

static bool has_one_text_throughout(const Place *place) {
    for (size_t row = 0; row < place->cells->lines.count; row++)
        if (!*column_text(place->column, row))
            return false;
    return place->roles->columns[place->index].is_constant;
}

// In a column such as "check", it takes a success to show that "error" is no option. Under any
// other name, every word must be an outcome. Codes and counts of passes are left as keys if they
// can be, since any change of them then fails.
Role role_as_outcome(const Place *place) {
    enum { ENOUGH_WORDS = 100, MOST_CODES = 4 };
    const CellColumn *column = place->column;
    bool is_check =
        name_ends_with_word(column->name, " state check verify verification validation ");
    bool takes_codes = place->request->keys.count && name_ends_with_word(column->name, " status ");
    bool differs = takes_codes && !has_one_text_throughout(place);
    bool has_verdict = false, are_all_outcomes = true;
    bool counts_passes = place->survey->largest > 1 && name_is_of_passes(column->name);
    if (place->survey->has_fractions || column->survey.numbers > MOST_CODES ||
        (counts_passes && !place->request->keys.count))
        return ROLE_UNKNOWN;
    if (text_is_keyword(column->name, "error") && !column->survey.numbers && place->survey->numbers)
        return ROLE_OUTCOME; // only another table has codes
    for (size_t i = 1; i < column->texts.count && i < ENOUGH_WORDS; i++) {
        const char *text = column->texts.items[i];
        if (outcome_of(column->name, text) || (takes_codes && text_equal(text, "0")) ||
            (differs && text_mentions_success(text)) ||
            (is_check && outcome_of_word(text) == OUTCOME_PASSED && !text_is_keyword(text, "none")))
            return ROLE_OUTCOME;
        has_verdict |= text_is_verdict(text);
        are_all_outcomes &= outcome_of_word(text) != OUTCOME_UNKNOWN;
    }
    return has_verdict && are_all_outcomes ? ROLE_OUTCOME : ROLE_UNKNOWN;
}

// "bias_correct" and "match" may as well be options, unlike "correct" or "output_valid".
Role role_as_flag(const Place *place) {
    const char *name = place->column->name, *rest = name;
    Label first = name_next_word(&rest);
    bool is_qualified = *name_next_word(&rest).text &&
                        !word_is_in(" is was all output result check test ", first.text);
    return (is_qualified && name_ends_with_word(name, " valid correct success ")) ||
                   text_is_one_of(name, " match ")
               ? role_as_outcome(place)
               : ROLE_UNKNOWN;
}

// A spread is left for when its owner is known.
Role role_by_contents(const Place *place) {
    const CellColumn *column = place->column;
    const Survey *survey = place->survey;
    Role other = place->cells->layout ? place->cells->layout->others : ROLE_UNKNOWN;
    if (other)
        return survey_is_numeric(survey) ? other : ROLE_NOTE;
    if (name_is_of_record(column->name) || (survey->dates && survey->dates == survey->words))
        return ROLE_NOTE;
    bool is_clear = survey_is_numeric(survey) && survey->has_fractions &&
                    name_is_of_measurement(column->name, column->heading);
    return is_clear && !name_is_of_spread(column->name) ? ROLE_MEASUREMENT : ROLE_UNKNOWN;
}

// The unit of a key, as "size_unit" may be, is a key too. So is a unit that is not known; but if
// --key leaves it out, one that differs between the tables must still keep them from comparing.
Role role_as_unit(const Place *place) {
    const CellColumn *column = place->column;
    if (!name_is_of_unit(column->name))
        return ROLE_UNKNOWN;
    bool has_owner = false;
    const ColumnRole *shared = &place->roles->columns[place->index];
    bool is_doubtful =
        place->request->keys.count && !place->survey->numbers && !shared->is_constant;
    bool has_unit = is_doubtful && !shared->varies;
    for (size_t i = 0; i < column->texts.count && !has_unit; i++) {
        const char *text = column->texts.items[i];
        has_unit = heading_with_unit(NO_UNIT, text).unit || strchr(text, '/') ||
                   (is_doubtful && name_has_word(text, " min minute hour cycle ops gops tops "));
    }
    for (size_t i = 0; i < place->cells->columns.count && has_unit; i++)
        has_owner |= role_is_measured(place->roles->columns[i].role) &&
                     gives_unit_of(place->cells, place->index, i);
    return has_owner ? ROLE_UNIT : ROLE_UNKNOWN;
}

// Whole numbers called "std" or "max_tokens" are as often a parameter, and so is a short "sigma"
// that stands before its measurement.
Role role_as_spread(const Place *place) {
    const CellColumn *column = place->column;
    const Survey *survey = place->survey;
    if (!survey_is_numeric(survey) || !name_is_of_spread(column->name))
        return ROLE_UNKNOWN;
    size_t owner = roles_owner_of_spread(place->cells, place->roles, place->index);
    bool is_limit = name_spread_kind(column->name, &(int){0}) >= SPREAD_MIN;
    bool is_marked = survey->has_units || column->heading.unit ||
                     name_is_of_percentage(column->name) ||
                     (*name_subject(column->name).text && !is_limit);
    bool is_chosen = !survey->has_fractions ||
                     (owner > place->index && !survey->has_long_fractions &&
                      name_has_word(column->name, " sigma noise jitter var variance "));
    return owner != SIZE_MAX && (is_marked || !is_chosen) ? ROLE_SPREAD : ROLE_UNKNOWN;
}

// A "count" of 1048576 is of elements, not of runs.
static bool is_size_of_input(const Place *place) {
    enum { LEAST = 4096 };
    const Survey *survey = place->survey;
    const char *name = place->column->name;
    return (text_is_keyword(name, "count") || name_has_word(name, " sample trial ")) &&
           survey->largest >= LEAST && !survey->irregular && !survey->has_fractions;
}

Role role_by_hints(const Place *place) {
    const CellColumn *column = place->column;
    const Survey *survey = place->survey;
    if (is_size_of_input(place))
        return ROLE_UNKNOWN;
    const Names *values = &place->request->values;
    for (size_t i = 0; i < values->count && survey_is_numeric(survey); i++)
        if (name_is_of_work_for(column->name, values->items[i]))
            return ROLE_MEASUREMENT;
    if (name_is_of_platform(column->name) || name_is_of_run(column->name) ||
        name_is_of_remark(column->name) || (name_is_of_check(column->name) && !survey->numbers) ||
        (survey->hashes && survey->hashes == survey->words) ||
        (survey_is_numeric(survey) && name_is_of_iterations(column->name)))
        return ROLE_NOTE;
    if (!survey_is_numeric(survey) ||
        !(survey->has_long_fractions || name_is_of_measurement(column->name, column->heading)))
        return ROLE_UNKNOWN;
    SpreadKind kind = name_spread_kind(column->name, &(int){0});
    return kind && kind < SPREAD_QUANTILE ? ROLE_SPREAD : ROLE_MEASUREMENT;
}
