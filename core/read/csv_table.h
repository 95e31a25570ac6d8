// The cells of a plain table, and what each of its columns holds. It finds the header among titles
// and log lines, and decides how the numbers are written. A CsvTable owns everything that it points
// to. Its text is not yet sanitised for display.
#pragma once

#include "core/base/arena.h"
#include "core/base/wake_pipe.h"
#include "core/read/csv.h"
#include "core/read/heading.h"

typedef struct {
    const char *name; // unique in the table
    Heading heading;
    bool is_row_number; // the unnamed first column that pandas and R write
    // From csv_table_survey:
    size_t numbers, words; // cells that are neither of these are absent
    bool has_fractions;
    bool has_long_fractions; // of four digits or more, as parameters seldom have
} CsvColumn;

typedef struct {
    size_t line;
    const char **cells; // by column
} CsvRow;

typedef struct {
    Arena arena;
    VEC(CsvColumn) columns;
    VEC(CsvRow) rows;
    char separator, mark;
    size_t stray_lines, first_stray_line; // lines of text under the header that are no rows
    const char *ambiguous_number;         // set if nothing in the table decided the mark; or NULL
} CsvTable;

// The cell of a header without the "# " that NumPy writes before the first.
const char *csv_table_heading(const Csv *header, size_t column);
// Reads the table whose header the cursor is at; a second header that the test accepts must be the
// same. Release the table whether or not it succeeds. A failure sets the cursor's error.
bool csv_table_read(CsvTable *table, Csv *csv, CsvHeaderTest *is_header, const void *context,
                    const Cancellation *cancellation);
void csv_table_release(CsvTable *table);

// Decides the decimal mark by the numbers of these columns, and describes every column.
void csv_table_survey(CsvTable *table, const size_t *voters, size_t voter_count);
// SIZE_MAX if there is none.
size_t csv_table_find_column(const CsvTable *table, const char *name);
// A name that no column has: this one, or this one with a number after it. The table owns it.
const char *csv_table_unused_name(CsvTable *table, const char *name);
