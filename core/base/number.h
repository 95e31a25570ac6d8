// Numbers to and from text. A Label is returned by value, so `format_time(t).text` can be passed
// straight to another call, and there is nothing to free.
#pragma once

#include "core/base/memory.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    char text[64];
} Label;

typedef struct {
    double scale; // from the base unit
    const char *name;
} UnitScale;

// Present, finite and above zero. Absent numbers are NAN throughout.
static inline bool is_good(double value) {
    return value > 0 && isfinite(value);
}

// Positive doubles order as these do.
static inline uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

// The lower bound wins if the bounds cross.
static inline int clamp_int(int value, int low, int high) {
    return max_int(low, min_int(value, high));
}

static inline double square(double value) {
    return value * value;
}

// Unlike fmin and fmax, these compile to one instruction. Each gives `b` if either is NAN.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return greater(low, lesser(value, high));
}

// The next of some ascending presets above the value (direction 1) or below it (-1); the value
// itself if there is none.
double next_preset(const double *presets, size_t count, double value, int direction);

// These take the whole text or nothing. A real number may be "inf" or "nan".
bool parse_real(const char *text, double *value);
// A real number, or a percentage: "0.01" or "1%".
bool parse_fraction(const char *text, double *value);
bool parse_integer(const char *text, int64_t *value);

PRINTF_LIKE(1) Label label_printf(const char *format, ...);
// "24 rows".
Label describe_row_count(size_t count);

// The shortest text that reads back as the same double.
Label format_exact(double value);

// s from 1 s, ms from 1 ms, else us. It is ns only if `whole`, the time itself or the one that a
// difference belongs to, is under 1 us too.
UnitScale time_scale(double seconds, double whole);
UnitScale cycle_scale(double cycles);

#define HUGE_FIGURE 1e9 // past this, fixed notation would not fit a cell

// Each gives "n/a" for an absent value.
Label format_time(double seconds);
Label format_time_beside(double seconds, double whole);
Label format_percent(double fraction);
// The decimals for a change in percent: `least`, or as many more as keep a fall to a value above
// zero from rounding to -100%.
int change_decimals(double fraction, int least);
// A percentage with its sign, however large: "+4.0%", "-80.0%", "-99.99%", "+140%".
Label format_change(double fraction);

// The lowest and the highest of some values.
typedef struct {
    double low, high;
} Range;

#define NO_RANGE ((Range){NAN, NAN})

// The range, widened to hold `low` and `high`. Any of the four may be NAN, for none.
static inline Range range_with(Range range, double low, double high) {
    return (Range){fmin(range.low, low), fmax(range.high, high)};
}
