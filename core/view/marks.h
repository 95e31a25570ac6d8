// A set of rows, named in terms that outlast a reload and can be written on a command line.
#pragma once

#include "core/base/error.h"
#include "core/judge/row.h"

// All zeros is an empty one. It owns its list, which is sorted.
typedef VEC(uint64_t) Marks;

bool marks_include(const Marks *marks, const Row *row);
void marks_toggle(Marks *marks, const Row *row);

// Keys in hexadecimal, with commas between. Parsing adds to the set.
bool marks_parse(Marks *marks, const char *text, Error *error);
void marks_describe(const Marks *marks, Buf *out);
