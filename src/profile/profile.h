// `nvtui profile`.
#pragma once

#include "src/options/options.h"

// Returns the exit status.
int profile_main(Options *options);
