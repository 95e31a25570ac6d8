// A plot of a row's samples as a picture that stands alone: with a title, the verdict and a legend.
#pragma once

#include "core/chart/histogram.h"
#include "core/chart/picture.h"
#include "core/view/selection.h"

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
