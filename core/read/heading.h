// Finds the unit that a column's heading states, as in "Avg (ns)", "time_ms" or "GFLOPs". Nothing
// here keeps a pointer.
#pragma once

#include "core/model/metric.h"

typedef struct {
    size_t name_length; // of the heading without a unit in brackets, nor the spaces before that
    Unit unit;          // UNIT_NONE if it states none that is known
    int power;          // of ten, that takes a number to the base unit
    double factor;      // the same for binary prefixes, such as MiB; else 1
    // What else it states, mostly in lower case: a whole unit, or the "/token" of a time; or empty.
    Label unknown_unit;
} Heading;

#define NO_UNIT ((Heading){.unit = UNIT_NONE, .factor = 1})

Heading heading_parse(const char *text);
// The heading with the unit that is spelled so.
Heading heading_with_unit(Heading heading, const char *unit);
// Whether the heading is the name in any letter case, with or without something in brackets after
// it.
bool heading_has_name(const char *text, const char *name);
// Whether numbers in the two units can be compared, once they are in base units.
bool heading_is_alike(const Heading *a, const Heading *b);
