#include "core/model/metric.h"

#include "core/base/text.h"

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

enum { PREFIX_COUNT = 6 };

// Sizes are binary and rates decimal, as NVBench prints them.
static const struct {
    const char *kind;
    double step;
    const char *names[PREFIX_COUNT];
} units[] = {
    [UNIT_NONE] = {"Value", 1e3, {"", "k", "M", "G", "T", "P"}},
    [UNIT_SECONDS] = {"Time", .names = {"s"}},
    [UNIT_FRACTION] = {"Value", .names = {"%"}},
    [UNIT_ITEMS_PER_SECOND] = {"Rate", 1e3, {"/s", "k/s", "M/s", "G/s", "T/s", "P/s"}},
    [UNIT_BYTES_PER_SECOND] = {"Rate", 1e3, {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", "PB/s"}},
    [UNIT_BYTES] = {"Size", 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB"}},
    [UNIT_HERTZ] = {"Rate", 1e3, {"Hz", "kHz", "MHz", "GHz", "THz", "PHz"}},
    [UNIT_COUNT] = {"Count", 1e3, {"", "k", "M", "G", "T", "P"}},
    [UNIT_FLOPS_PER_SECOND] = {"Rate",
                               1e3,
                               {"FLOP/s", "kFLOP/s", "MFLOP/s", "GFLOP/s", "TFLOP/s", "PFLOP/s"}},
    [UNIT_FLOPS_PER_BYTE] = {"Value", 1e3, {"FLOP/B"}},
};

const MetricInfo *metric_or_time(const MetricInfo *info) {
    static const MetricInfo time = {.name = "time", .unit = UNIT_SECONDS};
    return info ? info : &time;
}

UnitScale quantity_scale(Unit unit, double value, double whole) {
    if (unit == UNIT_SECONDS)
        return time_scale(value, whole);
    if (unit == UNIT_FRACTION)
        return (UnitScale){100, "%"};
    UnitScale scale = {1, units[unit].names[0]};
    for (size_t i = 1;
         i < PREFIX_COUNT && units[unit].names[i] && fabs(value) * scale.scale >= units[unit].step;
         i++)
        scale = (UnitScale){scale.scale / units[unit].step, units[unit].names[i]};
    return scale;
}

Label quantity_format_beside(Unit unit, double value, double whole) {
    if (unit == UNIT_SECONDS || !isfinite(value))
        return format_time_beside(value, whole);
    if (unit == UNIT_COUNT && value == floor(value) && fabs(value) < HUGE_FIGURE)
        return label_printf("%.0f", value);
    UnitScale scale = quantity_scale(unit, value, whole);
    double shown = value * scale.scale;
    const char *space = *scale.name && unit != UNIT_FRACTION ? " " : "";
    if (scale.scale == 1 && shown == floor(shown) && fabs(shown) < HUGE_FIGURE)
        return label_printf("%.0f%s%s", shown, space, scale.name);
    bool is_fixed = fabs(shown) < HUGE_FIGURE && (fabs(shown) >= 0.01 || shown == 0);
    return label_printf(is_fixed ? "%.3f%s%s" : "%.3g%s%s", shown, space, scale.name);
}

Label quantity_format(Unit unit, double value) {
    return quantity_format_beside(unit, value, fabs(value));
}

const char *quantity_base_unit(Unit unit) {
    return units[unit].names[0];
}

const char *quantity_kind(Unit unit) {
    return units[unit].kind;
}
