// A horizontal axis: where a value falls, and round labels along it. Plain values.
#pragma once

#include "core/base/number.h"
#include "core/chart/bins.h"
#include "core/chart/canvas.h"

typedef struct {
    Range range;
    double left, right; // on the canvas
    UnitScale unit;
} Ruler;

double ruler_x(const Ruler *ruler, double value);
// Labels on one line, and above them, if asked, a rule with ticks.
void ruler_draw(const Ruler *ruler, Canvas *canvas, int label_line, bool with_rule);
