// A regular expression over the names of benchmarks: smart case, and a leading `!` inverts it.
#pragma once

#include "core/base/error.h"
#include "core/judge/axis_lookup.h"
#include "core/judge/row.h"

typedef struct NameFilter NameFilter;

typedef enum { NAME_HIDDEN, NAME_SHOWN, NAME_TOO_COSTLY } NameMatch;

// The caller frees it. A failure gives just the cause.
NameFilter *name_filter_new(const char *pattern, Error *error);
void name_filter_free(NameFilter *filter);

// As it was given; the filter owns it.
const char *name_filter_pattern(const NameFilter *filter);
// Searches "FILE:BENCHMARK", and the benchmark's name alone. A pattern with ": " in it also
// searches the names that reports and the explorer show. For one thread at a time.
NameMatch name_filter_match(const NameFilter *filter, const char *file, const char *benchmark);

// One condition on one axis: `T=[F32,F64]`, `Elements[pow2]=[16:28:4]`, `Elements>=2^20`.
// A filter owns its strings.

typedef enum {
    AXIS_IS,
    AXIS_IS_NOT,
    AXIS_AT_LEAST,
    AXIS_AT_MOST,
    AXIS_ABOVE,
    AXIS_BELOW,
} AxisTest;

// A value, or a range of numbers. long double holds any int64 exactly.
typedef struct {
    char *text;
    long double first, last, step; // NAN for text; `step` is 0 for a single value
} AxisTerm;

enum { EVERY_BENCHMARK = -1 };

typedef struct {
    char *spec, *name;
    AxisTest test;
    bool in_exponents;
    VEC(AxisTerm) terms;
    int scope; // which of the view's benchmarks it is for, or EVERY_BENCHMARK
} AxisFilter;

// A failure gives just the cause, and leaves nothing to release.
bool axis_filter_parse(AxisFilter *filter, const char *spec, Error *error);
void axis_filter_release(AxisFilter *filter);
// The value as a filter can take it: its label, unless that is rounded.
const char *axis_value_spelling(const AxisValue *value);
// The spec that lets through just these values.
void axis_filter_spell(const char *name, const AxisValue *const *values, size_t count, Buf *out);

// A NULL value passes no filter.
bool axis_filter_passes(const AxisFilter *filter, const AxisValue *value);

// A set of rows, named in terms that outlast a reload and can be written on a command line.

// All zeros is an empty one. It owns its list, which is sorted.
typedef VEC(uint64_t) Marks;

bool marks_include(const Marks *marks, const Row *row);
void marks_toggle(Marks *marks, const Row *row);

// Keys in hexadecimal, with commas between. Parsing adds to the set.
bool marks_parse(Marks *marks, const char *text, Error *error);
void marks_describe(const Marks *marks, Buf *out);
