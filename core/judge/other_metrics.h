// The rows of the metrics that count besides the one that is shown; see MetricRole. They are rows
// like any others, in groups of their own, and each shown row leads to them through `next_metric`.
#pragma once

#include "core/judge/pair.h"

// A copy of the group for a metric that was named, with every row; NULL if the metric is the shown
// one, or if no state has it. The rows are in the arena, and are yet to be measured.
Group *group_for_named_metric(Group *shown, const char *metric, Arena *arena);
// Adds such a copy for each metric that counts although it was not named. A watched metric has just
// the rows in which it seems worse.
void groups_for_unnamed_metrics(Group *shown, bool gates_memory, Arena *arena, Groups *others);
