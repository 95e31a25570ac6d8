#include "core/chart/run_order.h"

#include "core/base/number.h"
#include "core/chart/upright.h"

enum { MOST_DOTS = 3000, NARROWEST = 24 };

typedef struct {
    const Upright *upright;
    double left, right;
    Ink ink;
} Strip;

// `factors` may be NULL.
static void draw_dots(const Strip *strip, const double *values, const double *factors, size_t count,
                      Canvas *canvas) {
    size_t dots = count < MOST_DOTS ? count : MOST_DOTS;
    const Upright *upright = strip->upright;
    for (size_t i = 0; i < dots; i++) {
        size_t at = i * count / dots;
        double x = strip->left + (strip->right - strip->left) * ((double)i + 0.5) / (double)dots;
        double y = upright_y(upright, values[at] * (factors ? factors[at] : 1));
        y = fmax(upright->top + 0.05, fmin(y, upright->bottom - 0.05));
        canvas->line(canvas, (Point){x - 0.1, y}, (Point){x + 0.1, y}, STROKE_SOLID, strip->ink);
    }
}

static Range clock_range(const SideSamples sides[SIDE_COUNT]) {
    Range range = {NAN, NAN};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const double *clocks = sides[side].values[SERIES_CLOCKS];
        for (size_t i = 0; clocks && i < sides[side].count; i += 1 + sides[side].count / MOST_DOTS)
            range = (Range){fmin(range.low, clocks[i]), fmax(range.high, clocks[i])};
    }
    return (Range){range.low * 0.98, range.high * 1.02};
}

static void draw_side(const Histogram *histogram, Side side, Strip strip, const Upright *clock_axis,
                      Canvas *canvas) {
    const SideSamples *samples = &histogram->in_order[side];
    const double *times = samples->values[SERIES_TIMES], *clocks = samples->values[SERIES_CLOCKS];
    bool in_cycles = histogram->style.scale == SCALE_CYCLES;
    if (times && (clocks || !in_cycles))
        draw_dots(&strip, times, in_cycles ? clocks : NULL, samples->count, canvas);
    strip.upright = clock_axis;
    if (clocks && clock_axis->bottom > clock_axis->top)
        draw_dots(&strip, clocks, NULL, samples->count, canvas);
    int line = (int)clock_axis->bottom;
    canvas->rule(canvas, strip.left, strip.right, line, INK_DIM);
    const char *name = histogram->is_one_sided ? "" : side == REF ? "REF " : "CMP ";
    canvas->text(
        canvas, (strip.left + strip.right) / 2, line + 1, ALIGN_CENTER, strip.ink,
        label_printf(times ? "%s1 to %zu" : "%shas no samples", name, samples->count).text);
}

void run_order_draw(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Range range = upright_padded(histogram_range(histogram), false),
          clocks = clock_range(histogram->in_order);
    if (!(range.high > range.low) || canvas->width < NARROWEST)
        return;
    int clock_lines = isnan(clocks.low) ? 0 : max_int(2, (end - top - 2) / 3), bottom = end - 2;
    Unit unit = histogram->style.scale == SCALE_CYCLES ? UNIT_COUNT : histogram->unit;
    Upright value_axis = {range, false, top, bottom - clock_lines - (clock_lines > 0), unit, false};
    Upright clock_axis = {clocks, false, bottom - clock_lines, bottom, UNIT_HERTZ, false};
    double left = UPRIGHT_WIDTH, right = canvas->width;
    upright_draw(&value_axis, canvas, left - 0.5, right);
    if (clock_lines) {
        upright_draw(&clock_axis, canvas, left - 0.5, right);
        upright_divide(canvas, left, right, (int)value_axis.bottom, "SM clock");
    }
    double middle = histogram->is_one_sided ? left - 1 : floor((left + right) / 2);
    if (!histogram->is_one_sided)
        draw_side(histogram, REF, (Strip){&value_axis, left, middle - 1, INK_REF}, &clock_axis,
                  canvas);
    draw_side(histogram, CMP, (Strip){&value_axis, middle + 1, right, INK_CMP}, &clock_axis,
              canvas);
}
