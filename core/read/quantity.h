// Reads the number in a table's cell, which may state its own unit and spread. Nothing here keeps a
// pointer.
#pragma once

#include "core/read/heading.h"

// The number in a cell such as "1.25", "1.25 ms" or "1.25 ± 0.02 ms".
typedef struct {
    double value, spread; // in the base unit; the latter may be NAN
    double written;       // before it was converted
    Heading unit;         // the cell's own, or else the column's
    bool has_own_unit;
    int decimals;   // negative for 1.5e6
    int digits;     // the significant ones
    int last_zeros; // at the end of its fraction
} Quantity;

// `mark` is the decimal mark.
bool quantity_read(const char *cell, char mark, const Heading *column, Quantity *number);
// The start of a cell, up to its unit or its spread.
Label quantity_number_part(const char *cell);
