// Plots of one row's samples: cumulative distributions, samples in run order, and a figure that
// adds a title and the verdict to either of these or to the histograms. All of them borrow their
// data.
#pragma once

#include "core/chart/histogram.h"
#include "core/chart/picture.h"
#include "core/view/selection.h"

// Draws each side's empirical cumulative distribution over the histograms' range, from line `top`
// to line `end`. Needs at least 6 lines.
void cumulative_draw(const Histogram *histogram, Canvas *canvas, int top, int end);

// Draws each side's samples in the order in which they were taken, side by side on the same scales,
// with the SM clock beneath. Samples out of range are drawn on the edge. Needs at least 6 lines.
void run_order_draw(const Histogram *histogram, Canvas *canvas, int top, int end);

// A plot of a row's samples as a picture that stands alone: with a title, the verdict and a legend.

typedef enum { PLOT_HISTOGRAMS, PLOT_CUMULATIVE, PLOT_RUN_ORDER } SamplePlot;

// Borrows everything.
typedef struct {
    const Selection *selection;
    const Row *row;
    const Checks *checks;
    Histogram histogram;
    SamplePlot plot;
} SampleChart;

Figure sample_chart_figure(const SampleChart *chart);
// A short line on how to read the plot.
const char *sample_plot_key(const Histogram *histogram, SamplePlot plot);
