// Which change an entry is for, by its `from`, `to` and `run`. `levels` are those of REF and CMP.
// The entry must match some row.
#pragma once

#include "core/accept/match.h"
#include "core/accept/slowdown.h"
#include "core/load/inputs.h"

// How an entry names a run: with its date, if an earlier run has the same name, as when a data.js
// has measured a commit again. The caller frees it.
char *entry_name_of_run(const Inputs *history, size_t index);
// Sets the match's `run` and `staircase`, for the functions below. For a pair, whose entries name
// no run, `history` is NULL.
void entry_find_runs(EntryMatch *match, const Inputs *history);

// Whether its levels are those of the change from REF to CMP.
bool entry_fits_latest(const EntryMatch *match, Levels levels);
// Whether it names no run, or one that is not in the row's baseline yet.
bool entry_run_is_in_latest(const EntryMatch *match, const Row *row);
// The answer is the same for all slowdowns with the same runs.
bool entry_fits_slowdown(const EntryMatch *match, const Slowdown *slowdown);
bool entry_is_spent(const EntryMatch *match, Levels levels);
