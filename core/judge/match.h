// Matches the benchmarks, devices and states of two results into groups of rows. What is on one
// side only still gets its row.
#pragma once

#include "core/match/devices.h"
#include "core/match/versus.h"

typedef struct {
    DeviceList devices[SIDE_COUNT];
    Versus versus; // only for a result against itself
    // As the scripts do it: only top-level files of one name, only states with the same axes in the
    // same order, and only GPU time.
    bool is_literal;
} MatchRules;

typedef struct {
    Arena arena; // owns the groups and their rows
    VEC(Group *) groups;
    size_t off_device; // benchmarks that ran on none of the listed devices
    size_t off_versus; // benchmarks that lack the axis of a versus, or one of its values
} Matches;

// Either result may be NULL. Both must outlive the matches. The rows have no metric yet.
void matches_init(Matches *matches, const char *file, const Result *const results[SIDE_COUNT],
                  const MatchRules *rules);
void matches_release(Matches *matches);
