// A cursor over the records of CSV text. It borrows the text, which must have a NUL after it, and
// owns the cells, which last until the next record.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/base/vec.h"
#include "core/read/stream.h"

typedef struct {
    const char *at, *end;
    char separator;
    size_t line;       // the line that the record starts on, from 1
    size_t lines_read; // line ends before `at`
    bool is_quoted;    // the record's first cell is in quotes
    bool is_truncated; // the text ends inside a quoted cell
    bool failed;
    Error *error; // needed by csv_fail and csv_check_width
    Buf cells;
    VEC(size_t) starts;
    Stream *stream; // see csv_follow
} Csv;

// Reads the next record. False at the end of the text.
bool csv_next(Csv *csv);
// The same for a writer that does not double the quotes inside one column, as nsys does not in a
// name. If that cell starts with a quote and the line ends with one, it is all the rest of the
// line.
bool csv_next_with_bare_quotes(Csv *csv, size_t column);
// For a cursor over the window of this stream, which may be NULL: lets it go on to the end of the
// file. No record may then span lines.
void csv_follow(Csv *csv, Stream *stream);
// Steps to the next line, ignoring any quotes in this one.
void csv_skip_line(Csv *csv);
void csv_release(Csv *csv);

// A cell of the current record, without surrounding blanks; "" past the end of the record.
const char *csv_cell(const Csv *csv, size_t index);
// The number of cells in the current record, not counting empty ones at its end.
size_t csv_width(const Csv *csv);
// Records the first failure, as "line N: cause", and returns false.
PRINTF_LIKE(2) bool csv_fail(Csv *csv, const char *format, ...);
// Fails unless the current record is a whole row of this many cells.
bool csv_check_width(Csv *csv, size_t width);

typedef bool CsvHeaderTest(const Csv *line, const void *context);

// Steps to the start of the first line that the test accepts, and sets the separator to the one of
// comma, semicolon and tab that gives that line the most cells. False if there is no such line.
bool csv_find_header(Csv *csv, CsvHeaderTest *is_header, const void *context);
