// Tolerances: the size of change that matters, for all benchmarks and for those that match a
// pattern.
#pragma once

#include "core/judge/name_filter.h"
#include "core/judge/row.h"

#define TOLERANCE_TABLE "tolerance"
#define TOLERANCE_DEFAULT_KEY TOLERANCE_TABLE ".default"
#define TOLERANCE_GPU_TIME_KEY TOLERANCE_TABLE ".gpu_time"
#define TOLERANCE_BENCHMARKS_TABLE TOLERANCE_TABLE ".benchmarks"

typedef struct {
    NameFilter *filter;
    double fraction; // may be INFINITY
} BenchmarkTolerance;

// The tolerances in force. It borrows the list, which never changes once a worker may see it.
typedef struct {
    double fraction;
    double gpu_time;                      // in seconds; a GPU time's is the larger of the two
    const BenchmarkTolerance *benchmarks; // the first that matches replaces `fraction`
    size_t benchmark_count;
} Tolerances;

#define DEFAULT_TOLERANCES ((Tolerances){.fraction = 0.02, .gpu_time = 1e-6})

// The fraction for one benchmark; it may be INFINITY. Any thread may call.
double tolerance_for(const Tolerances *tolerances, const Group *group);
bool tolerances_are_default(const Tolerances *tolerances);

// What the command line, or one file, says of the tolerances. All zeros says nothing. It owns its
// list and the filters.
typedef struct {
    bool is_given; // anything at all, if only an empty table
    bool has_fraction, has_gpu_time;
    double fraction, gpu_time;
    VEC(BenchmarkTolerance) benchmarks;
} ToleranceSettings;

// Whether a dotted key is in, or is, the table [tolerance].
bool is_tolerance_key(const char *key);
// The key is one of the two above, or the benchmarks' table, a dot and a pattern.
bool tolerance_settings_set(ToleranceSettings *settings, const char *key, double value,
                            Error *error);
// Adds what the settings leave open from others of lower priority, and releases those.
void tolerance_settings_inherit(ToleranceSettings *settings, ToleranceSettings *lower);
// The result borrows the settings' filters, and has its list in the arena.
Tolerances tolerances_from(const ToleranceSettings *settings, Arena *arena);
void tolerance_settings_release(ToleranceSettings *settings);
