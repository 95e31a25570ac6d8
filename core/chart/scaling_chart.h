// One benchmark's rows as curves along a numeric axis, on log scales. A chart of one series has REF
// and CMP with their noise, and beneath them the change, where a few percent and a crossover still
// show. Three variants or more have a curve each, and beneath them their changes from the best.
#pragma once

#include "core/chart/along_chart.h"
#include "core/chart/picture.h"

// One series. Borrows everything.
typedef struct {
    const AlongChart *along;
    const AlongPoint *points; // of the series, by x
    size_t count;
    const AlongPoint *cursor; // or NULL
    const struct CurveKind *kind;
} ScalingChart;

// The series that the point is in, with the cursor on it.
ScalingChart scaling_chart_around(const AlongChart *along, const AlongPoint *point);
// From line `top` to the end of the canvas, which must be 6 apart.
void scaling_chart_draw(const ScalingChart *chart, Canvas *canvas, int top);
// For variants: their letters, and their values at the cursor. Returns the line after the last.
int scaling_draw_legend(const ScalingChart *chart, Canvas *canvas, int line);
Figure scaling_chart_figure(const ScalingChart *chart);
void scaling_chart_title(const ScalingChart *chart, Buf *out);

// "CMP turns worse between 2^20 and 2^24", for each place where the clear change switches sign.
// For variants, which of them wins over which range.
void scaling_describe_crossovers(const ScalingChart *chart, Buf *out);

// All the series of a pair or a lone result in one panel: a colour for each, REF dashed, and the
// noise as a band. The chart must have points.
Figure along_chart_figure(const AlongChart *chart);
