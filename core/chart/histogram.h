// Chooses the range and the bins that two sets of samples share. Plain values.
#pragma once

#include "core/base/number.h"
#include "core/chart/canvas.h"
#include "core/judge/distribution.h"
#include "core/judge/samples.h"

typedef struct {
    double start, width; // the first bin's lower edge, and each one's width
    int count;
    int columns; // that each bin takes on a canvas
} Bins;

enum { ZOOM_ALL = -1, ZOOM_LIMIT = 12 };

// The bulk of both sides, without outliers; NAN if both are empty. ZOOM_ALL is every sample, and
// each step above 0 halves the range. `pan` moves it by quarters of its width.
Range bins_range(const Distribution sides[SIDE_COUNT], double tick, int zoom, int pan);

// At most `wanted` bins over `columns`. With a tick, each bin is a whole number of ticks with its
// edges between them, since any other width would draw a comb that is not in the data.
Bins bins_over(Range range, double tick, int wanted, int columns);

// The lower edge of a bin; `count` gives the upper edge of the last.
double bins_edge(const Bins *bins, int index);
size_t bins_tally(const Bins *bins, int index, const Distribution *samples);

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
// The part of the scale that its style asks for.
Range histogram_range(const Histogram *histogram);
UnitScale histogram_scale(const Histogram *histogram, double value);
// What the marks under the bars stand for.
const char *histogram_key(const Histogram *histogram);

// With captions, intervals and a ruled axis, from line `top` to line `end`, which must be 8 apart.
// Returns the first line that it left free.
int histogram_draw(const Histogram *histogram, Canvas *canvas, int top, int end);
// The shapes and the axis labels only; it needs 3 lines.
void histogram_draw_compact(const Histogram *histogram, Canvas *canvas);

// How many bins a canvas of this width gets, for keys that step through the choices.
int histogram_bin_count(const Histogram *histogram, int width);
// The largest share of a side's samples in one of those bins.
double histogram_peak(const Histogram *histogram, int width);
