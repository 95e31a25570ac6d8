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

// The smallest of 1, 2 or 5 times a power of ten that is at least this.
double ruler_round_step(double least);

double ruler_x(const Ruler *ruler, double value);
// Labels on one line, and above them, if asked, a rule with ticks.
void ruler_draw(const Ruler *ruler, Canvas *canvas, int label_line, bool with_rule);
// Faint upright lines at the labels.
void ruler_draw_grid(const Ruler *ruler, Canvas *canvas, double top, double bottom);
