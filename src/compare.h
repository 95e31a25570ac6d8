// `nvtui REF CMP`: the explorer on a terminal, else a report.
#pragma once

#include "src/options/options.h"
#include "src/status.h"

// Returns the exit status.
int compare_main(Options *options);
