// What the tool and the unit of a value in github-action-benchmark's data.js say about it: its
// metric, its scale, and which way is better.
#pragma once

#include "core/base/number.h"
#include "core/model/metric.h"

// What a suite's tool says of its values.
typedef struct {
    const char *name;
    Direction direction;
    const char *setting; // the axis that tells benchmarks of one name apart; or NULL
    const char *lead;    // what its number follows in "extra"
    bool repeats;        // it may list each repetition of a benchmark
} ActionTool;

// NULL for an unknown tool, which the other functions take too.
const ActionTool *action_tool_find(const char *name);
Direction action_tool_direction(const ActionTool *tool);

// How the values of one unit are read.
typedef struct {
    MetricInfo info;
    double scale;    // to the metric's unit
    Label kept_unit; // one that has no conversion; else empty
} Conversion;

Conversion action_conversion(const char *text, const ActionTool *tool);
