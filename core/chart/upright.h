// A vertical axis: where a value falls, and round labels beside it. Plain values.
#pragma once

#include "core/chart/bins.h"
#include "core/chart/canvas.h"

enum { UPRIGHT_WIDTH = 11 }; // that its labels need

typedef struct {
    Range range;
    bool is_log;
    double top, bottom; // on the canvas
    Unit unit;
    bool wants_plus;
} Upright;

// The range, with a margin so that nothing lies on its edge.
Range upright_padded(Range range, bool is_log);
double upright_y(const Upright *upright, double value);
// A line at `left` with the labels before it, and faint lines across to `right`.
void upright_draw(const Upright *upright, Canvas *canvas, double left, double right);
// Parts two panels with the lower one's name, in ASCII, and a rule after it.
void upright_divide(Canvas *canvas, double left, double right, int line, const char *name);
