// The cells of a table, as text, and what each of its columns holds. A column stores each distinct
// text once, apart from numbers if there are thousands. A Cells owns everything that it points to.
// Its text is not yet sanitised for display.
#pragma once

#include "core/base/map.h"
#include "core/read/quantity.h"
#include "core/read/reader.h"

// What the distinct texts of a column are. An absent one is neither a number nor a word.
typedef struct {
    size_t numbers, words;
    size_t dates, hashes; // among the words
    size_t irregular;     // whole numbers that nobody would choose, unlike 4096 or 2500
    double largest;       // of the numbers, as they are written; at least 0
    bool has_units;       // after some numbers
    bool has_fractions;
    bool has_long_fractions; // of four digits or more, as parameters seldom have
    bool has_padding;        // some number has a zero that only matters as text, as 3.10 and 007 do
    int least_decimals, most_decimals, most_digits; // the last are the significant ones
} Survey;

static inline bool survey_is_numeric(const Survey *survey) {
    return survey->numbers > survey->words;
}

typedef struct {
    const char *name; // unique in the table
    Heading heading;
    VEC(const char *) texts; // the first is ""
    VEC(uint32_t) codes;     // by row: an index into the texts
    Map codes_by_text;       // which owns the texts
    Survey survey;
} CellColumn;

typedef struct Cells {
    Arena arena;
    VEC(CellColumn) columns;
    VEC(uint32_t) lines;                  // by row: where in the file it starts
    const struct TableLayout *layout;     // NULL unless it is a known one
    char separator;                       // 0 for JSON
    char mark;                            // the decimal one
    const char *ambiguous_number;         // set if nothing in the table decided the mark; or NULL
    size_t stray_lines, first_stray_line; // lines of text among the rows
} Cells;

// Each takes the text, the error and the cancellation from the cursor, and sets the error unless it
// returns true. After a failure the table has the rows so far.

typedef bool HeaderTest(const char *const *headings, size_t count, const void *context);

// The header is the first line that the test accepts. If the test is NULL, it is the first that is
// followed by a row with more numbers. Without a header the table has no columns.
bool cells_read_csv(Cells *cells, const Json *json, HeaderTest *is_header, const void *context);
// A JSON array of objects, or JSON Lines. An inner object's members are columns such as "size.n".
bool cells_read_records(Cells *cells, Json *json);
void cells_release(Cells *cells);

// For those readers. A name that is taken gets a number after it. SIZE_MAX past the limit.
size_t cells_add_column(Cells *cells, const char *name);
// Sets the column's cell in the row that cells_end_row will end. Those that are not set are "".
void cells_set(Cells *cells, size_t column, const char *text);
void cells_end_row(Cells *cells, size_t line);
void cells_note_stray_line(Cells *cells, size_t line);
// The code of a text, which is added to the column if it is new.
uint32_t column_code(CellColumn *column, const char *text);

// Once all is read: decides the decimal mark by the columns whose flag is set, and surveys them
// all.
void cells_survey(Cells *cells, const bool *voters);

// By its name in any letter case, unless that is ambiguous. SIZE_MAX if there is none.
size_t cells_find(const Cells *cells, const char *name);
// The same, but the name may also lack the heading's brackets. If it then fits two columns, the
// second is set too; else that is SIZE_MAX.
size_t cells_find_typed(const Cells *cells, const char *name, size_t *second);

// A name that no column has: this one, or this one with a number after it. It is in the arena.
const char *cells_unused_name(const Cells *cells, const char *name, Arena *arena);

static inline const char *column_text(const CellColumn *column, size_t row) {
    return column->texts.items[column->codes.items[row]];
}

#define TOO_MANY_COLUMNS "the table has more columns than the limit of 255"
