// The tests that give one column of one table a role, by the options, the layout, its name or its
// cells. Each returns ROLE_UNKNOWN if it has nothing to say. Nothing here keeps a pointer.
#pragma once

#include "core/tabular/request.h"
#include "core/tabular/role.h"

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

RoleTest role_by_request, role_by_layout, role_as_row_number, role_as_flag, role_as_outcome,
    role_by_contents, role_as_unit, role_as_spread;
// A weaker sign than those: the role that the column has unless its rows show it to be a key.
RoleTest role_by_hints;
