// A row's histograms as a picture that stands alone: with a title, the verdict and a legend.
#pragma once

#include "core/chart/histogram.h"
#include "core/chart/picture.h"
#include "core/view/selection.h"

// Borrows everything.
typedef struct {
    const Selection *selection;
    const Row *row;
    const Checks *checks;
    Histogram histogram;
} SampleChart;

Figure sample_chart_figure(const SampleChart *chart);
