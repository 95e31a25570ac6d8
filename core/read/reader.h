// From a file to a Result. The format is told from the content.
#pragma once

#include "core/base/error.h"
#include "core/model/result.h"

typedef enum {
    READ_DONE,
    READ_NOT_A_RESULT, // a sound file of another kind, such as a manifest
    READ_FAILED,
} ReadOutcome;

// On READ_DONE the caller owns *result. Otherwise the error names the file and says why not.
ReadOutcome read_result_file(const char *path, Result **result, Error *error);
// For the CSV beside a report: anything but an export of Nsight Compute fails.
ReadOutcome read_export_file(const char *path, Result **result, Error *error);
// The text must have a NUL after it. The path is only recorded, for messages and sidecars.
ReadOutcome read_result_text(const char *path, const char *text, size_t length, Result **result,
                             Error *error);
