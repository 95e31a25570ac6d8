// Lists of metrics: all that a comparison's results record, and all of one row with their changes.
#pragma once

#include "core/judge/row.h"
#include "core/session/comparison.h"

// Borrows from the results.
typedef struct {
    MetricInfo info;           // with what the rows show of it
    size_t states[SIDE_COUNT]; // that record it
} ListedMetric;

typedef VEC(ListedMetric) MetricList;

// Those with a short name first, then the rest in the order of the files. The caller releases it.
MetricList metric_list(const Comparison *comparison);
// What --list-metrics prints.
void metric_list_write(const MetricList *list, Buf *out);

// One metric of a row. It borrows from the results.
typedef struct {
    const MetricInfo *info;
    double values[SIDE_COUNT]; // NAN on a side that lacks it
    size_t order;              // in the state
    bool is_bookkeeping;       // a profiler's record of the machine or of its own work
} Move;

typedef VEC(Move) Moves;

// Every metric of a row's two states, by falling ratio between the sides. Then come those that
// changed but have no ratio, as from zero; then the rest; and bookkeeping last. The caller
// releases the list.
Moves moves_of(const Row *row);
// (cmp - ref) / ref; NAN unless both are above zero.
double move_diff(const Move *move);
