// Which measurement a table's spread or unit column belongs to. Columns are given by their indices.
// Nothing here keeps a pointer.
#pragma once

#include "core/tabular/role.h"

// The measurement that a spread is of; SIZE_MAX if there is none.
size_t roles_owner_of_spread(const Cells *cells, const Roles *roles, size_t spread);
// The column that gives a measurement's unit row by row; SIZE_MAX if there is none.
size_t roles_unit_column(const Cells *cells, const Roles *roles, size_t measurement);
// For a measurement that has none: a column of units that may yet be its own, and whose cells
// differ; SIZE_MAX if there is none.
size_t roles_doubtful_unit_column(const Cells *cells, const Roles *roles, size_t measurement);
// Whether a column that holds units would give those of the other, whatever their roles.
bool gives_unit_of(const Cells *cells, size_t unit, size_t column);
