#include "core/model/metric.h"

#include <math.h>
#include <stddef.h>

bool metric_has(const Metric *metric, Stat stat) {
    return metric && (metric->recorded >> stat & 1);
}

bool metric_is_lone(const Metric *metric) {
    return metric_has(metric, STAT_VALUE) && !metric_has(metric, STAT_MEAN) &&
           !metric_has(metric, STAT_MEDIAN);
}

bool metric_is_null(const Metric *metric, Stat stat) {
    return metric && (metric->nulls >> stat & 1);
}

double metric_stat(const Metric *metric, Stat stat) {
    if (!metric_has(metric, stat))
        return NAN;
    return metric->stats[__builtin_popcount(metric->recorded & ((1U << stat) - 1))];
}

const SampleSource *metric_source(const Metric *metric, Series series) {
    const SampleSource *source = metric && metric->sources ? &metric->sources[series] : NULL;
    return source && (source->file || source->values) ? source : NULL;
}

bool stat_is_dispersion(Stat stat) {
    return stat == STAT_STDEV || stat == STAT_STDEV_RELATIVE || stat == STAT_IQR ||
           stat == STAT_IQR_RELATIVE;
}
