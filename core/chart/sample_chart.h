// REF's and CMP's samples as cumulative distributions, over the range that their histograms have.
#pragma once

#include "core/chart/histogram.h"
#include "core/chart/picture.h"
#include "core/view/selection.h"

// From line `top` to line `end`, which must be 6 apart.
void cumulative_draw(const Histogram *histogram, Canvas *canvas, int top, int end);

// Each side's samples in the order in which they were taken, with the SM clock beneath. The sides
// stand beside each other, on the same scales.

// From line `top` to line `end`, which must be 6 apart. Samples out of range lie on its edge.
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
