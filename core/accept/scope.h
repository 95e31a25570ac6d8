// Which change an entry is for, by its `from`, `to` and `run`. `history` is NULL for a pair, and
// `levels` are those of REF and CMP. The entry must match some row.
#pragma once

#include "core/accept/match.h"
#include "core/accept/slowdown.h"
#include "core/load/inputs.h"

// Whether its levels are those of the change from REF to CMP.
bool entry_fits_latest(const EntryMatch *match, Levels levels);
// Whether it names no run, or one that is not in the row's baseline yet.
bool entry_run_is_in_latest(const Acceptance *entry, const Inputs *history, const Row *row);
bool entry_is_spent(const EntryMatch *match, Levels levels, const Inputs *history);

// The runs from its `run` to its `last_run`; none unless the history has the latter.
RunRange entry_staircase(const Acceptance *entry, const Inputs *history);
// The answer is the same for all slowdowns with the same runs.
bool entry_fits_slowdown(const EntryMatch *match, const Slowdown *slowdown, const Inputs *history);
