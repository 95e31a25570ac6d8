#include "core/tabular/owners.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/model/direction.h"
#include "core/tabular/column_names.h"
#include "core/tabular/layouts.h"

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
        if (!role_is_measured(role) || has_other_unit || (!is_same && *subject.text))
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
    return name_ends_with_word(name_subject(name).text, TIME_WORDS);
}

// Names that could be of anything, as JMH's "Score" is.
#define VAGUE_WORDS " value result score measurement "

// The brackets of "time (mean)" hold none.
static bool has_own_unit(const CellColumn *column) {
    const char *unknown = column->heading.unknown_unit.text;
    return column->heading.unit ||
           (*unknown && !text_is_one_of(unknown, " mean avg average median med best total gpu cpu "
                                                 "wall cold warm fwd bwd forward backward "));
}

// A time is not in bytes, and nothing of which more is better is in seconds.
static bool may_be_in(const Cells *cells, const CellColumn *column, const CellColumn *units) {
    const LayoutColumn *listed = layout_column(cells->layout, column->name);
    if (column == units || !column->survey.numbers || has_own_unit(column) ||
        (cells->layout && cells->layout->others && !listed))
        return false;
    MetricInfo guess = {.name = column->name};
    metric_guess_from_name(&guess);
    bool may_be_time =
        guess.direction == LESS_IS_BETTER ||
        (name_has_only_words(column->name, VAGUE_WORDS) && !*name_subject(units->name).text);
    for (size_t i = 1; i < units->texts.count; i++) {
        Unit unit = heading_with_unit(NO_UNIT, units->texts.items[i]).unit;
        if (unit == UNIT_SECONDS ? may_be_time : !unit || !is_named_as_time(column->name))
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
                    name_has_word(column->name, VAGUE_WORDS);
    return (is_named_as_time(column->name) ? 5 : 1 + 2 * is_named) + column->survey.has_fractions;
}

// As "read_bandwidth" and "write_bandwidth" are. A bare "median" is of whatever the other column
// measures.
static bool is_named_alike(const CellColumn *owner, const CellColumn *column) {
    Label subject = name_subject(column->name);
    if (!*subject.text || text_equal(subject.text, name_subject(owner->name).text))
        return true;
    if (is_named_as_time(owner->name))
        return is_named_as_time(column->name);
    MetricInfo one = {.name = owner->name}, other = {.name = column->name};
    metric_guess_from_name(&one);
    metric_guess_from_name(&other);
    return (one.is_memory && other.is_memory) ||
           (one.derivation == DERIVED_INVERSELY && other.derivation == DERIVED_INVERSELY);
}

// The table alone decides, whatever is compared. "time_unit" is of all the columns that are named
// "time". Otherwise the units are of the likeliest column that is nearest before them, and of those
// that are named like it.
bool gives_unit_of(const Cells *cells, size_t unit, size_t column) {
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
           (shares_subject(&all[unit], &all[column]) || is_named_alike(&all[owner], &all[column]));
}

size_t roles_doubtful_unit_column(const Cells *cells, const Roles *roles, size_t measurement) {
    const CellColumn *all = cells->columns.items;
    for (size_t i = 0; i < cells->columns.count; i++)
        if (roles->columns[i].role == ROLE_UNIT && !roles->columns[i].is_constant &&
            may_be_in(cells, &all[measurement], &all[i]))
            return i;
    return SIZE_MAX;
}

size_t roles_unit_column(const Cells *cells, const Roles *roles, size_t measurement) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < cells->columns.count; i++)
        if (roles->columns[i].role == ROLE_UNIT && gives_unit_of(cells, i, measurement) &&
            (found == SIZE_MAX || found < measurement)) // the first after it, or else the last
            found = i;
    return found;
}
