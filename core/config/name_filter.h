// A regular expression over benchmark names. It ignores case unless it has a capital letter, and a
// leading `!` inverts it.
#pragma once

#include "core/base/error.h"

typedef struct NameFilter NameFilter;

// NAME_TOO_COSTLY means that the match hit PCRE2's limits; such a benchmark is shown.
typedef enum { NAME_HIDDEN, NAME_SHOWN, NAME_TOO_COSTLY } NameMatch;

// The caller frees the filter. On failure the error holds only the cause, without the pattern.
NameFilter *name_filter_new(const char *pattern, Error *error);
void name_filter_free(NameFilter *filter);

// The pattern as it was given; the filter owns the string.
const char *name_filter_pattern(const NameFilter *filter);
// Searches the benchmark's name, then "FILE:BENCHMARK". A pattern that contains ": " is also tried
// on "FILE: BENCHMARK", as reports and the explorer show it. Any thread may call.
NameMatch name_filter_match(const NameFilter *filter, const char *file, const char *benchmark);
