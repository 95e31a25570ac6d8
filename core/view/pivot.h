// A pivot table: rows grouped by their values on one or two axes, across benchmarks. Rows that lack
// an axis form the group "(none)". A Pivot owns its lists, and borrows the rows.
#pragma once

#include "core/findings/dispatch.h"
#include "core/view/totals.h"
#include "core/view/view.h"

typedef enum { PIVOT_NONE, PIVOT_VALUE, PIVOT_BENCHMARK, PIVOT_DEVICES } PivotKind;

typedef struct {
    PivotKind kind;
    const char *label;
    const AxisValue *value; // for PIVOT_VALUE
    const Group *group;     // of its first row
} PivotValue;

typedef struct {
    const char *name;       // safe to show
    VEC(PivotValue) values; // in the order of value_ranks
} PivotAxis;

// What the dispatch rules do with a cell's rows.
typedef struct {
    size_t variant;        // for the first of them
    bool is_mixed;         // some get another
    size_t exceptions;     // the rows in which another variant is clearly better
    const Standing *worst; // of those, the one where it loses most; or NULL
    double most_loss;      // infinite if it has no value there
} CellChoice;

typedef struct {
    size_t at[MOST_GROUPING_AXES]; // an index into each axis's values
    Totals totals;
    const Row *best, *worst; // NULL if no row has a %Diff
    Ranking *ranking;        // NULL unless the rows are of three variants or more
    CellChoice *choice;      // NULL unless they are in a heat map, and have a rule
} PivotCell;

// All zeros is an empty one.
typedef struct {
    PivotAxis axes[MOST_GROUPING_AXES];
    size_t axis_count;
    VEC(PivotCell) cells; // those that have rows, by their values unless the view sorts by change
    const Dispatch *dispatch; // if the choices are all by one rule; else NULL
    Arena arena;
} Pivot;

// Groups the rows that pass the view's marks, status and %Diff filters. They must be in input
// order.
void pivot_init(Pivot *pivot, const View *view, const Row *const *rows, size_t count);
void pivot_release(Pivot *pivot);

const PivotValue *pivot_value(const Pivot *pivot, const PivotCell *cell, size_t axis);
// In a heat map's pivot: the cell at a line and a column; NULL if it has no rows.
const PivotCell *pivot_cell_at(const Pivot *pivot, size_t line, size_t column);
bool pivot_has_rule(const Pivot *pivot);
// What the rule gives a place that has no rows; NO_VARIANT if that depends on more than its axes.
size_t pivot_variant_at(const Pivot *pivot, size_t line, size_t column);
// The index of a row's value, or 0 if the axis lacks it. `name` is the axis's in the view's
// grouping.
size_t pivot_find_value(const PivotAxis *axis, const char *name, const Row *row);
// Whether a grid of the two axes would be large and nearly empty. A report then lists the cells
// instead, so that its size stays linear in the number of rows.
bool pivot_is_sparse(const Pivot *pivot);
#define SPARSE_GRID_NOTE "A grid would be more than 90% empty, so its cells are listed."
// Writes a cell's axis values: "T=F64, Elements=2^20".
void pivot_describe_cell(const Pivot *pivot, const PivotCell *cell, Buf *out);
