#include "core/chart/log_plane.h"

#include "core/base/text.h"
#include "core/chart/ruler.h"

enum { LABEL_WIDTH = 11, MOST_TIME_TICKS = 400 };

static Range padded_logs(Range range) {
    double low = log10(range.low), high = log10(range.high),
           margin = fmax((high - low) * 0.04, 0.002);
    return (Range){low - margin, high + margin};
}

LogPlane plane_over(Range x, Range y, int right, int top, int end) {
    return (LogPlane){padded_logs(x), padded_logs(y), LABEL_WIDTH + 1, right, top, end - 2.5};
}

Point plane_point(const LogPlane *plane, double x, double y) {
    double across = (log10(x) - plane->x.low) / (plane->x.high - plane->x.low);
    double up = (log10(y) - plane->y.low) / (plane->y.high - plane->y.low);
    return (Point){plane->left + across * (plane->right - plane->left),
                   plane->bottom - up * (plane->bottom - plane->top)};
}

// Powers of ten over a wide range; 1, 2 and 5 over a few decades; even steps inside one.
static double time_after(const LogPlane *plane, double time) {
    double decades = plane->y.high - plane->y.low;
    if (decades >= 4)
        return pow(10, floor(log10(time) + 1e-9) + 1);
    if (decades >= 0.8)
        return ruler_round_step(time * 1.001);
    double step = ruler_round_step((pow(10, plane->y.high) - pow(10, plane->y.low)) / 8);
    return (floor(time / step + 1e-6) + 1) * step;
}

static void draw_times(const LogPlane *plane, Canvas *canvas) {
    double free_above = canvas->height;
    double time = pow(10, plane->y.low);
    for (int i = 0; i < MOST_TIME_TICKS && log10(time = time_after(plane, time)) < plane->y.high;
         i++) {
        double y = plane_point(plane, 1, time).y;
        UnitScale unit = time_scale(time * 1.000001);
        if (y > free_above)
            continue;
        free_above = y - 1;
        canvas->line(canvas, (Point){plane->left, y}, (Point){plane->right, y}, STROKE_FAINT,
                     INK_DIM);
        canvas->line(canvas, (Point){plane->left - 0.5, y}, (Point){plane->left, y}, STROKE_SOLID,
                     INK_DIM);
        canvas->text(canvas, plane->left - 1, y - 0.5, ALIGN_RIGHT, INK_DIM,
                     label_printf("%.6g %s", time * unit.scale, unit.name).text);
    }
}

static int by_value(const void *a, const void *b) {
    double left = ((const PlaneTick *)a)->value, right = ((const PlaneTick *)b)->value;
    return (left > right) - (left < right);
}

void plane_draw_axes(const LogPlane *plane, Canvas *canvas, PlaneTick *ticks, size_t count,
                     const char *x_name) {
    int line = (int)plane->bottom;
    draw_times(plane, canvas);
    canvas->text(canvas, 0, (int)plane->top - 1, ALIGN_LEFT, INK_PLAIN, "Time (log scale)");
    canvas->line(canvas, (Point){plane->left, plane->top}, (Point){plane->left, plane->bottom},
                 STROKE_SOLID, INK_DIM);
    canvas->rule(canvas, plane->left, plane->right, line, INK_DIM);
    if (count)
        qsort(ticks, count, sizeof *ticks, by_value);
    double free_from = 0;
    for (size_t i = 0; i < count; i++) {
        double x = plane_point(plane, ticks[i].value, 1).x, half = text_width(ticks[i].label) / 2.0;
        if (x - half < free_from)
            continue;
        free_from = x + half + 1.5;
        canvas->line(canvas, (Point){x, plane->top}, (Point){x, plane->bottom}, STROKE_FAINT,
                     INK_DIM);
        canvas->mark(canvas, x, line, MARK_TICK, INK_DIM);
        canvas->text(canvas, x, line + 1, ALIGN_CENTER, INK_DIM, ticks[i].label);
    }
    canvas->text(canvas, (plane->left + plane->right) / 2, line + 2, ALIGN_CENTER, INK_PLAIN,
                 x_name);
}
