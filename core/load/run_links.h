// Finds the entries of a history's folder that are only other names for its runs, as "latest" is.
#pragma once

#include "core/load/inputs.h"

// Whether the name has a digit, as that of one in a series of runs does, and "latest" does not.
bool is_serial_name(const char *name);

// Leaves one source for each run. The sources must have been listed, and not yet started.
void history_drop_links(Inputs *inputs);
