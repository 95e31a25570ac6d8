// Finds the entries of a history's folder that are only other names for its runs, as "latest" is.
#pragma once

#include "core/load/inputs.h"

// Leaves one source for each run. The sources must have been listed, and not yet started.
void history_drop_links(Inputs *inputs);
