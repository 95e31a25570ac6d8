// The entry points of the three commands. Each returns the exit status, and borrows the options.
#pragma once

#include "src/options/options.h"
#include "src/status.h"

// `nvtui REF CMP`: opens the explorer on a terminal, and otherwise prints a report.
int compare_main(Options *options);
int against_main(Options *options);
int profile_main(Options *options);
