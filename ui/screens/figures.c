// Under the histograms: each side's sample count and percentiles, or failing that its summaries.
#include "ui/screens/parts.h"

#include <string.h>

enum { LABEL_WIDTH = 5, WIDEST_CELL = 12, NARROWEST_CELL = 9 };

static const struct {
    const char *header;
    int percent; // -1 if only a summary gives it
    Stat stat;   // STAT_COUNT if only samples do
    int need;    // shown if at least this many cells fit
} figures[] = {
    {"min", 0, STAT_MIN, 3},        {"p5", 5, STAT_COUNT, 8},  {"p25", 25, STAT_Q1, 6},
    {"median", 50, STAT_MEDIAN, 2}, {"p75", 75, STAT_Q3, 4},   {"p95", 95, STAT_COUNT, 7},
    {"p99", 99, STAT_COUNT, 9},     {"max", 100, STAT_MAX, 5}, {"mean", -1, STAT_MEAN, 10},
};

static double figure_value(const Inspection *inspection, Scale scale, Side side, size_t index) {
    const Distribution *samples = &inspection->samples.sorted[scale][side];
    if (samples->count && figures[index].percent >= 0)
        return distribution_percentile(samples, figures[index].percent);
    const Metric *metric = inspection->row.metrics[side];
    return scale == SCALE_TIME ? metric_stat(metric, figures[index].stat) : NAN;
}

static void put_column(Area *area, int width, const char *header, const Label cells[SIDE_COUNT],
                       Side first) {
    Area column = area_cut_left(area, width), line = area_line(column, 0);
    put_right(&line, INK_ACCENT, header);
    for (Side side = first; side < SIDE_COUNT; side++) {
        line = area_line(column, (int)(side - first) + 1);
        put_right(&line, INK_PLAIN, cells[side].text);
    }
}

static Label figure_cell(double value, UnitScale unit) {
    return isnan(value)
               ? (Label){"-"}
               : label_printf(value * unit.scale < 1e4 ? "%.3f" : "%.6g", value * unit.scale);
}

static UnitScale figure_unit(const Inspection *inspection, Scale scale) {
    Histogram histogram = inspection_histogram(inspection, (HistogramStyle){.scale = scale});
    double center = fmin(histogram.intervals[REF].center, histogram.intervals[CMP].center);
    return histogram_scale(&histogram, center);
}

void figures_draw(const Inspection *inspection, Scale scale, Area area) {
    UnitScale unit = figure_unit(inspection, scale);
    Area labels = area_cut_left(&area, max_int(LABEL_WIDTH, (int)strlen(unit.name))),
         line = area_line(labels, 0);
    put_text(&line, INK_ACCENT, unit.name);
    Label cells[SIDE_COUNT];
    Side first = inspection_is_one_sided(inspection) ? CMP : REF;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        line = area_line(labels, (int)side + 1);
        put_text(&line, side_ink(side) | BOLD, first == REF ? side_name(side) : "");
        double count = row_sample_count(&inspection->row, side);
        cells[side] = isnan(count) ? (Label){"-"} : label_printf("%.0f", count);
    }
    int fitting = area.width / NARROWEST_CELL;
    int width = clamp_int(area.width / ((int)COUNT_OF(figures) + 1), NARROWEST_CELL, WIDEST_CELL);
    put_column(&area, width, "samples", cells, first);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        double ref = figure_value(inspection, scale, REF, i);
        double cmp = figure_value(inspection, scale, CMP, i);
        bool has_room = inspection_has_samples(inspection, scale) ? figures[i].need <= fitting
                                                                  : area.width >= width;
        if (has_room && (!isnan(ref) || !isnan(cmp)))
            put_column(&area, width, figures[i].header,
                       (Label[]){figure_cell(ref, unit), figure_cell(cmp, unit)}, first);
    }
}
