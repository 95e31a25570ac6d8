// Chooses the range and the bins that two sets of samples share. Plain values.
#pragma once

#include "core/judge/distribution.h"

typedef struct {
    double low, high;
} Range;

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
