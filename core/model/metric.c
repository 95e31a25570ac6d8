#include "core/model/metric.h"

#include "core/base/text.h"

#include <string.h>

static const struct {
    const char *suffix;
    Stat stat;
    bool is_fallback;
} stat_suffixes[] = {
    {"/min", STAT_MIN, false},
    {"/max", STAT_MAX, false},
    {"/mean", STAT_MEAN, false},
    {"/stdev/absolute", STAT_STDEV, false},
    {"/stdev/relative", STAT_STDEV_RELATIVE, false},
    {"/q1", STAT_Q1, false},
    {"/median", STAT_MEDIAN, false},
    {"/q3", STAT_Q3, false},
    {"/iqr/absolute", STAT_IQR, false},
    {"/iqr/relative", STAT_IQR_RELATIVE, false},
    {"/ir/absolute", STAT_IQR, true},
    {"/ir/relative", STAT_IQR_RELATIVE, true},
};

bool metric_is_called(const MetricInfo *info, const char *name) {
    if (text_equal(info->name, name) || text_equal(info->short_name, name))
        return true;
    return text_ends_with(info->name, name) &&
           info->name[strlen(info->name) - strlen(name) - 1] == '/';
}

bool metric_is_null(const Metric *metric, Stat stat) {
    return metric && (metric->nulls >> stat & 1);
}

const SampleSource *metric_source(const Metric *metric, SampleKind kind) {
    const SampleSource *source = metric && metric->sources ? &metric->sources[kind] : NULL;
    return source && (source->file || source->values) ? source : NULL;
}

bool stat_is_dispersion(Stat stat) {
    return stat == STAT_STDEV || stat == STAT_STDEV_RELATIVE || stat == STAT_IQR ||
           stat == STAT_IQR_RELATIVE;
}

TagParts tag_split(const char *tag) {
    for (size_t i = 0; i < COUNT_OF(stat_suffixes); i++)
        if (text_ends_with(tag, stat_suffixes[i].suffix))
            return (TagParts){strlen(tag) - strlen(stat_suffixes[i].suffix), stat_suffixes[i].stat,
                              stat_suffixes[i].is_fallback};
    return (TagParts){strlen(tag), STAT_VALUE, false};
}
