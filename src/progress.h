// What a long job shows on standard error, and the log that its output goes to.
#pragma once

#include "core/run/process.h"

typedef struct {
    const char *label;    // "[3/12] name"; safe to show
    const char *log_path; // replaced if it exists
    bool verbose;         // the output goes to the screen too
    // Takes the last 64 KiB or more of the output, with a space for each NUL but not yet safe to
    // show; or NULL.
    Buf *tail;
} Progress;

// Runs the process under a line with the label, and on a terminal the time so far. It sets the
// process's listener and overseer, so an interrupt must have been deferred.
ProcessOutcome progress_run(const Progress *progress, Process process, Error *why);

// "45 s", "3 min 05 s".
void progress_describe_time(double seconds, Buf *out);
