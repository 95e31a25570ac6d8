// Finds Nsight Compute's command-line program, and has it export a report. Any thread may call.
#pragma once

#include "core/run/process.h"

#define NCU_VARIABLE "NVTUI_NCU"
#define NCU_REPORT_SUFFIX ".ncu-rep"
#define NCU_COMPRESSED_SUFFIX ".ncu-repz"
// Starts the name of the folder that a report is in until it is whole.
#define UNFINISHED_PREFIX ".nvtui-unfinished-"

// The one given, if not NULL; else the one that NCU_VARIABLE names; else the first on PATH or in
// the usual folders. The caller frees it. NULL with an error that says how to get it.
char *ncu_find(const char *given, Error *error);

// Which of the two suffixes the report with this stem has; NULL if there is none, or it is empty.
const char *ncu_report_suffix(const char *stem);

// Adds the report's raw page, as CSV in base units. A temporary report is removed if this process
// is killed meanwhile.
bool ncu_export(const char *ncu, const char *report, bool is_temporary,
                const Cancellation *cancellation, Buf *csv, Error *error);

// The text of ncu's first "==ERROR==" line in its output. False if there is none.
bool ncu_first_error(const char *output, Error *error);
