#include "core/tabular/measured.h"

#include "core/base/text.h"
#include "core/tabular/owners.h"

#define VARIANT_METRIC "value"

static const CellColumn *column_at(const Measurements *all, size_t index) {
    return &all->cells->columns.items[index];
}

// Reading a row.

bool measurement_read(const Measurements *all, const MeasuredColumn *measured, size_t row,
                      Quantity *number) {
    const CellColumn *column = column_at(all, measured->column);
    if (measured->unit_column == SIZE_MAX)
        return quantity_read(column_text(column, row), all->cells->mark, &column->heading, number);
    const char *stated = column_text(column_at(all, measured->unit_column), row);
    Heading unit = measured->is_unit_doubtful ? NO_UNIT : heading_with_unit(NO_UNIT, stated);
    if (measured->is_unit_doubtful)
        unit.unknown_unit = label_printf("perhaps %s", stated);
    return quantity_read(column_text(column, row), all->cells->mark, &unit, number);
}

// A spread that states no unit has that of its number.
static double read_beside(const Measurements *all, size_t index, size_t row, const Heading *unit) {
    const CellColumn *column = column_at(all, index);
    Quantity spread;
    if (!quantity_read(column_text(column, row), all->cells->mark,
                       column->heading.unit ? &column->heading : unit, &spread))
        return NAN;
    return spread.unit.unit == unit->unit || spread.unit.unit == UNIT_FRACTION ? spread.value : NAN;
}

// How many standard deviations of a normal distribution lie between a percentile and its mirror
// image, by Tukey's lambda distribution. student_critical serves only the tails.
static double range_in_stdevs(int percentile) {
    return 2 * 4.91 * (pow(1 - percentile / 100.0, 0.14) - pow(percentile / 100.0, 0.14));
}

// A relative spread with no unit is a percentage if some would otherwise be half of their mean.
static double unit_of_relative(const CellColumn *column, const ColumnRole *role) {
    if (column->heading.unit || column->survey.has_units)
        return 1;
    return name_is_of_percentage(column->name) || role->largest >= 0.5 ? 0.01 : 1;
}

double measurement_spread(const Measurements *all, const MeasuredColumn *measured, size_t row,
                          const Quantity *number, double count) {
    static const double USUAL_COUNT = 10; // behind a standard error
    if (!isnan(number->spread) || measured->spread == SIZE_MAX)
        return number->spread;
    double given = read_beside(all, measured->spread, row, &number->unit);
    double bare = read_beside(all, measured->spread, row, &NO_UNIT);
    switch (measured->spread_kind) {
    case SPREAD_VARIANCE:
        return sqrt(given * number->value / number->written);
    case SPREAD_RELATIVE:
        return bare * measured->spread_factor * number->value;
    case SPREAD_IQR:
        return given * measured->spread_factor;
    case SPREAD_ERROR:
        return given * sqrt(count > 1 ? count : USUAL_COUNT);
    case SPREAD_QUANTILE:
        return fabs(read_beside(all, measured->upper, row, &number->unit) - given) *
               measured->spread_factor;
    default:
        return given;
    }
}

// "2" among numbers such as "2.125" has only lost its zeros. A column has either as many decimals
// or as many digits throughout.
double measurement_step(const MeasuredColumn *measured, const Quantity *number) {
    enum { ENOUGH_DIGITS = 5 };
    int whole_digits = number->digits - number->decimals;
    int decimals = max_int(number->decimals,
                           min_int(measured->most_decimals, measured->most_digits - whole_digits));
    if (whole_digits + decimals >= ENOUGH_DIGITS || number->written == 0)
        return 0;
    return pow(10, -decimals) * number->value / number->written;
}

// Which metrics they are.

static MetricInfo info_in_unit(const Measurements *all, const MeasuredColumn *measured,
                               const Heading *unit) {
    const CellColumn *column = column_at(all, measured->column);
    const char *unknown = unit->unit ? "" : unit->unknown_unit.text;
    bool is_own = !*unknown || text_equal(unknown, column->heading.unknown_unit.text);
    char *heading =
        string_printf(is_own && column->name[column->heading.name_length] ? "%s" : "%s (%s)",
                      column->name, unknown);
    MetricInfo info = metric_of_column(
        measured->info.name, *unknown && !measured->is_unit_doubtful ? heading : column->name,
        unit->unit);
    free(heading);
    info.preference = measured->info.preference;
    info.work = measured->info.work;
    info.columns = measured->info.columns;
    const char *base = unit->unit ? quantity_base_unit(unit->unit) : "";
    info.stated_unit =
        builder_text(all->builder, label_printf("%s%s", base, unit->unknown_unit.text).text);
    directions_apply_to_metric(&all->request->directions, &info);
    return info;
}

static Heading first_unit(const Measurements *all, const MeasuredColumn *measured) {
    Quantity number;
    for (size_t row = 0; row < all->cells->lines.count; row++)
        if (measurement_read(all, measured, row, &number))
            return number.unit;
    return column_at(all, measured->column)->heading;
}

// The builder tells metrics apart by name, so those of other units are declared under a longer one.
MetricDraft *measurement_metric(Measurements *all, MeasuredColumn *measured, const Heading *unit) {
    for (const UnitMetric *each = measured->metrics.items; each < vec_end(&measured->metrics);
         each++)
        if (heading_is_alike(&each->unit, unit))
            return each->draft;
    Heading first = first_unit(all, measured);
    bool is_first = heading_is_alike(&first, unit);
    MetricInfo info = is_first ? measured->info : info_in_unit(all, measured, unit);
    char *key =
        string_printf("%s%s%s", info.name, is_first ? "" : "\n", is_first ? "" : info.stated_unit);
    MetricDraft *draft = builder_metric(all->builder, key);
    free(key);
    info.name = builder_text(all->builder, info.name);
    *draft->info = info;
    vec_push(&measured->metrics, (UnitMetric){*unit, draft});
    return draft;
}

// The user may call a column by its heading, with or without the brackets.
static const char *const *names_of(const Measurements *all, const MeasuredColumn *columns,
                                   size_t count) {
    const char **names = arena_zeroed(&all->builder->result->arena, 3 * count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const CellColumn *column = column_at(all, columns[i].column);
        char *bare = string_printf("%.*s", (int)column->heading.name_length, column->name);
        names[3 * i] = builder_text(all->builder, column->name);
        names[3 * i + 1] = builder_text(all->builder, bare);
        names[3 * i + 2] = builder_text(all->builder, columns[i].info.name);
        free(bare);
    }
    return names;
}

// A standard deviation serves best, and two quantiles must lie equally far from the median.
static void find_spread(const Measurements *all, const Roles *roles, MeasuredColumn *measured) {
    size_t by_percentile[100];
    for (size_t i = 0; i < COUNT_OF(by_percentile); i++)
        by_percentile[i] = SIZE_MAX;
    for (size_t i = 0; i < all->cells->columns.count; i++) {
        int percentile = 0;
        SpreadKind kind = name_spread_kind(column_at(all, i)->name, &percentile);
        if (roles->columns[i].role != ROLE_SPREAD ||
            roles_owner_of_spread(all->cells, roles, i) != measured->column)
            continue;
        by_percentile[percentile] = i;
        if (kind < SPREAD_QUANTILE &&
            (measured->spread == SIZE_MAX || kind < measured->spread_kind)) {
            measured->spread = i;
            measured->spread_kind = kind;
            measured->spread_factor = kind == SPREAD_IQR
                                          ? 1 / range_in_stdevs(25)
                                          : unit_of_relative(column_at(all, i), &roles->columns[i]);
        }
    }
    for (int low = 49; low > 0 && measured->spread == SIZE_MAX; low--) {
        if (by_percentile[low] == SIZE_MAX || by_percentile[100 - low] == SIZE_MAX)
            continue;
        measured->spread = by_percentile[low];
        measured->upper = by_percentile[100 - low];
        measured->spread_kind = SPREAD_QUANTILE;
        measured->spread_factor = 1 / range_in_stdevs(low);
    }
}

static void add_column(Measurements *all, const Roles *roles, size_t index, const char *name,
                       int preference) {
    size_t owner = roles->columns[index].role == ROLE_SPREAD
                       ? roles_owner_of_spread(all->cells, roles, index)
                       : index;
    bool lacks_unit = owner != SIZE_MAX && !column_at(all, index)->heading.unit;
    MeasuredColumn measured = {index,
                               lacks_unit ? roles_unit_column(all->cells, roles, owner) : SIZE_MAX,
                               SIZE_MAX,
                               SIZE_MAX,
                               .is_value = preference > 0,
                               .info = {name, .preference = preference}};
    const Survey *own = &column_at(all, index)->survey;
    if (lacks_unit && measured.unit_column == SIZE_MAX &&
        (measured.is_value || own->has_fractions)) {
        measured.unit_column = roles_doubtful_unit_column(all->cells, roles, owner);
        measured.is_unit_doubtful = measured.unit_column != SIZE_MAX;
    }
    measured.most_decimals =
        own->most_decimals ? own->most_decimals : roles->columns[index].most_decimals;
    measured.most_digits =
        own->most_decimals ? own->most_digits : roles->columns[index].most_digits;
    measured.info.columns = names_of(all, &measured, 1);
    Heading unit = first_unit(all, &measured);
    measured.info = info_in_unit(all, &measured, &unit);
    find_spread(all, roles, &measured);
    vec_push(&all->columns, measured);
}

static bool has_column(const Measurements *all, size_t index) {
    for (size_t i = 0; i < all->columns.count; i++)
        if (all->columns.items[i].column == index)
            return true;
    return false;
}

// The first that is named is the one compared, unless --metric names another.
static void add_values(Measurements *all, const Roles *roles) {
    const Names *names = &all->request->values;
    for (size_t i = 0; i < names->count; i++) {
        size_t index = cells_find_typed(all->cells, names->items[i], &(size_t){0});
        int preference =
            NAMED_COLUMN_LIMIT + (text_equal(names->items[i], all->request->metric) ? 1 : -(int)i);
        if (index != SIZE_MAX && !has_column(all, index))
            add_column(all, roles, index, names->items[i], preference);
    }
    for (size_t i = 0; i < all->cells->columns.count; i++)
        if (roles->columns[i].role == ROLE_VALUE && !has_column(all, i))
            add_column(all, roles, i, roles->columns[i].name, NAMED_COLUMN_LIMIT);
    all->value_count = all->columns.count;
}

// Whether they are variants.

static bool has_direction(const MetricInfo *info) {
    return info->is_overridden || info->basis != BASIS_NOTHING;
}

// A direction that the user gave one column also serves those of which nothing is known. A guess
// from a column's name does not: "accuracy" says nothing about "perplexity". Nor is "latency" like
// "spills", although less of each is better.
static bool is_alike(const MetricInfo *known, const MetricInfo *other) {
    if (known->basis == BASIS_NAME && other->basis == BASIS_NAME &&
        known->is_tally != other->is_tally)
        return false;
    if (known->unit && !text_equal(known->stated_unit, other->stated_unit))
        return false;
    return known->unit == other->unit && (known->direction == other->direction ||
                                          (known->is_overridden && !has_direction(other)));
}

// The first value whose direction the user gave; else the first.
static const MetricInfo *leading_value(const Measurements *all) {
    const MetricInfo *leading = &all->columns.items->info;
    for (size_t i = 1; i < all->value_count && !leading->is_overridden; i++)
        if (all->columns.items[i].info.is_overridden)
            leading = &all->columns.items[i].info;
    return leading;
}

// Columns that measure the same quantity are variants. A name that this table lacks counts too, if
// it states a unit, so that both sides are read alike after one has lost a column.
static bool are_variants(const Measurements *all) {
    const Names *names = &all->request->values;
    const MetricInfo *first = leading_value(all);
    for (size_t i = 0; i < all->value_count; i++)
        if (!is_alike(first, &all->columns.items[i].info))
            return false;
    for (size_t i = 0; i < names->count; i++) {
        Unit unit = heading_parse(names->items[i]).unit;
        if (text_equal(names->items[i], all->request->metric) ||
            (unit != UNIT_NONE && unit != first->unit))
            return false;
    }
    return names->count > 1;
}

// Brackets that differ between variants, as in "time (cold)" and "time (warm)", are no units.
static void make_variants(Measurements *all) {
    MetricInfo shared = *leading_value(all);
    shared.preference = NAMED_COLUMN_LIMIT;
    shared.columns = names_of(all, all->columns.items, all->value_count);
    for (size_t i = 0; i < all->value_count; i++) {
        const MetricInfo *own = &all->columns.items[i].info;
        shared.basis = own->basis > shared.basis ? own->basis : shared.basis; // the weakest guess
        shared.is_unsure |= own->is_unsure;
        shared.is_tally &= own->is_tally;
        shared.stated_unit =
            text_equal(own->stated_unit, shared.stated_unit) ? shared.stated_unit : "";
    }
    shared.name = cells_unused_name(all->cells, VARIANT_METRIC, &all->builder->result->arena);
    for (size_t i = 0; i < all->value_count; i++) {
        all->columns.items[i].variant = all->columns.items[i].info.name;
        all->columns.items[i].info = shared;
    }
}

// The name of the measurement that a value grows with; or NULL. Variants are one metric, so they
// share theirs.
static const char *work_for(const Measurements *all, const Roles *roles, size_t value) {
    for (size_t i = 0; i < all->cells->columns.count; i++) {
        const char *name = roles->columns[i].name;
        if (roles->columns[i].role != ROLE_MEASUREMENT ||
            renames_drop_axis(&all->request->renames, name))
            continue;
        for (size_t each = 0; each < all->value_count; each++)
            if ((each == value || all->has_variants) &&
                name_is_of_work_for(name, roles->columns[all->columns.items[each].column].name))
                return builder_text(all->builder, name);
    }
    return NULL;
}

Measurements measurements_of(const Cells *cells, const Roles *roles, const TableRequest *request,
                             Builder *builder) {
    Measurements all = {cells, request, .builder = builder};
    add_values(&all, roles);
    for (size_t i = 0; i < cells->columns.count; i++) {
        Role role = roles->columns[i].role;
        if ((role == ROLE_MEASUREMENT || role == ROLE_SPREAD || role == ROLE_COUNT) &&
            column_at(&all, i)->survey.numbers)
            add_column(&all, roles, i, roles->columns[i].name, 0);
    }
    all.has_variants = all.value_count && are_variants(&all);
    if (all.has_variants)
        make_variants(&all);
    for (size_t i = 0; i < all.value_count; i++)
        all.columns.items[i].info.work = work_for(&all, roles, i);
    return all;
}

void measurements_release(Measurements *all) {
    for (size_t i = 0; i < all->columns.count; i++)
        vec_release(&all->columns.items[i].metrics);
    vec_release(&all->columns);
}
