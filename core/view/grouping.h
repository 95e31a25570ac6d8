// How a view gathers its rows, if it does. It borrows the names.
#pragma once

#include <stddef.h>

enum { MOST_GROUPING_AXES = 2 };

typedef enum { GROUPING_NONE, GROUPING_PIVOT, GROUPING_HEAT_MAP } GroupingKind;

typedef struct {
    GroupingKind kind;
    // As typed. A heat map has the first down its side, and the second across.
    const char *axes[MOST_GROUPING_AXES];
    size_t axis_count;
} Grouping;

// These group like axes, in benchmarks that have no axis of the name.
#define BENCHMARK_AXIS "Benchmark"
#define DEVICE_AXIS "Device"
