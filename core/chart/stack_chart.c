#include "core/chart/stack_chart.h"

#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/stats/tick.h"
#include "core/view/variant_text.h"

enum { WIDEST_TITLE = 20, VALUE_WIDTH = 13, NARROWEST_PLOT = 12, TALLEST_HISTOGRAM = 6 };
enum { FIGURE_WIDTH = 130, HEAD_LINES = 4, AXIS_LINES = 2 };

void stack_chart_init(StackChart *chart, const Selection *selection, const Row *row, Scale scale) {
    *chart = (StackChart){selection, row, standing_of(row), .scale = scale};
    for (size_t variant = 0; variant < chart->standing.count; variant++) {
        if (isnan(chart->standing.centers[variant]))
            continue;
        Side side = standing_side(&chart->standing, variant);
        Samples samples;
        samples_init(&samples, chart->standing.pairs[variant]);
        samples_load(&samples, scale, side);
        chart->tick = fmax(chart->tick, timer_tick(samples.sorted[scale]));
        chart->samples[variant] = samples.sorted[scale][side];
        samples.sorted[scale][side] = (Distribution){0};
        samples_release(&samples);
    }
}

void stack_chart_release(StackChart *chart) {
    for (size_t variant = 0; variant < MOST_VARIANTS; variant++)
        distribution_release(&chart->samples[variant]);
    *chart = (StackChart){0};
}

bool stack_chart_has_samples(const StackChart *chart) {
    for (size_t variant = 0; variant < chart->standing.count; variant++)
        if (chart->samples[variant].count)
            return true;
    return false;
}

// In the samples' unit: a rate's samples are the times that it was derived from.
static Interval interval_of(const StackChart *chart, size_t variant) {
    const Row *pair = chart->standing.pairs[variant];
    Side side = standing_side(&chart->standing, variant);
    if (isnan(chart->standing.centers[variant]) || chart->scale != SCALE_TIME)
        return NO_INTERVAL;
    return row_as_judged(pair, pair->verdict.sides[side].interval);
}

static Range range_of(const StackChart *chart, size_t variant) {
    const Distribution alone[SIDE_COUNT] = {chart->samples[variant]};
    if (alone[0].count)
        return bins_range(alone, chart->tick, min_int(chart->style.zoom, 0), 0);
    Interval interval = interval_of(chart, variant);
    return (Range){fmin(interval.low, interval.center), fmax(interval.high, interval.center)};
}

static Range shown_range(const StackChart *chart) {
    Range range = {NAN, NAN};
    for (size_t variant = 0; variant < chart->standing.count; variant++) {
        Range own = range_of(chart, variant);
        range = (Range){fmin(range.low, own.low), fmax(range.high, own.high)};
    }
    const Distribution *chosen = &chart->samples[chart->cursor];
    double center = chosen->count ? distribution_percentile(chosen, 50)
                                  : interval_of(chart, chart->cursor).center;
    if (chart->style.zoom <= 0 || isnan(center))
        return y_axis_padded(range, range.low > 0);
    double width = fmax(ldexp(range.high - range.low, -chart->style.zoom), chart->tick);
    double low = clamp(center - width / 2, range.low, range.high - width);
    return (Range){low, low + width};
}

static UnitScale unit_of(const StackChart *chart, double value) {
    size_t best = chart->standing.best;
    bool is_derived = best != NO_VARIANT && row_is_derived(chart->standing.pairs[best]);
    Histogram units = {.style.scale = chart->scale,
                       .unit = is_derived ? UNIT_SECONDS : chart->standing.metric->unit};
    return histogram_scale(&units, value);
}

typedef struct {
    const StackChart *chart;
    Canvas *canvas;
    Bins bins;
    XAxis x_axis;
    int lines; // for each variant
} Stack;

// Each histogram fills its own height, since the variants' spreads can differ a hundredfold.
static void draw_bars(const Stack *stack, size_t variant, int line) {
    const Distribution *samples = &stack->chart->samples[variant];
    double peak = 0;
    for (int i = 0; i < stack->bins.count; i++)
        peak = fmax(peak, (double)bins_sample_count(&stack->bins, i, samples));
    for (int i = 0; i < stack->bins.count; i++) {
        double count = (double)bins_sample_count(&stack->bins, i, samples);
        double left = stack->x_axis.left + i * stack->bins.columns;
        double filled = stack->chart->style.log_counts ? log1p(count) / log1p(peak) : count / peak;
        if (count > 0)
            stack->canvas->bar(stack->canvas, left, left + stack->bins.columns, line,
                               filled * (stack->lines - 0.25), series_ink(variant));
    }
    if (peak == 0) {
        bool is_left = samples->values[0] < stack->x_axis.range.low;
        stack->canvas->text(stack->canvas, is_left ? stack->x_axis.left : stack->x_axis.right, line,
                            is_left ? ALIGN_LEFT : ALIGN_RIGHT, INK_DIM, is_left ? "◂" : "▸");
    }
}

static void draw_interval(const Stack *stack, size_t variant, int line) {
    const XAxis *x_axis = &stack->x_axis;
    Interval interval = interval_of(stack->chart, variant);
    if (interval.low < x_axis->range.high && interval.high > x_axis->range.low)
        stack->canvas->rule(
            stack->canvas, fmax(x_axis_position(x_axis, interval.low), x_axis->left),
            fmin(x_axis_position(x_axis, interval.high), x_axis->right), line, series_ink(variant));
    if (interval.center >= x_axis->range.low && interval.center < x_axis->range.high)
        stack->canvas->mark(stack->canvas, x_axis_position(x_axis, interval.center), line,
                            MARK_CENTER, series_ink(variant));
}

static void draw_variant(const Stack *stack, size_t variant, int line, bool is_cursor) {
    const StackChart *chart = stack->chart;
    Canvas *canvas = stack->canvas;
    canvas->text(canvas, 0, line, ALIGN_LEFT, INK_ACCENT, is_cursor ? "▸" : "");
    caption_draw(canvas, 2, line, (int)stack->x_axis.left - 3, series_ink(variant),
                 variant_title(chart->selection, variant));
    canvas->text(canvas, canvas->width, line, ALIGN_RIGHT, INK_PLAIN,
                 label_printf("%s%1s", standing_value(&chart->standing, variant).text,
                              standing_mark(&chart->standing, variant))
                     .text);
    if (stack->bins.count)
        (chart->samples[variant].count ? draw_bars : draw_interval)(stack, variant, line);
}

void stack_chart_draw(const StackChart *chart, Canvas *canvas, int top, bool shows_cursor) {
    int left = 3 + min_int(variants_widest_title(chart->selection), WIDEST_TITLE);
    int columns = canvas->width - left - VALUE_WIDTH, room = canvas->height - top - AXIS_LINES;
    int count = (int)chart->standing.count, shown = min_int(count, room);
    if (shown < 1)
        return;
    Stack stack = {chart, canvas, .x_axis.left = left,
                   .lines = clamp_int(room / count, 1, TALLEST_HISTOGRAM)};
    Range range = shown_range(chart);
    if (columns >= NARROWEST_PLOT && range.high > range.low && isfinite(range.high * 1e12)) {
        double wanted = columns * pow(1.5, min_int(chart->style.bin_step, 0));
        stack.bins = bins_over(range, chart->tick, (int)fmax(2, wanted), columns);
        range = (Range){bins_edge(&stack.bins, 0), bins_edge(&stack.bins, stack.bins.count)};
        stack.x_axis = (XAxis){range, left, left + stack.bins.count * stack.bins.columns,
                               unit_of(chart, range.high)};
        x_axis_draw(&stack.x_axis, canvas, top + shown * stack.lines + 1, true);
    }
    int first = clamp_int((int)chart->cursor - shown / 2, 0, count - shown);
    for (int i = 0; i < shown; i++) {
        size_t variant = (size_t)first + (size_t)i;
        draw_variant(&stack, variant, top + (i + 1) * stack.lines - 1,
                     shows_cursor && variant == chart->cursor);
    }
}

static void draw_figure(const void *data, Canvas *canvas) {
    const StackChart *chart = data;
    Buf title = {0};
    caption_for_group(chart->selection, chart->row->group, &title);
    buf_add(&title, chart->row->group->axis_count ? ", " : "");
    row_describe(chart->row, &title);
    caption_draw_title(canvas, chart->selection, buf_text(&title));
    buf_release(&title);
    caption_draw(canvas, 0, 2, canvas->width, INK_DIM,
                 "Each variant's samples, scaled to its tallest bin. " MARK_BEST
                 " the best, " MARK_TIE " tied with it");
    stack_chart_draw(chart, canvas, HEAD_LINES, false);
}

Figure stack_chart_figure(const StackChart *chart) {
    return (Figure){FIGURE_WIDTH, HEAD_LINES + 4 * (int)chart->standing.count + AXIS_LINES,
                    draw_figure, chart};
}
