// The metrics that a comparison's results record.
#pragma once

#include "core/judge/comparison.h"

// Borrows from the results.
typedef struct {
    const MetricInfo *info;
    size_t states[SIDE_COUNT]; // that record it
} ListedMetric;

typedef VEC(ListedMetric) MetricList;

// Those with a short name first, then the rest in the order of the files. The caller releases it.
MetricList metric_list(const Comparison *comparison);
// The shortest name that selects it.
const char *listed_metric_name(const ListedMetric *metric);
// What --list-metrics prints.
void metric_list_write(const MetricList *list, Buf *out);
