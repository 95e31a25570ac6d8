// A horizontal axis: where a value falls, and round labels along it. Plain values.
#pragma once

#include "core/base/number.h"
#include "core/chart/canvas.h"

typedef struct {
    Range range;
    double left, right; // on the canvas
    UnitScale unit;
} XAxis;

// The smallest of 1, 2 or 5 times a power of ten that is at least this.
double axis_round_step(double least);

double x_axis_position(const XAxis *x_axis, double value);
// Labels on one line, and above them, if asked, a rule with ticks.
void x_axis_draw(const XAxis *x_axis, Canvas *canvas, int label_line, bool with_rule);
// Faint upright lines at the labels.
void x_axis_draw_grid(const XAxis *x_axis, Canvas *canvas, double top, double bottom);

// A vertical axis: where a value falls, and round labels beside it. Plain values.

enum { Y_AXIS_WIDTH = 11 }; // that its labels need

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
// A line at `left` with the labels before it, and faint lines across to `right`.
void y_axis_draw(const YAxis *y_axis, Canvas *canvas, double left, double right);
// Parts two panels with the lower one's name, in ASCII, and a rule after it.
void y_axis_divide(Canvas *canvas, double left, double right, int line, const char *name);

// A rectangle with a log scale each way: any positive number across, and a metric upwards.

typedef struct {
    Range x, y; // logarithms
    double left, right, top, bottom;
} LogPlane;

typedef struct {
    double value;
    const char *label;
} PlaneTick;

// Fills the canvas from its left edge to `right`, and from line `top` to line `end`, with room for
// its labels. It needs the line above `top` too.
LogPlane plane_over(Range x, Range y, int right, int top, int end);
Point plane_point(const LogPlane *plane, double x, double y);
// Sorts the ticks, and labels those that there is room for.
void plane_draw_axes(const LogPlane *plane, Canvas *canvas, PlaneTick *ticks, size_t count,
                     const char *x_name, Unit unit);
