// Finds the files of a folder that are per-section exports of the same launches, and makes them one
// result.
#pragma once

#include "core/load/inputs.h"

// Once all is read. The joined result replaces that of the file with the durations, and the other
// files leave their sets. Returns whether any were joined.
bool inputs_join_sections(Inputs *inputs);
