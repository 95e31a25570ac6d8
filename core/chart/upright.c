#include "core/chart/upright.h"

#include "core/chart/ruler.h"
#include "core/model/quantity.h"

#include <string.h>

enum { MOST_TICKS = 400 };

Range upright_padded(Range range, bool is_log) {
    if (is_log) {
        double factor = fmax(pow(range.high / range.low, 0.04), 1.005);
        return (Range){range.low / factor, range.high * factor};
    }
    double margin = fmax((range.high - range.low) * 0.05, fabs(range.high) * 0.001);
    return (Range){range.low - margin, range.high + margin};
}

double upright_y(const Upright *upright, double value) {
    Range range = upright->range;
    double share = upright->is_log ? log(value / range.low) / log(range.high / range.low)
                                   : (value - range.low) / (range.high - range.low);
    return upright->bottom - share * (upright->bottom - upright->top);
}

// Powers of ten over a wide range; 1, 2 and 5 over a few decades; else even steps.
static double tick_after(const Upright *upright, double value) {
    Range range = upright->range;
    double labels = fmin(fmax((upright->bottom - upright->top) / 1.5, 2.5), 8);
    double decades = upright->is_log ? log10(range.high / range.low) : 0;
    if (decades >= labels / 2)
        return pow(10, floor(log10(value) + 1e-9) + 1);
    if (decades >= 0.8)
        return ruler_round_step(value * 1.001);
    double step = ruler_round_step((range.high - range.low) / labels);
    return (floor(value / step + 1e-6) + 1) * step;
}

static Label tick_label(const Upright *upright, double value) {
    double size = (upright->is_log ? value : upright->range.high) * 1.000001;
    UnitScale unit = quantity_scale(upright->unit, size, size);
    bool is_spaced = *unit.name && upright->unit != UNIT_FRACTION;
    return label_printf("%s%.6g%s%s", upright->wants_plus && value > 0 ? "+" : "",
                        value * unit.scale + 0.0, is_spaced ? " " : "", unit.name);
}

void upright_draw(const Upright *upright, Canvas *canvas, double left, double right) {
    double free_above = INFINITY, value = upright->range.low;
    canvas->line(canvas, (Point){left, upright->top}, (Point){left, upright->bottom}, STROKE_SOLID,
                 INK_DIM);
    for (int i = 0; i < MOST_TICKS && (value = tick_after(upright, value)) < upright->range.high;
         i++) {
        double y = upright_y(upright, value);
        if (!(y <= free_above))
            continue;
        free_above = y - 1;
        canvas->line(canvas, (Point){left, y}, (Point){right, y}, STROKE_FAINT, INK_DIM);
        canvas->line(canvas, (Point){left - 0.5, y}, (Point){left, y}, STROKE_SOLID, INK_DIM);
        canvas->text(canvas, floor(left) - 1, y - 0.499, ALIGN_RIGHT, INK_DIM,
                     tick_label(upright, value).text);
    }
}

void upright_divide(Canvas *canvas, double left, double right, int line, const char *name) {
    canvas->text(canvas, left, line, ALIGN_LEFT, INK_DIM, name);
    canvas->rule(canvas, left + (double)strlen(name) + 1, right, line, INK_DIM);
}
