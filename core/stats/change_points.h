// Change points: the runs at which a series of measurements moves to a new level. Candidates come
// from seeded binary segmentation (Kovács, Li, Bühlmann and Munk, 2023), and backward elimination
// keeps those that pass a moderated t-test. nvtui-history(7) says where the method fails.
#pragma once

#include "core/base/arena.h"
#include "core/stats/time_series.h"

// Segments the series of one benchmark, which have the same runs and tend to change in the same
// ones. False alarms are controlled over `family` series in all. The results go in the arena.
void change_points_find(TimeSeries *const *series, size_t count, double family, Arena *arena);
