// REF's and CMP's samples as two histograms with shared bins, each with its median and interval,
// and the choice of those bins. A side without samples shows only its interval. Nothing here owns
// memory.
#pragma once

#include "core/base/number.h"
#include "core/chart/canvas.h"
#include "core/judge/samples.h"
#include "core/stats/distribution.h"

typedef struct {
    double start, width; // the first bin's lower edge, and each one's width
    int count;
    int columns; // that each bin takes on a canvas
} Bins;

enum { ZOOM_ALL = -1, ZOOM_LIMIT = 12 };

// The range of both sides' samples without outliers; NAN if both are empty. ZOOM_ALL includes every
// sample, and each zoom step above 0 halves the range. `pan` shifts it by quarters of its width.
Range bins_range(const Distribution sides[SIDE_COUNT], double tick, int zoom, int pan);

// At most `wanted` bins over `columns` of a canvas. If the timer has a tick, each bin is a whole
// number of ticks wide, with its edges halfway between ticks; any other width causes aliasing.
Bins bins_over(Range range, double tick, int wanted, int columns);

// The lower edge of a bin; `count` gives the upper edge of the last.
double bins_edge(const Bins *bins, int index);
size_t bins_sample_count(const Bins *bins, int index, const Distribution *samples);

// REF's and CMP's samples as two histograms on one axis, each with its median and interval.
// A side without samples shows its interval alone.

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
