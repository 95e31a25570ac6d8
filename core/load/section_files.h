// Finds the files of a folder that describe the same launches, and makes them one result: ncu's
// exports of one section each, and nsys's several reports of one run.
#pragma once

#include "core/load/inputs.h"

// Once all is read. The joined result replaces that of the file with the durations, and the other
// files leave their sets. Returns whether any were joined.
bool inputs_join_sections(Inputs *inputs);
// Once all is read. Of the kernel reports of one run, the one that stays is of the most detailed
// kind that every source has, so that the sides still pair. Returns whether any left their sets.
bool inputs_choose_nsys_reports(Inputs *inputs);
