// The measurements of a table whose columns have their roles: which metric each is, and what a row
// says of it, in which unit and how surely. A Measurements borrows all that it is given.
#pragma once

#include "core/read/catalog.h"
#include "core/tabular/roles.h"

// A column's metric in one unit. A column may have several, as when it holds times and sizes.
typedef struct {
    Heading unit;
    MetricDraft *draft;
} UnitMetric;

typedef struct {
    size_t column, unit_column; // the latter may be SIZE_MAX, like the next
    size_t spread, upper; // the column of its spread; and the upper one, if that is a quantile
    SpreadKind spread_kind;
    double spread_factor; // takes a range to a standard deviation, or a percentage to a fraction
    // Of its numbers; of the other tables' too, if its own are whole.
    int most_decimals, most_digits;
    bool is_value;
    bool is_unit_doubtful; // so its numbers are not converted, and compare only under one unit
    MetricInfo info;       // in the unit of its first number
    const char *variant;   // its value on the axis of variants; or NULL
    VEC(UnitMetric) metrics;
} MeasuredColumn;

typedef struct {
    const Cells *cells;
    const TableRequest *request;
    Builder *builder;
    VEC(MeasuredColumn) columns; // the values come first, in the order in which they were named
    size_t value_count;
    bool has_variants; // the values are variants of one measurement
} Measurements;

Measurements measurements_of(const Cells *cells, const Roles *roles, const TableRequest *request,
                             Builder *builder);
void measurements_release(Measurements *all);

// False if the cell holds no number.
bool measurement_read(const Measurements *all, const MeasuredColumn *measured, size_t row,
                      Quantity *number);
// The standard deviation that the row gives for that number, in base units; or NAN. `count` is that
// of the row's samples, or NAN.
double measurement_spread(const Measurements *all, const MeasuredColumn *measured, size_t row,
                          const Quantity *number, double count);
// What the number was rounded to, in base units; 0 if that is too fine to matter.
double measurement_step(const MeasuredColumn *measured, const Quantity *number);
// The builder's metric for a number in this unit.
MetricDraft *measurement_metric(Measurements *all, MeasuredColumn *measured, const Heading *unit);
