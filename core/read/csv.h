// Steps through the records of CSV text. It borrows the text, and owns the cells, which are good
// until the next record.
#pragma once

#include "core/base/buf.h"
#include "core/base/vec.h"

#include <stdbool.h>

typedef struct {
    const char *at, *end;
    char separator;
    size_t line;    // where the record starts, from 1
    size_t passed;  // line ends before `at`
    bool is_quoted; // the record's first cell is
    bool is_cut;    // the text ends inside its quotes
    Buf cells;
    VEC(size_t) starts;
} Csv;

bool csv_next(Csv *csv);
// Steps to the next line, whatever quotes this one has.
void csv_skip_line(Csv *csv);
// Without blanks around it; "" past the end of the record.
const char *csv_cell(const Csv *csv, size_t index);
void csv_release(Csv *csv);
