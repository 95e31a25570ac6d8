// The entry points of the three commands. Each returns the exit status, and borrows the options.
#pragma once

#include "src/options/options.h"
#include "src/status.h"
#include "ui/loop.h"

// `nvtui REF CMP`: opens the explorer on a terminal, and otherwise prints a report.
int compare_main(Options *options);
int against_main(Options *options);
int profile_main(Options *options);

// For a command that opens the explorer itself. The last gives the exit status once that has
// closed, and reads the paths anew if a gate needs them.
bool wants_explorer(const Options *options);
Preferences explorer_preferences(const Options *options);
int compare_after_explorer(const Options *options, Ending ending);
