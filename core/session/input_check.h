// Checks on a comparison's inputs as a whole: what could not be read, whether there is anything to
// compare, and whether an output would overwrite an input.
#pragma once

#include "core/session/comparison.h"

typedef VEC(const Device *) Devices;

// Adds what could not be read, and what else was noticed in reading: files passed over or paired by
// their benchmarks, options that changed nothing, and the notes of the readers and the folders.
// Some may be repeated.
void inputs_problems(const Comparison *comparison, Problems *problems);
// Fails with the first of those that is unreadable.
bool inputs_are_readable(const Comparison *comparison, Error *error);

// Once everything is read: fails if there is nothing to compare, or if a device, the metric or
// the versus that was asked for is in no result.
bool inputs_check(const Comparison *comparison, Error *error);

// Whether it is one of a variant's, and what is wrong with it is more than a warning.
bool inputs_judge_source(const Comparison *comparison, size_t source);
// How many of these sources have a result.
size_t inputs_count_readable(const Inputs *inputs, RunRange range);
// For a source with no result: adds to the error the command that would read it as a plain table,
// if it has one. Returns false.
bool inputs_suggest_table(const Comparison *comparison, size_t source, const char *program,
                          Error *error);

// The devices that a source's benchmarks ran on, by id. The caller releases the list.
Devices inputs_devices(const Comparison *comparison, size_t source);

// Writes a file and makes its folders, unless it is a result, a sidecar or a config file.
bool inputs_write_other(const Comparison *comparison, const char *path, const Buf *contents,
                        Error *error);
