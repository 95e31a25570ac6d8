// How the program ends: its exit statuses, and its messages on standard error.
#pragma once

#include "src/options/options.h"

enum { EXIT_DONE, EXIT_GATE_MET, EXIT_TROUBLE, EXIT_SCRIPT_REFUSAL = 1 };

// The scripts exit with 1 for anything but a command line that they cannot take apart.
int trouble_status(const Options *options);

void say(const char *message);
void say_warning(const char *message);
// Says it, and returns false.
bool complain(const char *message);
// Writes to standard output, and complains of a full disk.
bool print_text(const Buf *text);
