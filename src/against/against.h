// `nvtui against`.
#pragma once

#include "src/options/options.h"

// Returns the exit status.
int against_main(Options *options);
