// One row's samples in each of three or more variants, as histograms stacked on one axis. A variant
// without samples shows only its interval.
#pragma once

#include "core/chart/picture.h"
#include "core/chart/sample_chart.h"
#include "core/view/selection.h"

// Owns the samples, and borrows the selection and the row. All zeros is an empty one.
typedef struct {
    const Selection *selection;
    const Row *row;
    Scale scale;
    Distribution samples[MOST_SHOWN]; // by the selection's slots
    double tick;
    // These two are the caller's to set. A zoomed chart is centred on the cursor's slot.
    HistogramStyle style;
    size_t cursor;
} StackChart;

// Reads the samples.
void stack_chart_init(StackChart *chart, const Selection *selection, const Row *row, Scale scale);
void stack_chart_release(StackChart *chart);
bool stack_chart_has_samples(const StackChart *chart);

// From line `top` to the end of the canvas. If the variants do not all fit, those near the cursor.
void stack_chart_draw(const StackChart *chart, Canvas *canvas, int top, bool shows_cursor);
Figure stack_chart_figure(const StackChart *chart);
