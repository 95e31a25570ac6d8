// The roofline chart: each kernel's FLOP/s against its FLOP per byte, on log scales, under the
// compute and memory roofs of its device. A chart owns its lists and borrows the selection. Making
// one reads every row's counters, so keep it between draws.
#pragma once

#include "core/chart/picture.h"
#include "core/chart/roofline_plot.h"

enum { ROOFLINE_LEAST_WIDTH = 60, ROOFLINE_LEAST_HEIGHT = 10 };

// Which roofs to draw. PRECISION_COUNT and LEVEL_COUNT leave the choice to the rows.
typedef struct {
    Precision precision;
    MemoryLevel level;
} Roofs;

#define DEFAULT_ROOFS ((Roofs){PRECISION_COUNT, LEVEL_COUNT})

// A precision or a memory level by its name, in any case, or one of each with a comma between.
bool roofs_parse(Roofs *roofs, const char *text, Error *error);

void roofline_chart_init(RooflineChart *chart, const Selection *selection, Roofs roofs);
void roofline_chart_release(RooflineChart *chart);

// Adds the sentence that says which counters are missing, and from how many kernels; or that no
// row is a kernel. Adds nothing if every kernel has them all.
void roofline_chart_missing(const RooflineChart *chart, Buf *out);

// From line `top` to the end of the canvas. The legend scrolls to the highlighted row. False,
// drawing nothing, if the chart is not known or the room is too small.
bool roofline_chart_draw(const RooflineChart *chart, Canvas *canvas, int top);
// With a title, and as tall as its legend needs. It borrows the chart.
Figure roofline_chart_figure(const RooflineChart *chart);
