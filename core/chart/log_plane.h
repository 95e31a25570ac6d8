// A rectangle with a log scale each way: any positive number across, and a metric upwards.
#pragma once

#include "core/chart/bins.h"
#include "core/chart/canvas.h"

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
