// How the plain tables of a selection were read, in words.
#pragma once

#include "core/view/selection.h"

// A group of each file in view that is a plain table, and its result on CMP's side, else on REF's.
typedef struct {
    const Group *group;
    const TableFacts *facts;
} TableInView;

typedef VEC(TableInView) TablesInView;

// The caller releases the list.
TablesInView tables_in_view(const Selection *selection);
// "Keys: n, dtype. Spread: std. Notes: date." for each distinct way in which they were read, up to
// a few. The caller releases the lines.
Strings tables_describe_roles(const Selection *selection);
