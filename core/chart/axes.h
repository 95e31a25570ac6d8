// The axes of charts: a linear x axis, and a linear or logarithmic y axis.
// Each maps values to canvas coordinates and draws ticks at round numbers. They own no memory.
#pragma once

#include "core/base/number.h"
#include "core/chart/canvas.h"

#define NO_RANGE ((Range){NAN, NAN})

// The range, widened to hold `low` and `high`. Any of the four may be NAN, for none.
static inline Range range_with(Range range, double low, double high) {
    return (Range){fmin(range.low, low), fmax(range.high, high)};
}

typedef struct {
    Range range;
    double left, right; // on the canvas
    UnitScale unit;
} XAxis;

// The smallest tick step of 1, 2 or 5 times a power of ten that is not below `least`.
double axis_round_step(double least);

double x_axis_position(const XAxis *x_axis, double value);
// Draws the tick labels on `label_line`, and if asked, the axis line with its ticks above them.
// The labels keep to the columns of `room`.
void x_axis_draw(const XAxis *x_axis, Canvas *canvas, Range room, int label_line, bool with_rule);
// Draws a faint vertical grid line at each tick.
void x_axis_draw_grid(const XAxis *x_axis, Canvas *canvas, double top, double bottom);

// A vertical axis: where a value falls, and round labels beside it. Plain values.

enum { Y_AXIS_WIDTH = 11 }; // the columns that a y axis's labels need

typedef struct {
    Range range;
    bool is_log;
    double top, bottom; // on the canvas
    Unit unit;
    bool wants_plus;
} YAxis;

// The range, with a margin so that nothing lies on its edge.
Range y_axis_padded(Range range, bool is_log);
double y_axis_position(const YAxis *y_axis, double value);
// Draws the axis at `left` with its labels to the left of it, and grid lines across to `right`.
void y_axis_draw(const YAxis *y_axis, Canvas *canvas, double left, double right);
// Separates two stacked panels with the lower one's name, which must be ASCII, and a line.
void y_axis_divide(Canvas *canvas, double left, double right, int line, const char *name);
