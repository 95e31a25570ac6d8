// Chooses what a history's latest run is judged against: the runs of a row's baseline, and the
// state that stands for them.
#pragma once

#include "core/judge/timeline.h"

// As a level needs two runs, a state has gone for good, or is skipped for good, once so many whole
// runs before the latest did not measure it. Until then a gate fails on it.
enum { CONFIRMING_RUNS = 2 };

// What the matches do not tell of a history's runs.
typedef struct {
    size_t count;
    // Of the last CONFIRMING_RUNS whole runs before the latest, one past the earliest; 0 if there
    // are fewer. A state that was last measured before that earliest run is gone for good.
    size_t confirming_end;
    size_t file_count; // of the whole history, which share the chance of a false alarm
    bool has_new;
    bool is_partial; // some runs are yet to be read
    bool is_padded;  // an empty run stands for REF before the only one, and is in no timeline
} HistoryRuns;

// For a row whose machines have their plateaus and spikes. `family` is as in change_points_find.
void baseline_choose(Row *row, Timeline *timeline, const HistoryRuns *runs, double family,
                     Arena *arena);
