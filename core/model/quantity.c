#include "core/model/quantity.h"

enum { PREFIX_COUNT = 6 };

// Past this, fixed notation would not fit a cell.
static const double HUGE_FIGURE = 1e9;

// Sizes are binary and rates decimal, as NVBench prints them.
static const struct {
    const char *kind;
    double step;
    const char *names[PREFIX_COUNT];
} units[] = {
    [UNIT_NONE] = {"Value", 1e3, {"", "k", "M", "G", "T", "P"}},
    [UNIT_SECONDS] = {.kind = "Time"},
    [UNIT_FRACTION] = {.kind = "Value"},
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

const char *quantity_kind(Unit unit) {
    return units[unit].kind;
}
