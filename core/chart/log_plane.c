#include "core/chart/log_plane.h"

#include "core/base/text.h"
#include "core/chart/upright.h"
#include "core/model/quantity.h"

static Range padded_logs(Range range) {
    double low = log10(range.low), high = log10(range.high),
           margin = fmax((high - low) * 0.04, 0.002);
    return (Range){low - margin, high + margin};
}

LogPlane plane_over(Range x, Range y, int right, int top, int end) {
    return (LogPlane){padded_logs(x), padded_logs(y), UPRIGHT_WIDTH + 1, right, top, end - 2.5};
}

Point plane_point(const LogPlane *plane, double x, double y) {
    double across = (log10(x) - plane->x.low) / (plane->x.high - plane->x.low);
    double up = (log10(y) - plane->y.low) / (plane->y.high - plane->y.low);
    return (Point){plane->left + across * (plane->right - plane->left),
                   plane->bottom - up * (plane->bottom - plane->top)};
}

static int by_value(const void *a, const void *b) {
    double left = ((const PlaneTick *)a)->value, right = ((const PlaneTick *)b)->value;
    return (left > right) - (left < right);
}

void plane_draw_axes(const LogPlane *plane, Canvas *canvas, PlaneTick *ticks, size_t count,
                     const char *x_name, Unit unit) {
    int line = (int)plane->bottom;
    Upright upright = {{pow(10, plane->y.low), pow(10, plane->y.high)},
                       true,
                       plane->top,
                       plane->bottom,
                       unit,
                       false};
    upright_draw(&upright, canvas, plane->left, plane->right);
    canvas->text(canvas, 0, (int)plane->top - 1, ALIGN_LEFT, INK_PLAIN,
                 label_printf("%s (log scale)", quantity_kind(unit)).text);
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
