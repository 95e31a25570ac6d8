// One benchmark's time against a numeric axis, on log scales: a colour for each combination of the
// other axes, REF dashed, and the noise as a band.
#pragma once

#include "core/chart/bins.h"
#include "core/chart/picture.h"
#include "core/view/selection.h"

typedef struct {
    const Row *row;
    double x;
    size_t series;
} AlongPoint;

// Owns its lists; borrows the selection.
typedef struct {
    const Selection *selection;
    const Group *group;
    size_t axis;
    VEC(AlongPoint) points; // by series, then by x
    Strings series;
    Range x, y;
    size_t unplaced; // rows whose value is not a number above 0, so has no place on a log scale
} AlongChart;

// It has no points if the section lacks the axis, or has nothing to place on it.
void along_chart_init(AlongChart *chart, const Selection *selection, size_t section,
                      const char *axis);
void along_chart_release(AlongChart *chart);
Figure along_chart_figure(const AlongChart *chart);
