// The roofline chart: each kernel's FLOP/s against its FLOP per byte, on log scales, under the
// compute and memory roofs of its device. A chart owns its lists and borrows the rows. Making one
// reads every row's counters, so keep it between draws.
#pragma once

#include "core/chart/picture.h"
#include "core/chart/roofline_plot.h"

// The precisions and memory levels that some rows have counters for, and the default of each.
typedef struct {
    bool has_precision[PRECISION_COUNT]; // a kernel did such work, and its roof is known
    bool has_level[LEVEL_COUNT];
    Precision precision; // the dominant one of most kernels; FP32 if there is none
    MemoryLevel level;   // the outermost; DRAM if there is none
} RooflineChoices;

enum { ROOFLINE_LEAST_WIDTH = 60, ROOFLINE_LEAST_HEIGHT = 10 };

RooflineChoices roofline_choices(const Row *const *rows, size_t count);

void roofline_chart_init(RooflineChart *chart, const Row *const *rows, size_t count,
                         Precision precision, MemoryLevel level, size_t highlight);
void roofline_chart_release(RooflineChart *chart);

// Whether any kernel has all the counters. If none has, the chart is only a sentence that says so.
bool roofline_chart_is_known(const RooflineChart *chart);
// Adds the sentence that says which counters are missing, and from how many kernels; or that no
// row is a kernel. False, adding nothing, if every kernel has them all.
bool roofline_chart_missing(const RooflineChart *chart, Buf *out);
// Says that tensor work is not counted, if there is any; else NULL. The chart shows it too.
const char *roofline_chart_tensor_note(const RooflineChart *chart);

// Fills the canvas. The legend scrolls to the highlighted row.
void roofline_chart_draw(const RooflineChart *chart, Canvas *canvas);
// With a title, and as tall as its legend needs. It borrows the chart.
Figure roofline_chart_figure(const RooflineChart *chart);

// The roofline of a selection's rows.

// Which roofs to draw. PRECISION_COUNT and LEVEL_COUNT leave the choice to the rows.
typedef struct {
    Precision precision;
    MemoryLevel level;
} Roofs;

#define DEFAULT_ROOFS ((Roofs){PRECISION_COUNT, LEVEL_COUNT})

// A precision or a memory level by its name, in any case, or one of each with a comma between.
bool roofs_parse(Roofs *roofs, const char *text, Error *error);

// roofline_choices and roofline_chart_init for the visible rows of a selection.
RooflineChoices roofline_choices_in(const Selection *selection);
void roofline_chart_for(RooflineChart *chart, const Selection *selection, Roofs roofs);
