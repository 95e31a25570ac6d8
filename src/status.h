// How the program ends: its exit statuses, and its messages on standard error.
#pragma once

#include "src/options/options.h"

enum { EXIT_DONE, EXIT_GATE_MET, EXIT_TROUBLE, EXIT_INCONCLUSIVE, EXIT_SCRIPT_REFUSAL = 1 };

// The exit status for an error. With --compat it follows NVBench's scripts, which exit with 2 for a
// syntax error in the command line and with 1 for any other.
int trouble_status(const Options *options);

// These print a line on standard error, after the program's name.
void say(const char *message);
void say_warning(const char *message);
// These two sanitise what they format. The second prints no name.
PRINTF_LIKE(1) void print_warning(const char *format, ...);
PRINTF_LIKE(1) void print_line(const char *format, ...);
// Prints the message as `say` does, and returns false.
bool complain(const char *message);
// Writes to standard output. If that fails, as on a full disk, it says why and returns false.
bool print_text(const Buf *text);
