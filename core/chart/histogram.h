// REF's and CMP's samples as two histograms on one axis, each with its median and interval. A side
// without samples shows only its interval. Nothing here owns memory.
#pragma once

#include "core/chart/bins.h"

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
// The range of the x axis, after the style's zoom and pan.
Range histogram_range(const Histogram *histogram);
// Likewise, but a range for each side if they are so far apart that the axis of a plot this wide is
// broken. ZOOM_ALL never breaks it.
AxisRanges histogram_ranges(const Histogram *histogram, int columns);
// The x axis with its bins, from column `left` to `right`. It has no parts if it cannot be drawn.
BinnedAxis histogram_axis(const Histogram *histogram, int left, int right);
// The same over the parts of a broken axis, or over `whole` if they are none or will not do.
BinnedAxis histogram_axis_over(const Histogram *histogram, AxisRanges parts, Range whole, int left,
                               int right);
UnitScale histogram_scale(const Histogram *histogram, double value);
// The legend for the marks under the bars.
const char *histogram_key(const Histogram *histogram);

// Draws the bars, captions, intervals and x axis from line `top` to line `end`, and returns the
// first line left free. Needs at least 8 lines.
int histogram_draw(const Histogram *histogram, Canvas *canvas, int top, int end);
// Draws only the bars and the tick labels. Needs at least 3 lines.
void histogram_draw_compact(const Histogram *histogram, Canvas *canvas);

// How many bins a canvas of this width gets, for keys that step through the choices.
int histogram_bin_count(const Histogram *histogram, int width);
// The largest share of a side's samples in one of those bins.
double histogram_peak(const Histogram *histogram, int width);
