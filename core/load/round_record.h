// The file in a round's folder that says how `nvtui against --rounds auto` came to run it. It tells
// a state that was left out on purpose from one that is missing. A round without one was meant to
// run everything, and the number of rounds did not depend on their results.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/model/result.h"

#define ROUND_RECORD_FILE "nvtui-round.txt"

// Appends the line that selects one state. `file` is the result's name within the round, sanitised;
// "" stands for every file.
void round_record_select(Buf *selection, const char *file, const Result *result,
                         const Benchmark *benchmark, const State *state);
// An empty selection makes it a full round.
bool round_record_write(const char *round_folder, const char *selection, Error *error);

bool round_is_partial(const char *round_folder);
// Whether the round was meant to write the result of this name.
bool round_expects_file(const char *round_folder, const char *file);

// Sets the members of a result that come from the record, before the result is shared. Its path
// starts with the round's folder and a slash, which are this long.
void round_record_apply(Result *result, size_t folder_length);
// Whether `run` was meant to measure a state that another run of its side has, as that was
// read.
bool run_was_asked_for(const Result *run, const Result *other, const Benchmark *benchmark,
                       const State *state);
