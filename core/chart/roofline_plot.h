// The plot area of a roofline chart: its axes, the roofs, each kernel's points, and their numbers.
// It keeps no pointer.
#pragma once

#include "core/chart/axes.h"
#include "core/chart/roofline_chart.h"

// In cells. `right` and `end` are just past it.
typedef struct {
    int left, right, top, end;
} CellBox;

// The key on its first line may run on to the edge of the canvas.
void roofline_draw_plot(const RooflineChart *chart, Canvas *canvas, CellBox box);

// Each kernel has a colour, unless one is highlighted: then the others are dim.
static inline Ink roofline_ink(const RooflineChart *chart, size_t number) {
    if (chart->highlight == SIZE_MAX)
        return series_ink(number);
    return chart->kernels.items[number].index == chart->highlight ? INK_CMP : INK_DIM;
}
