// Checks on a comparison's inputs as a whole: what could not be read, whether there is anything to
// compare, and whether an output would overwrite an input.
#pragma once

#include "core/judge/comparison.h"

typedef VEC(const Device *) Devices;

// Adds one message for each file or folder that could not be read, and returns how many.
size_t inputs_unreadable(const Comparison *comparison, Strings *messages);
// Adds what else was noticed in reading: files passed over or paired by their benchmarks, renames
// that changed nothing, and the readers' warnings.
void inputs_notes(const Comparison *comparison, Strings *messages);

// Once everything is read: fails if there is nothing to compare, or if a device, the metric or
// the versus that was asked for is in no result.
bool inputs_check(const Comparison *comparison, Error *error);

// The devices that a side's benchmarks ran on, by id. The caller releases the list.
Devices inputs_devices(const Comparison *comparison, Side side);

// Writes a file and makes its folders, unless it is a result, a sidecar or a config file.
bool inputs_write_other(const Comparison *comparison, const char *path, const Buf *contents,
                        Error *error);
