// Tolerances: the size of change that matters, for all benchmarks and for those that match a
// pattern.
#pragma once

#include "core/base/arena.h"
#include "core/base/vec.h"
#include "core/config/name_filter.h"

#define TOLERANCE_TABLE "tolerance"
#define TOLERANCE_DEFAULT_KEY TOLERANCE_TABLE ".default"
#define TOLERANCE_GPU_TIME_KEY TOLERANCE_TABLE ".gpu_time"
#define TOLERANCE_BENCHMARKS_TABLE TOLERANCE_TABLE ".benchmarks"

// How a value was written.
typedef struct {
    const char *file; // borrowed; NULL for the command line or the explorer
    bool is_bare;     // as a number with no percent sign, so 5 may have been meant as 5%
} ToleranceSource;

typedef struct {
    NameFilter *filter;
    double fraction; // may be INFINITY
    ToleranceSource source;
} BenchmarkTolerance;

// The tolerances in force. It borrows the list, which never changes once a worker may see it.
typedef struct {
    double fraction;
    ToleranceSource source;
    double gpu_time;                      // in seconds; a GPU time's is the larger of the two
    bool has_gpu_time;                    // the user set it
    const BenchmarkTolerance *benchmarks; // the first that matches replaces `fraction`
    size_t benchmark_count;
} Tolerances;

#define DEFAULT_TOLERANCES ((Tolerances){.fraction = 0.02, .gpu_time = 0.25e-6})

// What one benchmark's rows are judged by.
typedef struct {
    double fraction; // may be INFINITY
    double gpu_time;
    double gpu_allowance; // a GPU time that shows no change is SAME if it is known to within this
    const BenchmarkTolerance *pattern; // that the fraction is from; or NULL
} Tolerance;

// Any thread may call these.
Tolerance tolerance_default(const Tolerances *tolerances);
Tolerance tolerance_for(const Tolerances *tolerances, const char *file, const char *benchmark);
// The same, but a value that is far too large is read as the percentage or the microseconds that
// were probably meant.
Tolerance tolerance_as_meant(const Tolerances *tolerances, Tolerance tolerance);
bool tolerance_equal(const Tolerance *a, const Tolerance *b);
bool tolerances_are_default(const Tolerances *tolerances);

// What the command line, or one file, says of the tolerances. All zeros says nothing. It owns its
// list and the filters.
typedef struct {
    bool is_given; // anything at all, if only an empty table
    bool has_fraction, has_gpu_time;
    double fraction, gpu_time;
    ToleranceSource source; // of the fraction
    VEC(BenchmarkTolerance) benchmarks;
} ToleranceSettings;

// Whether a dotted key is in, or is, the table [tolerance].
bool is_tolerance_key(const char *key);
// The key is one of the two above, or the benchmarks' table, a dot and a pattern.
bool tolerance_settings_set(ToleranceSettings *settings, const char *key, double value,
                            ToleranceSource source, Error *error);
// Adds what the settings leave open from others of lower priority, and releases those.
void tolerance_settings_inherit(ToleranceSettings *settings, ToleranceSettings *lower);
// The result borrows the settings' filters, and has its list in the arena.
Tolerances tolerances_from(const ToleranceSettings *settings, Arena *arena);
void tolerance_settings_release(ToleranceSettings *settings);
