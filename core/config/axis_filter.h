// A condition on the values of one axis, as -a takes it. It owns its strings and lists.
#pragma once

#include "core/base/error.h"
#include "core/model/result.h"

typedef enum {
    AXIS_IS,
    AXIS_IS_NOT,
    AXIS_AT_LEAST,
    AXIS_AT_MOST,
    AXIS_ABOVE,
    AXIS_BELOW,
} AxisTest;

// One value in an axis filter, or a range of numbers. long double holds any int64 exactly.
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

// Parses a condition on one axis: `T=[F32,F64]`, `Elements[pow2]=[16:28:4]`, `Elements>=2^20`. On
// failure the error holds only the cause, and there is nothing to release.
bool axis_filter_parse(AxisFilter *filter, const char *spec, Error *error);
void axis_filter_release(AxisFilter *filter);
// How to write the value in a filter: its label, or its full text if the label is rounded.
const char *axis_value_spelling(const AxisValue *value);
// The filter that matches exactly these values of the axis. The caller frees it.
char *axis_filter_spell(const char *name, const AxisValue *const *values, size_t count);

// A NULL value passes no filter.
bool axis_filter_passes(const AxisFilter *filter, const AxisValue *value);
