#include "core/chart/axes.h"

#include "core/base/text.h"
#include "core/model/metric.h"

double x_axis_position(const XAxis *x_axis, double value) {
    double share = (value - x_axis->range.low) / (x_axis->range.high - x_axis->range.low);
    return x_axis->left + share * (x_axis->right - x_axis->left);
}

double axis_round_step(double least) {
    double power = pow(10, floor(log10(least))), ratio = least / power;
    if (ratio <= 2)
        return ratio <= 1 ? power : power * 2;
    return power * (ratio <= 5 ? 5 : 10);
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
    double step = choose_step(x_axis), free_from = room.low;
    double first = ceil(x_axis->range.low * x_axis->unit.scale / step);
    for (int i = 0; i < canvas->width; i++) {
        double scaled = (first + i) * step + 0.0,
               x = x_axis_position(x_axis, scaled / x_axis->unit.scale);
        if (!(x < x_axis->right))
            break;
        Label label = x_tick_label(x_axis, scaled, step, free_from == room.low);
        double width = (double)strlen(label.text);
        double start = fmax(room.low, fmin(x - width / 2, room.high - width));
        if (start < free_from)
            continue;
        if (with_rule)
            canvas->mark(canvas, x, label_line - 1, MARK_TICK, INK_DIM);
        canvas->text(canvas, start, label_line, ALIGN_LEFT, INK_DIM, label.text);
        free_from = start + width + 1;
    }
}

void x_axis_draw_grid(const XAxis *x_axis, Canvas *canvas, double top, double bottom) {
    double step = choose_step(x_axis) / x_axis->unit.scale, first = ceil(x_axis->range.low / step);
    for (int i = 0; i < canvas->width && (first + i) * step < x_axis->range.high; i++) {
        double x = x_axis_position(x_axis, (first + i) * step);
        canvas->line(canvas, (Point){x, top}, (Point){x, bottom}, STROKE_FAINT, INK_DIM);
    }
}

enum { MOST_TICKS = 400 };

Range y_axis_padded(Range range, bool is_log) {
    if (is_log) {
        double factor = fmax(pow(range.high / range.low, 0.04), 1.005);
        return (Range){range.low / factor, range.high * factor};
    }
    double margin = fmax((range.high - range.low) * 0.05, fabs(range.high) * 0.001);
    return (Range){range.low - margin, range.high + margin};
}

double y_axis_position(const YAxis *y_axis, double value) {
    Range range = y_axis->range;
    double share = y_axis->is_log ? log(value / range.low) / log(range.high / range.low)
                                  : (value - range.low) / (range.high - range.low);
    return y_axis->bottom - share * (y_axis->bottom - y_axis->top);
}

// The next tick above the value: a power of ten over a wide logarithmic range, 1, 2 or 5 times one
// over a few decades, and otherwise a multiple of a round step.
static double tick_after(const YAxis *y_axis, double value) {
    Range range = y_axis->range;
    double labels = fmin(fmax((y_axis->bottom - y_axis->top) / 1.5, 2.5), 8);
    double decades = y_axis->is_log ? log10(range.high / range.low) : 0;
    if (decades >= labels / 2)
        return pow(10, floor(log10(value) + 1e-9) + 1);
    if (decades >= 0.8)
        return axis_round_step(value * 1.001);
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

void y_axis_draw(const YAxis *y_axis, Canvas *canvas, double left, double right) {
    double free_above = INFINITY, value = y_axis->range.low;
    canvas->line(canvas, (Point){left, y_axis->top}, (Point){left, y_axis->bottom}, STROKE_SOLID,
                 INK_DIM);
    for (int i = 0; i < MOST_TICKS && (value = tick_after(y_axis, value)) < y_axis->range.high;
         i++) {
        double y = y_axis_position(y_axis, value);
        if (!(y <= free_above))
            continue;
        free_above = y - 1;
        canvas->line(canvas, (Point){left, y}, (Point){right, y}, STROKE_FAINT, INK_DIM);
        canvas->line(canvas, (Point){left - 0.5, y}, (Point){left, y}, STROKE_SOLID, INK_DIM);
        canvas->text(canvas, floor(left) - 1, y - 0.499, ALIGN_RIGHT, INK_DIM,
                     y_tick_label(y_axis, value).text);
    }
}

void y_axis_divide(Canvas *canvas, double left, double right, int line, const char *name) {
    canvas->text(canvas, left, line, ALIGN_LEFT, INK_DIM, name);
    canvas->rule(canvas, left + (double)strlen(name) + 1, right, line, INK_DIM);
}
