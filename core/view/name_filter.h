// A regular expression over the names of benchmarks: smart case, and a leading `!` inverts it.
#pragma once

#include "core/base/error.h"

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
