// A metric's numbers as text, in units that suit their size.
#pragma once

#include "core/base/number.h"
#include "core/model/metric.h"

// What a NULL MetricInfo stands for here: a time, of which less is better.
const MetricInfo *metric_or_time(const MetricInfo *info);

// The scale for `value`, which is `whole` itself, or a difference or an offset that belongs to it.
UnitScale quantity_scale(Unit unit, double value, double whole);
// Each gives "n/a" for an absent value.
Label quantity_format(Unit unit, double value);
Label quantity_format_beside(Unit unit, double value, double whole);
// "Time", "Rate", "Size", "Count" or "Value".
const char *quantity_kind(Unit unit);
