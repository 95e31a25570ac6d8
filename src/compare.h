// `nvtui REF CMP`: the explorer on a terminal, else a report.
#pragma once

#include "src/options.h"
#include "src/status.h"

ExitStatus compare_main(Options *options);
