// The tables that known tools write, and the roles of their columns. All is static data.
#pragma once

#include "core/tabular/role.h"

typedef struct {
    const char *names; // separated by "|", in any letter case and without a unit in brackets
    Role role;
    bool is_required; // a table has the layout if it has one name of each such entry
    const char *unit; // where the heading does not state it; or NULL
} LayoutColumn;

enum { MOST_LAYOUT_COLUMNS = 8 };

typedef struct TableLayout {
    const char *tool;
    LayoutColumn columns[MOST_LAYOUT_COLUMNS];
    Role others;           // the likely role of any column that is not listed
    size_t least_width;    // a row may end after so many cells; or 0
    bool lists_launches;   // so other columns are notes, although they tell its rows apart
    bool has_copies;       // among its kernels
    bool has_bare_quotes;  // in its last column, as csv_next_with_bare_quotes reads them
    bool has_aggregates;   // rows named like "BM_copy_mean", after the first column
    const char *api_calls; // cells, separated by "|", that show it to list no kernels; or NULL
    // A key that names a variant, and the keys, separated by "|", that only describe that variant.
    const char *variant_key, *variant_traits;
    const char *repeating_key; // with this column, it lists each launch several times; or NULL
} TableLayout;

// NULL if the headings are of no known layout.
const TableLayout *layout_find(const char *const *headings, size_t count);
// NULL if the layout, which may be NULL, does not list the column.
const LayoutColumn *layout_column(const TableLayout *layout, const char *heading);
// Whether the column only describes the values of a versus on this axis, which may be NULL.
bool layout_describes_variant(const TableLayout *layout, const char *heading, const char *versus);
// Whether the column of ROLE_KERNEL has each launch of an application once, and nothing else.
bool layout_lists_kernels(const Cells *cells);
// Whether a cell of ROLE_STATISTIC names a fit of complexity, which is no time.
bool statistic_is_fit(const char *statistic);
// Once a table's rows are read: adds the units and the columns that its layout implies.
void layout_complete(Cells *cells);

// The name of a column that has no heading starts so.
#define UNNAMED_COLUMN "column "
