// Walks the launches' rows of an Nsight Compute CSV export, past the log lines around them and
// through as many tables as the text has. It borrows the text.
#pragma once

#include "core/base/error.h"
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
    NCU_SECTION, // from here on, the details page's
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
    size_t tables;                    // headers passed so far
    char *complaint;                  // the first "==ERROR==" line; or NULL
    bool failed;
} NcuTable;

// Whether the text has the header of a table of launches. It may be cut off after that.
bool ncu_table_is_in(const char *text);
// For text that has none: if it is other output of ncu, says what it lacks. Else NULL.
const char *ncu_table_excuse(const char *text);

// The text must have a NUL after it.
void ncu_table_init(NcuTable *table, const char *text, size_t length);
void ncu_table_release(NcuTable *table);
// False at the end, and after a failure, which sets `failed` and an error "line N: cause".
bool ncu_table_next(NcuTable *table, Error *error);

// A row for each launch and metric, where the raw page has one for each launch.
bool ncu_table_is_details(const NcuTable *table);
// "" if the table or the row lacks it.
const char *ncu_table_cell(const NcuTable *table, NcuColumn column);
// Whether this column of the raw page holds a counter.
bool ncu_table_is_counter(const NcuTable *table, size_t column);
