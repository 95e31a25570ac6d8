// Loads one result from a path: reads the file or pipe, unpacks it, and parses it.
//
// An Nsight Compute report can only be opened by ncu, so it is read through a CSV export: the one
// beside the report if that is known to be of it, else a new one from `ncu --import`, and if that
// fails, the one beside it anyway.
#pragma once

#include "core/load/format.h"

// On READ_DONE the caller owns *result. Otherwise the error names the file and says why not.
// After a cancellation it soon returns READ_FAILED, and leaves no child and no temporary file.
// Any thread may call it.
ReadOutcome result_file_load(const char *path, const ReadOptions *options,
                             const Cancellation *cancellation, Result **result, Error *error);

// Whether this *.json is the Google Benchmark output of a profiled run. Its times were taken under
// the profiler, so it is no result: only its "context" is used, as text on the profile's states.
// `has_profile` is whether a report or an export of the same name is beside it.
bool is_profile_context(const char *path, bool has_profile);
