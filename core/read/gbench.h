// What Google Benchmark's names mean, for formats that pass them on. Its reader is in reader.h.
#pragma once

#include "core/model/metric.h"

// The statistic that an aggregate such as "stddev" holds; STAT_VALUE for any other name.
Stat gbench_aggregate_stat(const char *aggregate);
// Whether the aggregate is the fit of a complexity, which is not a time. It may be NULL.
bool gbench_is_complexity(const char *aggregate);
