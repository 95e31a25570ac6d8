// The role of each column of the tables that are compared with each other. They are inferred once,
// from all those tables together, so that every side is read alike. nvtui-formats(5) has the rules.
#pragma once

#include "core/tabular/column_names.h"
#include "core/tabular/layouts.h"
#include "core/tabular/request.h"

// One for each table, in an array that the caller frees. The first table and the last should be of
// different sides.
Roles *roles_infer(const Cells *const *tables, size_t count, const TableRequest *request);

// "key", "measurement", "spread", "unit", "outcome" or "note".
const char *role_word(Role role);
