// The Google Benchmark JSON beside a profile. Its times were taken under the profiler, so it is no
// result, and only its context is used.
#pragma once

#include "core/model/result.h"

// Whether this *.json is such a file. `has_profile` is whether a report or an export has its name.
bool ncu_is_context(const char *path, bool has_profile);
// Gives each state of a result that has just been read the context as its texts, if there is one.
void ncu_add_context(Result *result);
