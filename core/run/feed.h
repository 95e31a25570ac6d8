// Runs a short-lived program with some text as its standard input, and its output discarded.
// Unlike process_run, it lets what the program leaves behind live on, as xclip's server must.
#pragma once

#include "core/base/buf.h"

#include <stdbool.h>

// `argv` ends with NULL, and the program is looked for on PATH. True if it exited with 0 in time;
// one that takes longer is killed, with all that it started.
bool run_with_input(const char *const *argv, const Buf *input, double seconds);
