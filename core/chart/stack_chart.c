#include "core/chart/stack_chart.h"

#include "core/chart/caption.h"
#include "core/stats/distribution.h"
#include "core/words/variant_text.h"

enum { WIDEST_TITLE = 20, VALUE_WIDTH = 13, TALLEST_HISTOGRAM = 6 };
enum { FIGURE_WIDTH = 130, HEAD_LINES = 4, AXIS_LINES = 2 };

// NULL unless the variant in that slot has a centre.
static const Entry *entry_at(const StackChart *chart, size_t slot) {
    const Entry *entry = standing_entry(chart->row->standing, chart->selection->shown[slot]);
    return entry_is_measured(entry) ? entry : NULL;
}

void stack_chart_init(StackChart *chart, const Selection *selection, const Row *row, Scale scale) {
    *chart = (StackChart){selection, row, .scale = scale};
    for (size_t slot = 0; slot < selection->shown_count; slot++) {
        const Entry *entry = entry_at(chart, slot);
        if (!entry)
            continue;
        Side side = entry_side(entry);
        Samples samples;
        samples_init(&samples, entry->pair);
        samples_load(&samples, scale, side);
        chart->tick = fmax(chart->tick, timer_tick(samples.sorted[scale]));
        chart->samples[slot] = samples.sorted[scale][side];
        samples.sorted[scale][side] = (Distribution){0};
        samples_release(&samples);
    }
}

void stack_chart_release(StackChart *chart) {
    for (size_t slot = 0; slot < MOST_SHOWN; slot++)
        distribution_release(&chart->samples[slot]);
    *chart = (StackChart){0};
}

bool stack_chart_has_samples(const StackChart *chart) {
    for (size_t slot = 0; slot < chart->selection->shown_count; slot++)
        if (chart->samples[slot].count)
            return true;
    return false;
}

// In the samples' unit: a rate's samples are the times that it was derived from.
static Interval interval_of(const StackChart *chart, size_t slot) {
    const Entry *entry = entry_at(chart, slot);
    if (!entry || chart->scale != SCALE_TIME)
        return NO_INTERVAL;
    return row_as_judged(entry->pair, entry->pair->verdict.sides[entry_side(entry)].interval);
}

static Range range_of(const StackChart *chart, size_t slot) {
    const Distribution alone[SIDE_COUNT] = {chart->samples[slot]};
    if (alone[0].count)
        return bins_range(alone, chart->tick, min_int(chart->style.zoom, 0), 0);
    Interval interval = interval_of(chart, slot);
    return (Range){fmin(interval.low, interval.center), fmax(interval.high, interval.center)};
}

static Range shown_range(const StackChart *chart) {
    Range range = NO_RANGE;
    for (size_t slot = 0; slot < chart->selection->shown_count; slot++) {
        Range own = range_of(chart, slot);
        range = range_with(range, own.low, own.high);
    }
    const Distribution *chosen = &chart->samples[chart->cursor];
    double center = chosen->count ? distribution_percentile(chosen, 50)
                                  : interval_of(chart, chart->cursor).center;
    if (chart->style.zoom <= 0 || isnan(center))
        return range_padded(range, range.low > 0);
    double width = fmax(ldexp(range.high - range.low, -chart->style.zoom), chart->tick);
    double low = clamp(center - width / 2, range.low, range.high - width);
    return (Range){low, low + width};
}

// Only the default zoom breaks the axis, and only if there are shapes to show.
static AxisRanges broken_ranges(const StackChart *chart, int columns) {
    Range ranges[MOST_SHOWN];
    size_t count = 0;
    for (size_t slot = 0; slot < chart->selection->shown_count; slot++) {
        Range own = range_of(chart, slot);
        if (!isnan(own.low))
            ranges[count++] = own;
    }
    bool may_break = chart->style.zoom == 0 && stack_chart_has_samples(chart);
    return axis_break(ranges, may_break ? count : 0, chart->tick, columns);
}

// A histogram without samples asks for the finest bins.
static BinnedAxis stack_axis(const StackChart *chart, int left, int right) {
    static const Distribution none[SIDE_COUNT];
    const Standing *standing = chart->row->standing;
    bool is_derived = standing->best && row_is_derived(standing->best->pair);
    Histogram frame = {none, .tick = chart->tick,
                       .style = {chart->scale, .bin_step = chart->style.bin_step},
                       .unit = is_derived ? UNIT_SECONDS : standing->metric->unit};
    return histogram_axis_over(&frame, broken_ranges(chart, right - left), shown_range(chart), left,
                               right);
}

typedef struct {
    const StackChart *chart;
    Canvas *canvas;
    BinnedAxis axis;
    int left, right;
    int lines; // for each slot
} Stack;

// Each histogram fills its own height, since the variants' spreads can differ a hundredfold.
static void draw_bars(const Stack *stack, size_t slot, int line) {
    const Distribution *samples = &stack->chart->samples[slot];
    size_t peak = binned_axis_peak(&stack->axis, samples);
    bool is_left = samples->values[0] < binned_axis_range(&stack->axis).low;
    if (peak)
        binned_axis_draw_bars(&stack->axis, stack->canvas, samples,
                              (BarStyle){line, stack->lines - 0.25, (double)peak,
                                         stack->chart->style.log_counts, series_ink(slot)});
    else
        stack->canvas->text(stack->canvas, is_left ? stack->left : stack->right, line,
                            is_left ? ALIGN_LEFT : ALIGN_RIGHT, INK_DIM, is_left ? "◂" : "▸");
}

static void draw_variant(const Stack *stack, size_t slot, int line, bool is_cursor) {
    const StackChart *chart = stack->chart;
    Canvas *canvas = stack->canvas;
    size_t variant = chart->selection->shown[slot];
    Buf title = {0};
    variant_title_within(chart->selection, variant, stack->left - 3, &title);
    canvas->text(canvas, 0, line, ALIGN_LEFT, INK_ACCENT, is_cursor ? "▸" : "");
    caption_draw(canvas, 2, line, stack->left - 3, series_ink(slot), buf_text(&title));
    buf_release(&title);
    canvas->text(canvas, canvas->width, line, ALIGN_RIGHT, INK_PLAIN,
                 label_printf("%s%1s", standing_value(chart->row->standing, variant).text,
                              standing_mark(chart->row->standing, variant))
                     .text);
    if (stack->axis.count && chart->samples[slot].count)
        draw_bars(stack, slot, line);
    else
        binned_axis_draw_interval(&stack->axis, canvas, interval_of(chart, slot), line,
                                  series_ink(slot));
}

void stack_chart_draw(const StackChart *chart, Canvas *canvas, int top, bool shows_cursor) {
    int left = 3 + min_int(variants_widest_title(chart->selection), WIDEST_TITLE);
    int right = canvas->width - VALUE_WIDTH, room = canvas->height - top - AXIS_LINES;
    int count = (int)chart->selection->shown_count, shown = min_int(count, room);
    if (shown < 1)
        return;
    Stack stack = {chart, canvas, stack_axis(chart, left, right),
                   left,  right,  .lines = clamp_int(room / count, 1, TALLEST_HISTOGRAM)};
    binned_axis_draw(&stack.axis, canvas, top, top + shown * stack.lines + 1, true);
    int first = clamp_int((int)chart->cursor - shown / 2, 0, count - shown);
    for (int i = 0; i < shown; i++) {
        size_t slot = (size_t)first + (size_t)i;
        draw_variant(&stack, slot, top + (i + 1) * stack.lines - 1,
                     shows_cursor && slot == chart->cursor);
    }
}

static void draw_figure(const void *data, Canvas *canvas) {
    const StackChart *chart = data;
    Buf title = {0};
    caption_for_row(chart->selection, chart->row, &title);
    caption_draw_title(canvas, chart->selection, &title);
    caption_draw(canvas, 0, 2, canvas->width, INK_DIM,
                 "Each variant's samples, scaled to its tallest bin. " MARK_BEST
                 " the best, " MARK_TIE " tied with it. " BREAK_MARK
                 " marks any break in the axis.");
    stack_chart_draw(chart, canvas, HEAD_LINES, false);
}

Figure stack_chart_figure(const StackChart *chart) {
    return (Figure){FIGURE_WIDTH, HEAD_LINES + 4 * (int)chart->selection->shown_count + AXIS_LINES,
                    draw_figure, chart};
}
