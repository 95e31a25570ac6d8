// Runs a long child process with a progress line on standard error, and logs its output.
#pragma once

#include "core/run/process.h"

// Borrows its pointers.
typedef struct {
    const char *label;    // "[3/12] name"; safe to show
    const char *log_path; // replaced if it exists
    bool verbose;         // the output goes to the screen too
    // Receives at least the last 64 KiB of the output, not sanitised, but with NULs replaced by
    // spaces; or NULL.
    Buf *tail;
    bool is_silent;    // nothing is printed, since the explorer has the terminal
    bool is_transient; // the line is shown only on a terminal, and erased at the end
    // The start of a shell command, to which the program's words are passed as arguments; or NULL.
    const char *launcher;
} Progress;

// Shows the label and, on a terminal, the elapsed time. It sets the process's output callback and
// cancels it on an interrupt, so call interrupt_defer first.
ProcessOutcome progress_run(const Progress *progress, Process process, Error *why);

// The length of a launcher without the blanks at its end, where a newline would end the command.
int launcher_length(const char *launcher);

// "45 s", "3 min 05 s".
void progress_describe_time(double seconds, Buf *out);
