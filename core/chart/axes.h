// The axes of charts, and the plot area between them. An axis maps values to canvas coordinates,
// on a linear or a log scale. Plain values, which borrow the canvas.
#pragma once

#include "core/base/number.h"
#include "core/chart/canvas.h"

// How far inside a plot to stop drawing. On a terminal, its bottom edge is in the line below.
#define INSIDE_EDGE 0.05

// The range, with a margin so that nothing lies on its edge.
Range range_padded(Range range, bool is_log);

// The smallest tick step of 1, 2 or 5 times a power of ten that is not below `least`.
double axis_round_step(double least);
// The next power of ten above the value or, if `is_dense`, the next 1, 2 or 5 times one.
double log_tick_after(double value, bool is_dense);

typedef struct {
    Range range;
    double left, right; // on the canvas
    UnitScale unit;
    bool is_log;
} XAxis;

double x_axis_position(const XAxis *x_axis, double value);
// Draws a linear axis's tick labels on `label_line`, and if asked, the axis line with its ticks
// above them. The labels keep to the columns of `room`.
void x_axis_draw(const XAxis *x_axis, Canvas *canvas, Range room, int label_line, bool with_rule);
// Draws a faint vertical grid line at each of those ticks.
void x_axis_draw_grid(const XAxis *x_axis, Canvas *canvas, double top, double bottom);
// Centres a label on `x`, as far as the columns of `room` allow, and takes it from the room.
// Returns false, drawing nothing, if `x` is too near the label before.
bool tick_label_draw(Canvas *canvas, Range *room, double x, int line, Ink ink, const char *label);

enum { Y_AXIS_WIDTH = 11 }; // the columns that a y axis's labels need

typedef struct {
    Range range;
    bool is_log;
    double top, bottom; // on the canvas
    Unit unit;
    bool wants_plus;
} YAxis;

typedef struct {
    Canvas *canvas;
    XAxis x;
    YAxis y;
} Plane;

Point plane_point(const Plane *plane, double x, double y);
// Draws the y axis just left of the plane, with its labels, and grid lines across.
void plane_draw_y_axis(const Plane *plane);
// Separates the plane from one above it with its name, which must be ASCII, and a line.
void plane_draw_divider(const Plane *plane, const char *name);
// From the top to the bottom, at the value `x`.
void plane_draw_vertical(const Plane *plane, double x, Stroke stroke, Ink ink);
// A line between two centres, in a band between their intervals.
void plane_draw_segment(const Plane *plane, Range x, Interval from, Interval to, Stroke stroke,
                        Ink ink);
