// The role of each column of the tables that are compared with each other. They are inferred once,
// from all those tables together, so that every side is read alike. nvtui-formats(5) has the rules.
#pragma once

#include "core/tabular/column_names.h"
#include "core/tabular/layouts.h"
#include "core/tabular/request.h"

typedef struct {
    const char *name; // as the last table that has the column spells it; borrowed
    Role role;
    bool is_text;                   // its numbers are keys as they are typed, since 3.10 is not 3.1
    int most_decimals, most_digits; // as in Survey, of all the tables
    double largest;                 // likewise
} ColumnRole;

// Those of one table.
typedef struct {
    ColumnRole columns[AXIS_LIMIT];
} Roles;

// One for each table, in an array that the caller frees. The first table and the last should be of
// different sides.
Roles *roles_infer(const Cells *const *tables, size_t count, const TableRequest *request);

// "key", "measurement", "spread", "unit", "outcome" or "note".
const char *role_word(Role role);

// The measurement that a spread is of; SIZE_MAX if there is none.
size_t roles_owner_of_spread(const Cells *cells, const Roles *roles, size_t spread);
// The column that gives a measurement's unit row by row; SIZE_MAX if there is none.
size_t roles_unit_column(const Cells *cells, const Roles *roles, size_t measurement);
