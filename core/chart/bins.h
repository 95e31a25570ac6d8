// The x axis of histograms: its range, its bins, and its breaks. Where sets of samples lie so far
// apart that each would be a spike, the axis is broken into parts, and the empty stretches between
// them are left out. Nothing here owns memory.
#pragma once

#include "core/chart/axes.h"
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

// The range after `zoom` halvings around `center`, and shifted by `pan` quarters of its width.
Range bins_zoom(Range range, double center, double tick, int zoom, int pan);

#define BREAK_MARK "//"

enum { MOST_AXIS_PARTS = 6, NARROWEST_AXIS_PART = 12 };

// The ranges of an axis's parts, from the left.
typedef struct {
    Range ranges[MOST_AXIS_PARTS];
    int count;
} AxisRanges;

// Breaks an axis of `columns` between these ranges, which it sorts, if that makes the bins at least
// half as fine again. Otherwise the result has no ranges. The parts have one scale, except one that
// would then fill less than a quarter of its room.
AxisRanges axis_break(Range *ranges, size_t count, double tick, int columns);

typedef struct {
    Bins bins;
    XAxis x_axis;
} AxisPart;

typedef struct {
    AxisPart parts[MOST_AXIS_PARTS];
    int count;
} BinnedAxis;

// The columns that each part of an axis gets.
int axis_part_columns(int columns, int part_count);
// At most `wanted` bins in each part; the caller then sets each part's unit. The result has no
// parts if a range is empty, or if rounding to timer ticks makes two of them overlap.
BinnedAxis binned_axis(const AxisRanges *ranges, double tick, int wanted, int left, int right);
Range binned_axis_range(const BinnedAxis *axis);
// The most samples in one bin.
size_t binned_axis_peak(const BinnedAxis *axis, const Distribution *samples);
// The samples that lie between two parts.
size_t binned_axis_hidden(const BinnedAxis *axis, const Distribution *samples);

// Draws the parts as x_axis_draw does. Each break gets a BREAK_MARK, and above it a dashed line
// that rises to line `top`.
void binned_axis_draw(const BinnedAxis *axis, Canvas *canvas, int top, int label_line,
                      bool with_rule);

typedef struct {
    int line;      // that the bars stand on
    double height; // in lines, of a bin with `peak` samples
    double peak;
    bool is_log;
    Ink ink;
} BarStyle;

void binned_axis_draw_bars(const BinnedAxis *axis, Canvas *canvas, const Distribution *samples,
                           BarStyle style);
void binned_axis_draw_interval(const BinnedAxis *axis, Canvas *canvas, Interval interval, int line,
                               Ink ink);
