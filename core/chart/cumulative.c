#include "core/chart/cumulative.h"

#include "core/chart/ruler.h"
#include "core/chart/upright.h"

enum { GUTTER = 6, STEPS_IN_A_CELL = 2 };

static void draw_curve(const Distribution *samples, Side side, const Ruler *ruler,
                       const Upright *shares, Canvas *canvas) {
    int steps = (int)((ruler->right - ruler->left) * STEPS_IN_A_CELL);
    Point before = {0};
    for (int i = 0; i < steps; i++) {
        double value =
            ruler->range.low + (ruler->range.high - ruler->range.low) * (i + 0.5) / steps;
        double share = (double)distribution_rank(samples, value) / (double)samples->count;
        Point at = {ruler_x(ruler, value), upright_y(shares, share)}, corner = {at.x, before.y};
        // REF's is dashed, for those who see no colour.
        if (i && (side == CMP || i % 4 < 2))
            canvas->line(canvas, before, corner, STROKE_SOLID, side_ink(side));
        if (i && at.y != before.y)
            canvas->line(canvas, corner, at, side == REF ? STROKE_DASHED : STROKE_SOLID,
                         side_ink(side));
        before = at;
    }
}

void cumulative_draw(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Range range = upright_padded(histogram_range(histogram), false);
    if (!(range.high > range.low) || canvas->width <= 2 * GUTTER)
        return;
    Ruler ruler = {range, GUTTER + 1, canvas->width, histogram_scale(histogram, range.high)};
    Upright shares = {{-0.02, 1.02}, false, top, end - 2, UNIT_FRACTION, false};
    upright_draw(&shares, canvas, GUTTER + 0.5, ruler.right);
    ruler_draw(&ruler, canvas, end - 1, true);
    for (Side side = histogram->is_one_sided ? CMP : REF; side < SIDE_COUNT; side++)
        if (histogram->samples[side].count)
            draw_curve(&histogram->samples[side], side, &ruler, &shares, canvas);
}
