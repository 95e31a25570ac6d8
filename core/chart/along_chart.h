// Sorts one benchmark's rows into series of points along a numeric axis.
#pragma once

#include "core/view/selection.h"

typedef struct {
    const Row *row;
    double x;
    size_t series;
} AlongPoint;

// For qsort.
int along_points_by_x(const void *a, const void *b);

// A series for each combination of the other axes. Owns its lists; borrows the selection.
typedef struct {
    const Selection *selection;
    const Group *group;
    size_t axis;
    VEC(AlongPoint) points; // by series, then by x
    Strings series;
    size_t unplaced; // rows whose value is not a number above 0, so has no place on a log scale
} AlongChart;

// A curve keeps the points that the table hides for their status or their size. It has none if the
// group lacks the axis, or has nothing to place on it.
void along_chart_init(AlongChart *chart, const Selection *selection, const Group *group,
                      const char *axis);
void along_chart_release(AlongChart *chart);
