// How the program ends: its exit statuses, and its messages on standard error.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

typedef enum { EXIT_DONE, EXIT_GATE_MET, EXIT_TROUBLE } ExitStatus;

void say_warning(const char *message);
// Returns EXIT_TROUBLE.
ExitStatus say_error(const char *message);
// Writes to standard output; a full disk is an error.
ExitStatus print_text(const Buf *text);
