// Which change an entry is for, by its `from`, `to` and `run`. `history` is NULL for a pair, and
// `levels` are those of REF and CMP. The entry must match some row.
#pragma once

#include "core/accept/match.h"
#include "core/accept/slowdown.h"
#include "core/load/inputs.h"

// One entry accepts a staircase whose plateaus have so many runs at most.
enum { LONGEST_IN_STAIRCASE = 6 };

// Whether its levels are those of the change from REF to CMP.
bool entry_fits_latest(const EntryMatch *match, Levels levels);
// Whether it names no run, or one that is not in the row's baseline yet.
bool entry_run_is_in_latest(const Acceptance *entry, const Inputs *history, const Row *row);
bool entry_is_spent(const EntryMatch *match, Levels levels, const Inputs *history);

// The answer is the same for all slowdowns with the same runs and the same
// slowdown_staircase_start.
bool entry_fits_slowdown(const EntryMatch *match, const Slowdown *slowdown, const Inputs *history);
size_t slowdown_staircase_start(const Slowdown *slowdown);
// What its ceiling must cover: the slowdown, and the staircase to it since the entry's run.
double entry_change_to_cover(const Acceptance *entry, const Slowdown *slowdown,
                             const Inputs *history);
