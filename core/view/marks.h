// A set of marked rows, as a sorted list of hash keys, which stay valid across a reload and can be
// written on a command line.
#pragma once

#include "core/judge/row.h"

// All zeros is an empty set.
typedef VEC(uint64_t) Marks;

bool marks_include(const Marks *marks, const Row *row);
void marks_toggle(Marks *marks, const Row *row);

// The text form is the keys in hexadecimal, separated by commas. Parsing adds to the set.
bool marks_parse(Marks *marks, const char *text, Error *error);
void marks_describe(const Marks *marks, Buf *out);
