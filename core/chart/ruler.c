#include "core/chart/ruler.h"

#include <string.h>

double ruler_x(const Ruler *ruler, double value) {
    double share = (value - ruler->range.low) / (ruler->range.high - ruler->range.low);
    return ruler->left + share * (ruler->right - ruler->left);
}

double ruler_round_step(double least) {
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static Label tick_label(const Ruler *ruler, double scaled, double step, bool with_unit) {
    int decimals = clamp_int((int)-floor(log10(step)), 0, 12);
    if (*ruler->unit.name == '%')
        return label_printf("%.*f%%", decimals, scaled);
    return label_printf("%.*f%s%s", decimals, scaled, with_unit ? " " : "",
                        with_unit ? ruler->unit.name : "");
}

// Wide enough for two labels not to touch, which depends on the step in its turn.
static double choose_step(const Ruler *ruler) {
    double high = ruler->range.high * ruler->unit.scale;
    double per_column =
        (high - ruler->range.low * ruler->unit.scale) / (ruler->right - ruler->left);
    double step = ruler_round_step(per_column * 6);
    while (step < per_column * (double)(strlen(tick_label(ruler, high, step, false).text) + 3))
        step = ruler_round_step(step * 1.5);
    return step;
}

void ruler_draw(const Ruler *ruler, Canvas *canvas, int label_line, bool with_rule) {
    if (with_rule)
        canvas->rule(canvas, ruler->left, ruler->right, label_line - 1, INK_DIM);
    double step = choose_step(ruler), free_from = 0;
    double first = ceil(ruler->range.low * ruler->unit.scale / step);
    for (int i = 0; i < canvas->width; i++) {
        double scaled = (first + i) * step + 0.0, x = ruler_x(ruler, scaled / ruler->unit.scale);
        if (!(x < ruler->right))
            break;
        Label label = tick_label(ruler, scaled, step, free_from == 0);
        double width = (double)strlen(label.text);
        double start = fmax(0, fmin(x - width / 2, canvas->width - width));
        if (start < free_from)
            continue;
        if (with_rule)
            canvas->mark(canvas, x, label_line - 1, MARK_TICK, INK_DIM);
        canvas->text(canvas, start, label_line, ALIGN_LEFT, INK_DIM, label.text);
        free_from = start + width + 1;
    }
}

void ruler_draw_grid(const Ruler *ruler, Canvas *canvas, double top, double bottom) {
    double step = choose_step(ruler) / ruler->unit.scale, first = ceil(ruler->range.low / step);
    for (int i = 0; i < canvas->width && (first + i) * step < ruler->range.high; i++) {
        double x = ruler_x(ruler, (first + i) * step);
        canvas->line(canvas, (Point){x, top}, (Point){x, bottom}, STROKE_FAINT, INK_DIM);
    }
}
