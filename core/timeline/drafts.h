// Makes the timelines of a history's rows, before those are measured. It has three steps, so that
// the caller can share the second, which reads every run's sidecars, among threads.
#pragma once

#include "core/judge/pair.h"
#include "core/timeline/baseline.h"

// One for each row of the groups. It borrows those, the runs and the metric's name.
typedef struct {
    VEC(struct Draft) list;
    VEC(NoiseGroup) noise; // by group and machine
    Arena scratch;
    const HistoryRuns *runs;
    const char *metric;
} Drafts;

Drafts drafts_new(const Groups *groups, const HistoryRuns *runs, const char *metric, Arena *arena);
void drafts_measure(const Drafts *all, size_t index);
// Once all are measured: gives each row its timeline, in the arena.
void drafts_finish(const Drafts *all, Arena *arena);
void drafts_release(Drafts *all);
