#include "core/chart/sample_chart.h"

#include "core/chart/axes.h"
#include "core/chart/caption.h"
#include "core/words/explain.h"

enum { GUTTER = 6, STEPS_IN_A_CELL = 2, FINEST_BIN_STEP = 12 };

static void draw_curve(const Distribution *samples, Side side, const XAxis *x_axis,
                       const YAxis *shares, Canvas *canvas) {
    int steps = (int)((x_axis->right - x_axis->left) * STEPS_IN_A_CELL);
    Point before = {0};
    for (int i = 0; i < steps; i++) {
        double value =
            x_axis->range.low + (x_axis->range.high - x_axis->range.low) * (i + 0.5) / steps;
        double share = (double)distribution_rank(samples, value) / (double)samples->count;
        Point at = {x_axis_position(x_axis, value), y_axis_position(shares, share)},
              corner = {at.x, before.y};
        // REF's curve is dashed, so that the sides can be told apart without colour.
        if (i && (side == CMP || i % 4 < 2))
            canvas->line(canvas, before, corner, STROKE_SOLID, side_ink(side));
        if (i && at.y != before.y)
            canvas->line(canvas, corner, at, side == REF ? STROKE_DASHED : STROKE_SOLID,
                         side_ink(side));
        before = at;
    }
}

void cumulative_draw(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Histogram finest = *histogram; // for its axis: the curves have no bins
    finest.style.bin_step = FINEST_BIN_STEP;
    BinnedAxis axis = histogram_axis(&finest, GUTTER + 1, canvas->width);
    if (!axis.count)
        return;
    YAxis shares = {{-0.02, 1.02}, false, top, end - 2, UNIT_FRACTION, false};
    for (AxisPart *part = axis.parts; part < axis.parts + axis.count; part++) {
        Range *range = &part->x_axis.range;
        double margin = (range->high - range->low) / 25; // to show a step at either end
        *range = (Range){range->low - margin, range->high + margin};
    }
    y_axis_draw(&shares, canvas, GUTTER + 0.5, axis.parts[axis.count - 1].x_axis.right);
    binned_axis_draw(&axis, canvas, top, end - 1, true);
    for (Side side = histogram->is_one_sided ? CMP : REF; side < SIDE_COUNT; side++)
        for (int i = 0; i < axis.count && histogram->samples[side].count; i++)
            draw_curve(&histogram->samples[side], side, &axis.parts[i].x_axis, &shares, canvas);
}

enum { MOST_DOTS = 3000, NARROWEST_STRIP = 24 };

typedef struct {
    const YAxis *y_axis;
    double left, right;
    Ink ink;
} Strip;

// Plots up to MOST_DOTS evenly spaced samples, each multiplied by its factor unless `factors` is
// NULL.
static void draw_dots(const Strip *strip, const double *values, const double *factors, size_t count,
                      Canvas *canvas) {
    size_t dots = count < MOST_DOTS ? count : MOST_DOTS;
    const YAxis *y_axis = strip->y_axis;
    for (size_t i = 0; i < dots; i++) {
        size_t at = i * count / dots;
        double x = strip->left + (strip->right - strip->left) * ((double)i + 0.5) / (double)dots;
        double y = y_axis_position(y_axis, values[at] * (factors ? factors[at] : 1));
        y = fmax(y_axis->top + 0.05, fmin(y, y_axis->bottom - 0.05));
        canvas->line(canvas, (Point){x - 0.1, y}, (Point){x + 0.1, y}, STROKE_SOLID, strip->ink);
    }
}

static Range clock_range(const SideSamples sides[SIDE_COUNT]) {
    Range range = NO_RANGE;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const double *clocks = sides[side].values[SAMPLE_CLOCKS];
        for (size_t i = 0; clocks && i < sides[side].count; i += 1 + sides[side].count / MOST_DOTS)
            range = range_with(range, clocks[i], clocks[i]);
    }
    return (Range){range.low * 0.98, range.high * 1.02};
}

static void draw_run_order_side(const Histogram *histogram, Side side, Strip strip,
                                const YAxis *clock_axis, Canvas *canvas) {
    const SideSamples *samples = &histogram->in_order[side];
    const double *times = samples->values[SAMPLE_TIMES], *clocks = samples->values[SAMPLE_CLOCKS];
    bool in_cycles = histogram->style.scale == SCALE_CYCLES;
    if (times && (clocks || !in_cycles))
        draw_dots(&strip, times, in_cycles ? clocks : NULL, samples->count, canvas);
    strip.y_axis = clock_axis;
    if (clocks && clock_axis->bottom > clock_axis->top)
        draw_dots(&strip, clocks, NULL, samples->count, canvas);
    int line = (int)clock_axis->bottom;
    canvas->rule(canvas, strip.left, strip.right, line, INK_DIM);
    Label name = histogram->is_one_sided ? (Label){""} : label_printf("%s ", side_name(side));
    canvas->text(
        canvas, (strip.left + strip.right) / 2, line + 1, ALIGN_CENTER, strip.ink,
        label_printf(times ? "%s1 to %zu" : "%shas no samples", name.text, samples->count).text);
}

// Draws the axis of the samples' values, and gives each side the part that its samples are on. The
// axis is broken where the histograms' is, if there is room.
static void draw_value_axes(const Histogram *histogram, YAxis whole, YAxis sides[SIDE_COUNT],
                            Canvas *canvas) {
    enum { LEAST_BROKEN_HEIGHT = 7 };
    AxisRanges parts = histogram_ranges(histogram, canvas->width);
    sides[REF] = sides[CMP] = whole;
    if (parts.count < 2 || whole.bottom - whole.top < LEAST_BROKEN_HEIGHT) {
        y_axis_draw(&whole, canvas, Y_AXIS_WIDTH - 0.5, canvas->width);
        return;
    }
    bool is_ref_lower = distribution_percentile(&histogram->samples[REF], 50) <
                        distribution_percentile(&histogram->samples[CMP], 50);
    YAxis *lower = &sides[is_ref_lower ? REF : CMP], *upper = &sides[is_ref_lower ? CMP : REF];
    upper->bottom = floor((whole.top + whole.bottom - 1) / 2);
    lower->top = upper->bottom + 1;
    lower->range = y_axis_padded(parts.ranges[0], false);
    upper->range = y_axis_padded(parts.ranges[1], false);
    for (Side side = 0; side < SIDE_COUNT; side++)
        y_axis_draw(&sides[side], canvas, Y_AXIS_WIDTH - 0.5, canvas->width);
    y_axis_divide(canvas, Y_AXIS_WIDTH - 1, canvas->width, (int)upper->bottom, BREAK_MARK);
}

void run_order_draw(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Range range = y_axis_padded(histogram_range(histogram), false),
          clocks = clock_range(histogram->in_order);
    if (!(range.high > range.low) || canvas->width < NARROWEST_STRIP)
        return;
    int clock_lines = isnan(clocks.low) ? 0 : max_int(2, (end - top - 2) / 3), bottom = end - 2;
    Unit unit = histogram->style.scale == SCALE_CYCLES ? UNIT_COUNT : histogram->unit;
    YAxis value_axis = {range, false, top, bottom - clock_lines - (clock_lines > 0), unit, false};
    YAxis clock_axis = {clocks, false, bottom - clock_lines, bottom, UNIT_HERTZ, false};
    double left = Y_AXIS_WIDTH, right = canvas->width;
    YAxis value_axes[SIDE_COUNT];
    draw_value_axes(histogram, value_axis, value_axes, canvas);
    if (clock_lines) {
        y_axis_draw(&clock_axis, canvas, left - 0.5, right);
        y_axis_divide(canvas, left, right, (int)value_axis.bottom, "SM clock");
    }
    double middle = histogram->is_one_sided ? left - 1 : floor((left + right) / 2);
    if (!histogram->is_one_sided)
        draw_run_order_side(histogram, REF, (Strip){&value_axes[REF], left, middle - 1, INK_REF},
                            &clock_axis, canvas);
    draw_run_order_side(histogram, CMP, (Strip){&value_axes[CMP], middle + 1, right, INK_CMP},
                        &clock_axis, canvas);
}

enum { WIDTH = 120, HEIGHT = 32, BARE_HEIGHT = 15, HEAD_LINES = 6 };

static void draw_histograms(const Histogram *histogram, Canvas *canvas) {
    Buf text = {0};
    if (histogram_has_samples(histogram))
        buf_printf(&text, "Height: share of a side's samples%s; the tallest bin holds %.1f%%.  ",
                   histogram->style.log_counts ? ", log scale" : "",
                   histogram_peak(histogram, canvas->width) * 100);
    buf_add(&text, histogram_key(histogram));
    if (histogram_axis(histogram, 0, canvas->width).count > 1)
        buf_add(&text, "  " BREAK_MARK " a break in the axis");
    caption_draw_line(canvas, HEAD_LINES - 2, INK_DIM, &text);
    int end = histogram_draw(histogram, canvas, HEAD_LINES, canvas->height - 1);
    canvas->text(canvas, canvas->width / 2.0, end, ALIGN_CENTER, INK_PLAIN,
                 label_printf("%s of one sample", histogram->style.scale == SCALE_TIME
                                                      ? quantity_kind(histogram->unit)
                                                      : "SM cycles")
                     .text);
}

static void draw(const void *data, Canvas *canvas) {
    const SampleChart *chart = data;
    const Histogram *histogram = &chart->histogram;
    Buf text = {0};
    caption_for_row(chart->selection, chart->row, &text);
    caption_draw_title(canvas, chart->selection, &text);
    if (histogram->is_one_sided)
        explain_single_result(chart->row, &text);
    else
        explain_verdict(chart->row, chart->checks, &text);
    caption_draw_line(canvas, 2, INK_PLAIN, &text);
    if (chart->plot == PLOT_HISTOGRAMS || !histogram_has_samples(histogram)) {
        draw_histograms(histogram, canvas);
        return;
    }
    caption_draw(canvas, 0, HEAD_LINES - 2, canvas->width, INK_DIM,
                 sample_plot_key(histogram, chart->plot));
    (chart->plot == PLOT_CUMULATIVE ? cumulative_draw : run_order_draw)(histogram, canvas,
                                                                        HEAD_LINES, canvas->height);
}

const char *sample_plot_key(const Histogram *histogram, SamplePlot plot) {
    if (plot == PLOT_RUN_ORDER)
        return "in the order taken; outliers on the edge";
    if (plot == PLOT_CUMULATIVE)
        return histogram->is_one_sided ? "share of the samples below"
                                       : "share below; REF dashed, CMP solid";
    return histogram_key(histogram);
}

Figure sample_chart_figure(const SampleChart *chart) {
    return (Figure){WIDTH, histogram_has_samples(&chart->histogram) ? HEIGHT : BARE_HEIGHT, draw,
                    chart};
}
