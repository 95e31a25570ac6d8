// Nsight Compute's own reports, which only ncu can open. They are read through a CSV export: the
// one beside the report if it is known to be of it, else a new one, else the one beside it anyway.
#pragma once

#include "core/base/file.h"
#include "core/read/reader.h"

// How much of the name is left without a report's suffix; all of it if it has none.
size_t ncu_report_stem_length(const char *name);
// The same, without an export's suffix too.
size_t ncu_stem_length(const char *name);
bool ncu_is_report(const char *bytes, size_t length);
// By its name or its first bytes. False for a pipe, which is not touched.
bool ncu_is_report_file(const char *path);

// These two give what read_result_file does.
ReadOutcome ncu_report_read(const char *path, Result **result, Error *error);
// For a report that came through a pipe or gzip.
ReadOutcome ncu_report_read_bytes(const char *path, const Bytes *bytes, Result **result,
                                  Error *error);

// Warns if the export that the result was read from is known to be of an earlier report.
void ncu_check_export(Result *result);
