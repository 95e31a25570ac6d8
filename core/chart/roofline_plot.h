// The plot area of a roofline chart: its axes, the roofs, each kernel's points, and their numbers.
// roofline_chart.h makes and releases the chart.
#pragma once

#include "core/chart/axes.h"
#include "core/kernels/roofline.h"
#include "core/view/selection.h"

typedef struct {
    const Row *row;
    size_t index;                    // among the visible rows
    RooflinePoint sides[SIDE_COUNT]; // all NAN on a side that lacks the kernel
    RooflineBound bounds[SIDE_COUNT];
    bool has_tensor_work;
} RooflineKernel;

typedef struct {
    Precision precision;
    MemoryLevel level;
    size_t highlight; // an index into the visible rows, or SIZE_MAX; may change between draws
    const Selection *selection;
    VEC(RooflineKernel) kernels; // the visible rows that are kernels, in their order
    Side first_side;             // that is drawn: CMP for a single result
    bool is_known;               // some kernel has all the counters
    bool has_tensor_work;
    // What else could be drawn.
    bool has_precision[PRECISION_COUNT]; // a kernel did such work, and its roof is known
    bool has_level[LEVEL_COUNT];
} RooflineChart;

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
