// Finds the unit that a column's heading states: "Avg (ns)", "time_ms", "Triton [GB/s]", "GFLOPs".
// Nothing here keeps a pointer.
#pragma once

#include "core/model/metric.h"

typedef struct {
    size_t name_length; // of the heading without a unit in brackets, nor the spaces before that
    Unit unit;          // UNIT_NONE if it states none that is known
    int power;          // of ten, that takes a number to the base unit
    double factor;      // the same for binary prefixes, such as MiB; else 1
} Heading;

Heading heading_parse(const char *text);
// Whether the heading is the name, with or without something in brackets after it.
bool heading_has_name(const char *text, const char *name);
// Parses a cell of the column into the base unit. `mark` is the decimal mark.
bool heading_read_cell(const Heading *heading, const char *cell, char mark, double *value);
