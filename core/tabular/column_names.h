// What a column's name suggests that it holds. Nothing here keeps a pointer.
#pragma once

#include "core/read/heading.h"

#define TIME_WORDS " time latency duration elapsed runtime "

// Of when, where or from what a run was made, such as "timestamp" or "build_commit".
bool name_is_of_record(const char *name);
// Of something that often changes between runs, but that a table may also sweep: "torch_version".
bool name_is_of_platform(const char *name);
// Of something that tells one repetition from another, such as "seed" or "run_id".
bool name_is_of_run(const char *name);
// Of text that accompanies a line, but may also be all that tells two apart, such as "note".
bool name_is_of_remark(const char *name);
// Of how often a harness chose to run something.
bool name_is_of_iterations(const char *name);
bool name_is_of_measurement(const char *name, Heading heading);
// Of an amount of work that the value grows with: "generated_tokens" for a time that is not for
// each token, or "iterations" for a total.
bool name_is_of_work_for(const char *name, const char *value);
bool name_is_of_size(const char *name);
bool name_is_of_unit(const char *name);
bool name_is_of_percentage(const char *name);

typedef enum {
    SPREAD_NONE,
    SPREAD_STDEV,
    SPREAD_VARIANCE,
    SPREAD_RELATIVE, // the standard deviation over the mean
    SPREAD_IQR,
    SPREAD_ERROR, // the standard error of the mean
    SPREAD_QUANTILE,
    SPREAD_MIN,
    SPREAD_MAX,
} SpreadKind;

// `percentile` is set for a quantile.
SpreadKind name_spread_kind(const char *name, int *percentile);

static inline bool name_is_of_spread(const char *name) {
    return name_spread_kind(name, &(int){0}) != SPREAD_NONE;
}

// What is measured, without the statistic and the unit: "time" for "std_time_ms". It has a space
// before and after each word, unless it is empty.
Label name_subject(const char *name);
