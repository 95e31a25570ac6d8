// Plots of one row's samples. REF's and CMP's are two histograms on one axis, each with its median
// and interval, or cumulative distributions, or in run order. A side without samples shows only its
// interval. Nothing here owns memory.
#pragma once

#include "core/chart/bins.h"
#include "core/chart/picture.h"
#include "core/view/selection.h"

// All zeros is the default look.
typedef struct {
    Scale scale;
    int bin_step; // each step down takes a third of the bins away, and each step up gives them back
    int zoom, pan; // as bins_range takes them
    bool log_counts;
} HistogramStyle;

// Borrows the samples.
typedef struct {
    const Distribution *samples; // for both sides; either may be empty
    Interval intervals[SIDE_COUNT];
    bool by_mean; // the intervals are around means, not medians
    double tick;  // 0 if there is none
    HistogramStyle style;
    Unit unit;                   // of a sample
    const SideSamples *in_order; // for both sides
    bool is_pending;             // the samples are being read
    bool is_one_sided;           // there is only CMP, which then needs no name
} Histogram;

bool histogram_has_samples(const Histogram *histogram);
// The x axis with its bins, from column `left` to `right`: over the parts of a broken axis, or over
// `whole` if they are none or will not do. It has no parts if it cannot be drawn.
BinnedAxis histogram_axis_over(const Histogram *histogram, AxisRanges parts, Range whole, int left,
                               int right);
UnitScale histogram_scale(const Histogram *histogram, double value);

// Draws only the bars and the tick labels. Needs at least 3 lines.
void histogram_draw_compact(const Histogram *histogram, Canvas *canvas);

// How many bins a canvas of this width gets, for keys that step through the choices.
int histogram_bin_count(const Histogram *histogram, int width);

typedef enum { PLOT_HISTOGRAMS, PLOT_CUMULATIVE, PLOT_RUN_ORDER } SamplePlot;

// From line `top` to the end of the canvas. Any but the histograms needs at least 6 lines.
void sample_plot_draw(const Histogram *histogram, SamplePlot plot, Canvas *canvas, int top);

// A picture that stands alone: with a title, the verdict and a legend. Borrows everything.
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
