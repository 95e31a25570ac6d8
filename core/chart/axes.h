// The axes of charts: a linear x axis, a linear or logarithmic y axis, and a log-log plot area.
// Each maps values to canvas coordinates and draws ticks at round numbers. They own no memory.
#pragma once

#include "core/base/number.h"
#include "core/chart/canvas.h"

typedef struct {
    Range range;
    double left, right; // on the canvas
    UnitScale unit;
} XAxis;

// The smallest tick step of 1, 2 or 5 times a power of ten that is not below `least`.
double axis_round_step(double least);

double x_axis_position(const XAxis *x_axis, double value);
// Draws the tick labels on `label_line`, and if asked, the axis line with its ticks above them.
void x_axis_draw(const XAxis *x_axis, Canvas *canvas, int label_line, bool with_rule);
// The same, with the labels kept to a range of columns.
void x_axis_draw_within(const XAxis *x_axis, Canvas *canvas, Range room, int label_line,
                        bool with_rule);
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

// A rectangle with a log scale each way: any positive number across, and a metric upwards.

typedef struct {
    Range x, y; // logarithms
    double left, right, top, bottom;
} LogPlane;

typedef struct {
    double value;
    const char *label;
} PlaneTick;

// A log-log plot area that fills the canvas from its left edge to `right`, and from line `top` to
// line `end`, less the room for its labels. The y axis's title goes on the line above `top`.
LogPlane plane_over(Range x, Range y, int right, int top, int end);
Point plane_point(const LogPlane *plane, double x, double y);
// Sorts the ticks, and labels those that there is room for.
void plane_draw_axes(const LogPlane *plane, Canvas *canvas, PlaneTick *ticks, size_t count,
                     const char *x_name, Unit unit);
