#include "core/chart/axes.h"

#include "core/base/text.h"
#include "core/model/metric.h"

Range range_padded(Range range, bool is_log) {
    if (is_log) {
        double factor = fmax(pow(range.high / range.low, 0.04), 1.005);
        return (Range){range.low / factor, range.high * factor};
    }
    double margin = fmax((range.high - range.low) * 0.05, fabs(range.high) * 0.001);
    return (Range){range.low - margin, range.high + margin};
}

static double share_of(Range range, bool is_log, double value) {
    return is_log ? log(value / range.low) / log(range.high / range.low)
                  : (value - range.low) / (range.high - range.low);
}

double x_axis_position(const XAxis *x_axis, double value) {
    double share = share_of(x_axis->range, x_axis->is_log, value);
    return x_axis->left + share * (x_axis->right - x_axis->left);
}

Point plane_point(const Plane *plane, double x, double y) {
    double up = share_of(plane->y.range, plane->y.is_log, y) * (plane->y.bottom - plane->y.top);
    return (Point){x_axis_position(&plane->x, x), plane->y.bottom - up};
}

double axis_round_step(double least) {
    double power = pow(10, floor(log10(least))), ratio = least / power;
    if (ratio <= 2)
        return ratio <= 1 ? power : power * 2;
    return power * (ratio <= 5 ? 5 : 10);
}

double log_tick_after(double value, bool is_dense) {
    return is_dense ? axis_round_step(value * 1.001) : pow(10, floor(log10(value) + 1e-9) + 1);
}

bool tick_label_draw(Canvas *canvas, Range *room, double x, int line, Ink ink, const char *label) {
    double width = text_width(label), start = fmax(0, fmin(x - width / 2, room->high - width));
    if (start < room->low)
        return false;
    canvas->text(canvas, start, line, ALIGN_LEFT, ink, label);
    room->low = start + width + 1;
    return true;
}

static Label x_tick_label(const XAxis *x_axis, double scaled, double step, bool with_unit) {
    int decimals = clamp_int((int)-floor(log10(step)), 0, 12);
    if (*x_axis->unit.name == '%')
        return label_printf("%.*f%%", decimals, scaled);
    return label_printf("%.*f%s%s", decimals, scaled, with_unit ? " " : "",
                        with_unit ? x_axis->unit.name : "");
}

// The smallest round step at which labels do not touch. Their width depends on the step, hence the
// loop.
static double choose_step(const XAxis *x_axis) {
    double high = x_axis->range.high * x_axis->unit.scale;
    double per_column =
        (high - x_axis->range.low * x_axis->unit.scale) / (x_axis->right - x_axis->left);
    double step = axis_round_step(per_column * 6);
    while (step < per_column * (double)(strlen(x_tick_label(x_axis, high, step, false).text) + 3))
        step = axis_round_step(step * 1.5);
    // Even a short axis needs two ticks to show its scale. Labels that touch are then left out.
    double span = per_column * (x_axis->right - x_axis->left);
    return step > span / 2 ? axis_round_step(span / 5) : step;
}

void x_axis_draw(const XAxis *x_axis, Canvas *canvas, Range room, int label_line, bool with_rule) {
    if (with_rule)
        canvas->rule(canvas, x_axis->left, x_axis->right, label_line - 1, INK_DIM);
    double step = choose_step(x_axis), leftmost = room.low;
    double first = ceil(x_axis->range.low * x_axis->unit.scale / step);
    for (int i = 0; i < canvas->width; i++) {
        double scaled = (first + i) * step + 0.0,
               x = x_axis_position(x_axis, scaled / x_axis->unit.scale);
        if (!(x < x_axis->right))
            break;
        Label label = x_tick_label(x_axis, scaled, step, room.low == leftmost);
        double width = text_width(label.text), center = fmax(x, leftmost + width / 2);
        room.high = fmax(room.high, leftmost + width); // one label even where it overhangs
        if (tick_label_draw(canvas, &room, center, label_line, INK_DIM, label.text) && with_rule)
            canvas->mark(canvas, x, label_line - 1, MARK_TICK, INK_DIM);
    }
}

void x_axis_draw_grid(const XAxis *x_axis, Canvas *canvas, double top, double bottom) {
    double step = choose_step(x_axis) / x_axis->unit.scale, first = ceil(x_axis->range.low / step);
    for (int i = 0; i < canvas->width && (first + i) * step < x_axis->range.high; i++) {
        double x = x_axis_position(x_axis, (first + i) * step);
        canvas->line(canvas, (Point){x, top}, (Point){x, bottom}, STROKE_FAINT, INK_DIM);
    }
}

// The next tick above the value: a power of ten over a wide logarithmic range, 1, 2 or 5 times one
// over a few decades, and otherwise a multiple of a round step.
static double tick_after(const YAxis *y_axis, double value) {
    Range range = y_axis->range;
    double labels = fmin(fmax((y_axis->bottom - y_axis->top) / 1.5, 2.5), 8);
    double decades = y_axis->is_log ? log10(range.high / range.low) : 0;
    if (decades >= 0.8)
        return log_tick_after(value, decades < labels / 2);
    double step = axis_round_step((range.high - range.low) / labels);
    return (floor(value / step + 1e-6) + 1) * step;
}

static Label y_tick_label(const YAxis *y_axis, double value) {
    double size = (y_axis->is_log ? value : y_axis->range.high) * 1.000001;
    UnitScale unit = quantity_scale(y_axis->unit, size, size);
    bool is_spaced = *unit.name && y_axis->unit != UNIT_FRACTION;
    return label_printf("%s%.6g%s%s", y_axis->wants_plus && value > 0 ? "+" : "",
                        value * unit.scale + 0.0, is_spaced ? " " : "", unit.name);
}

void plane_draw_y_axis(const Plane *plane) {
    enum { MOST_TICKS = 400 };
    const YAxis *y_axis = &plane->y;
    Canvas *canvas = plane->canvas;
    double left = plane->x.left - 0.5, free_above = INFINITY, value = y_axis->range.low;
    canvas->line(canvas, (Point){left, y_axis->top}, (Point){left, y_axis->bottom - INSIDE_EDGE},
                 STROKE_SOLID, INK_DIM);
    for (int i = 0; i < MOST_TICKS && (value = tick_after(y_axis, value)) < y_axis->range.high;
         i++) {
        double y = plane_point(plane, NAN, value).y;
        if (!(y <= free_above))
            continue;
        free_above = y - 1;
        canvas->line(canvas, (Point){left, y}, (Point){plane->x.right, y}, STROKE_FAINT, INK_DIM);
        canvas->line(canvas, (Point){left - 0.5, y}, (Point){left, y}, STROKE_SOLID, INK_DIM);
        canvas->text(canvas, floor(left) - 1, y - 0.499, ALIGN_RIGHT, INK_DIM,
                     y_tick_label(y_axis, value).text);
    }
}

void plane_draw_divider(const Plane *plane, const char *name) {
    Canvas *canvas = plane->canvas;
    int line = (int)plane->y.top - 1;
    canvas->text(canvas, plane->x.left, line, ALIGN_LEFT, INK_DIM, name);
    canvas->rule(canvas, plane->x.left + (double)strlen(name) + 1, plane->x.right, line, INK_DIM);
}

void plane_draw_vertical(const Plane *plane, double x, Stroke stroke, Ink ink) {
    Point top = {x_axis_position(&plane->x, x), plane->y.top};
    plane->canvas->line(plane->canvas, top, (Point){top.x, plane->y.bottom - INSIDE_EDGE}, stroke,
                        ink);
}

void plane_draw_segment(const Plane *plane, Range x, Interval from, Interval to, Stroke stroke,
                        Ink ink) {
    Point corners[] = {plane_point(plane, x.low, from.high), plane_point(plane, x.high, to.high),
                       plane_point(plane, x.high, to.low), plane_point(plane, x.low, from.low)};
    plane->canvas->line(plane->canvas, plane_point(plane, x.low, from.center),
                        plane_point(plane, x.high, to.center), stroke, ink);
    if (x.low < x.high && (from.low < from.high || to.low < to.high))
        plane->canvas->band(plane->canvas, corners, ink);
}
