// Walks the rows of launches in an Nsight Compute CSV export, skipping the log lines around them,
// through as many tables as the text has. An export has one of two layouts, which ncu calls pages:
// the raw page has a row for each launch, and the details page a row for each launch and metric.
// The table borrows the text, and owns everything else.
#pragma once

#include "core/read/csv.h"

typedef enum {
    NCU_ID,
    NCU_PROCESS,
    NCU_KERNEL,
    NCU_GRID,
    NCU_BLOCK,
    NCU_DEVICE,
    NCU_CAPABILITY,
    NCU_PUSHED_RANGES,
    NCU_STARTED_RANGES,
    NCU_SECTION, // this and the rest are only on the details page
    NCU_BODY,
    NCU_METRIC,
    NCU_UNIT,
    NCU_VALUE,
    NCU_COLUMN_COUNT,
} NcuColumn;

typedef struct {
    Csv csv;                          // at the current row
    size_t columns[NCU_COLUMN_COUNT]; // SIZE_MAX for one that the table lacks
    Strings names, units;             // by column; only the raw page has units
    size_t tables;                    // headers read so far
    char *first_error;                // the first "==ERROR==" line; or NULL
    bool failed;
} NcuTable;

// Whether the text has the header of a table of launches. It may be cut off after that.
bool ncu_table_is_in(const char *text);
// For text with no such header: if it is other output of ncu, a static message that says what it
// lacks. Otherwise NULL.
const char *ncu_table_why_absent(const char *text);

// The text must have a NUL after it.
void ncu_table_init(NcuTable *table, const char *text, size_t length);
void ncu_table_release(NcuTable *table);
// False at the end, and after a failure, which sets `failed` and an error "line N: cause".
bool ncu_table_next(NcuTable *table, Error *error);

// Whether the current table is a details page.
bool ncu_table_is_details(const NcuTable *table);
// A cell of the current row; "" if the table or the row lacks it.
const char *ncu_table_cell(const NcuTable *table, NcuColumn column);
// Whether this column of the raw page holds a counter.
bool ncu_table_is_counter(const NcuTable *table, size_t column);
