#include "core/chart/sample_chart.h"

#include "core/base/text.h"
#include "core/chart/caption.h"
#include "core/words/explain.h"

enum { GUTTER = 4, LEAST_FULL_HEIGHT = 8 };

typedef struct {
    const Histogram *histogram;
    Canvas *canvas;
    BinnedAxis axis;
    double peak; // the largest share of a side's samples in one bin
} Plot;

static Range interval_range(const Interval intervals[SIDE_COUNT]) {
    Range range = NO_RANGE;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval interval = intervals[side];
        if (is_good(interval.center))
            range = range_with(range, fmin(interval.low, interval.center),
                               fmax(interval.high, interval.center));
    }
    double margin = fmax((range.high - range.low) / 10, range.high / 2000);
    return (Range){range.low - margin, range.high + margin};
}

UnitScale histogram_scale(const Histogram *histogram, double value) {
    return histogram->style.scale == SCALE_TIME
               ? quantity_scale(histogram->unit, value, fabs(value))
               : cycle_scale(value);
}

static Side first_side(const Histogram *histogram) {
    return histogram->is_one_sided ? CMP : REF;
}

// The range of the x axis, after the style's zoom and pan.
static Range histogram_range(const Histogram *histogram) {
    HistogramStyle style = histogram->style;
    Range range = bins_range(histogram->samples, histogram->tick, style.zoom, style.pan);
    if (style.zoom > 0 && !isnan(range.low))
        return range;
    if (histogram->samples[first_side(histogram)].count && histogram->samples[CMP].count)
        return range;
    Range intervals = interval_range(histogram->intervals);
    return range_with(range, intervals.low, intervals.high);
}

// Likewise, but a range for each side if they are so far apart that the axis of a plot this wide is
// broken. ZOOM_ALL never breaks it.
static AxisRanges histogram_ranges(const Histogram *histogram, int columns) {
    HistogramStyle style = histogram->style;
    Range ranges[SIDE_COUNT];
    double medians[SIDE_COUNT];
    size_t count = 0;
    for (Side side = first_side(histogram); side < SIDE_COUNT && style.zoom != ZOOM_ALL; side++) {
        const Distribution alone[SIDE_COUNT] = {histogram->samples[side]};
        if (alone->count < 2) // it has no shape to show
            break;
        medians[count] = distribution_percentile(alone, 50);
        ranges[count++] = bins_range(alone, histogram->tick, 0, 0);
    }
    AxisRanges parts = axis_break(ranges, count, histogram->tick, columns);
    if (count < SIDE_COUNT || !parts.count)
        return (AxisRanges){{histogram_range(histogram)}, 1};
    for (int i = 0; i < parts.count; i++)
        parts.ranges[i] = bins_zoom(parts.ranges[i], (i ? fmax : fmin)(medians[REF], medians[CMP]),
                                    histogram->tick, style.zoom, style.pan);
    return parts;
}

// A bin count that grows with the square root of the sample count, raised by the Freedman-Diaconis
// rule so that a narrow peak keeps its shape in a wide range.
static double natural_bin_count(const Distribution sides[SIDE_COUNT], Range range) {
    double count = 8 + 2.5 * sqrt((double)(sides[REF].count + sides[CMP].count));
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Distribution *samples = &sides[side];
        if (!samples->count)
            continue;
        double iqr = distribution_percentile(samples, 75) - distribution_percentile(samples, 25);
        double freedman_diaconis = 2 * iqr / cbrt((double)samples->count);
        count = fmax(count, (range.high - range.low) / freedman_diaconis);
    }
    return sides[REF].count || sides[CMP].count ? count : INFINITY;
}

static BinnedAxis bin_ranges(const Histogram *histogram, AxisRanges ranges, int left, int right) {
    int columns = axis_part_columns(right - left, max_int(1, ranges.count));
    double wanted = 0;
    for (int i = 0; i < ranges.count; i++)
        wanted = fmax(wanted, natural_bin_count(histogram->samples, ranges.ranges[i]));
    wanted = fmin(wanted, columns) * pow(1.5, histogram->style.bin_step);
    return binned_axis(&ranges, histogram->tick, (int)fmin(wanted, columns), left, right);
}

BinnedAxis histogram_axis_over(const Histogram *histogram, AxisRanges parts, Range whole, int left,
                               int right) {
    if (right - left < NARROWEST_AXIS_PART)
        return (BinnedAxis){0};
    BinnedAxis axis = bin_ranges(histogram, parts, left, right);
    if (!axis.count)
        axis = bin_ranges(histogram, (AxisRanges){{whole}, 1}, left, right);
    for (AxisPart *part = axis.parts; part < axis.parts + axis.count; part++)
        part->x_axis.unit = histogram_scale(histogram, part->x_axis.range.high);
    return axis;
}

static BinnedAxis histogram_axis(const Histogram *histogram, int left, int right) {
    return histogram_axis_over(histogram, histogram_ranges(histogram, right - left),
                               histogram_range(histogram), left, right);
}

int histogram_bin_count(const Histogram *histogram, int width) {
    BinnedAxis axis = histogram_axis(histogram, 0, width);
    int count = 0;
    for (int i = 0; i < axis.count; i++)
        count += axis.parts[i].bins.count;
    return count;
}

// False if there is nothing to draw, or no room.
static bool plot_init(Plot *plot, const Histogram *histogram, Canvas *canvas, int left) {
    *plot = (Plot){histogram, canvas, histogram_axis(histogram, left, canvas->width), .peak = 0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Distribution *samples = &histogram->samples[side];
        plot->peak = fmax(plot->peak, (double)binned_axis_peak(&plot->axis, samples) /
                                          fmax(1, (double)samples->count));
    }
    return plot->axis.count;
}

static void draw_bars(const Plot *plot, Side side, int line, int height) {
    const Distribution *samples = &plot->histogram->samples[side];
    binned_axis_draw_bars(&plot->axis, plot->canvas, samples,
                          (BarStyle){line, height, plot->peak * (double)samples->count,
                                     plot->histogram->style.log_counts, side_ink(side)});
}

static void draw_interval(const Plot *plot, Side side, int line) {
    binned_axis_draw_interval(&plot->axis, plot->canvas, plot->histogram->intervals[side], line,
                              side_ink(side));
}

// "◂ 3 outside 12 ▸" and "2 in the break": the samples that the axis leaves out. If both do not fit
// the room, they are counted together.
static Label describe_outside(const Plot *plot, Side side, int room) {
    const Distribution *samples = &plot->histogram->samples[side];
    Range range = binned_axis_range(&plot->axis);
    size_t below = distribution_rank(samples, range.low);
    size_t above = samples->count - distribution_rank(samples, range.high);
    size_t hidden = binned_axis_hidden(&plot->axis, samples);
    Label outside = label_printf("%soutside%s", below ? label_printf("◂ %zu ", below).text : "",
                                 above ? label_printf(" %zu ▸", above).text : "");
    if (!hidden)
        return below || above ? outside : (Label){""};
    Label all = below || above ? label_printf("%zu in the axis break, %s", hidden, outside.text)
                               : label_printf("%zu in the axis break", hidden);
    return text_width(all.text) <= room ? all
                                        : label_printf("%zu not shown", below + hidden + above);
}

static void draw_caption(const Plot *plot, Side side, int line) {
    Canvas *canvas = plot->canvas;
    size_t count = plot->histogram->samples[side].count;
    Label name =
        plot->histogram->is_one_sided ? (Label){""} : label_printf("%s  ", side_name(side));
    Label caption = label_printf("%s%zu sample%s", name.text, count, plural(count));
    if (!count)
        caption = label_printf("%s%s", name.text,
                               plot->histogram->is_pending ? "reading…" : "no samples");
    canvas->text(canvas, 0, line, ALIGN_LEFT, side_ink(side), caption.text);
    canvas->text(canvas, canvas->width, line, ALIGN_RIGHT, INK_DIM,
                 describe_outside(plot, side, canvas->width - text_width(caption.text) - 2).text);
}

bool histogram_has_samples(const Histogram *histogram) {
    return histogram->samples[REF].count || histogram->samples[CMP].count;
}

// Draws the bars, captions, intervals and x axis, and returns the first line left free.
static int draw_in_full(const Plot *plot, int top, int end) {
    if (!plot->axis.count)
        return top;
    int sides = plot->histogram->is_one_sided ? 1 : 2, line = top;
    int bar_lines = histogram_has_samples(plot->histogram) ? (end - top - 2) / sides - 2 : 0;
    binned_axis_draw(&plot->axis, plot->canvas, top, top + sides * (bar_lines + 2) + 1, true);
    for (Side side = first_side(plot->histogram); side < SIDE_COUNT; side++) {
        draw_caption(plot, side, line);
        line += bar_lines;
        draw_bars(plot, side, line++, bar_lines);
        draw_interval(plot, side, line++);
    }
    return line + 2;
}

void histogram_draw_compact(const Histogram *histogram, Canvas *canvas) {
    Plot plot;
    if (canvas->height < 3 || !plot_init(&plot, histogram, canvas, GUTTER))
        return;
    int sides = histogram->is_one_sided ? 1 : 2, lines = (canvas->height - 1) / sides, bottom = -1;
    for (Side side = first_side(histogram); side < SIDE_COUNT; side++) {
        bottom += lines;
        canvas->text(canvas, 0, bottom, ALIGN_LEFT, side_ink(side),
                     sides > 1 ? side_name(side) : "");
        if (histogram->samples[side].count)
            draw_bars(&plot, side, bottom, lines);
        else
            draw_interval(&plot, side, bottom);
    }
    binned_axis_draw(&plot.axis, canvas, 0, sides * lines, false);
}

enum { SHARE_WIDTH = 6, STEPS_IN_A_CELL = 2, FINEST_BIN_STEP = 12 };

static void draw_curve(const Plane *plane, const Distribution *samples, Side side) {
    Canvas *canvas = plane->canvas;
    Range range = plane->x.range;
    int steps = (int)((plane->x.right - plane->x.left) * STEPS_IN_A_CELL);
    Point before = {0};
    for (int i = 0; i < steps; i++) {
        double value = range.low + (range.high - range.low) * (i + 0.5) / steps;
        double share = (double)distribution_rank(samples, value) / (double)samples->count;
        Point at = plane_point(plane, value, share), corner = {at.x, before.y};
        // REF's curve is dashed, so that the sides can be told apart without colour.
        if (i && (side == CMP || i % 4 < 2))
            canvas->line(canvas, before, corner, STROKE_SOLID, side_ink(side));
        if (i && at.y != before.y)
            canvas->line(canvas, corner, at, side == REF ? STROKE_DASHED : STROKE_SOLID,
                         side_ink(side));
        before = at;
    }
}

// Each side's empirical cumulative distribution, over the histograms' range.
static void draw_cumulative(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Histogram finest = *histogram; // for its axis: the curves have no bins
    finest.style.bin_step = FINEST_BIN_STEP;
    BinnedAxis axis = histogram_axis(&finest, SHARE_WIDTH + 1, canvas->width);
    if (!axis.count)
        return;
    YAxis shares = {{-0.02, 1.02}, false, top, end - 2, UNIT_FRACTION, false};
    for (AxisPart *part = axis.parts; part < axis.parts + axis.count; part++) {
        Range *range = &part->x_axis.range;
        double margin = (range->high - range->low) / 25; // to show a step at either end
        *range = (Range){range->low - margin, range->high + margin};
    }
    XAxis all = {.left = SHARE_WIDTH + 1, .right = axis.parts[axis.count - 1].x_axis.right};
    plane_draw_y_axis(&(Plane){canvas, all, shares});
    binned_axis_draw(&axis, canvas, top, end - 1, true);
    for (Side side = first_side(histogram); side < SIDE_COUNT; side++)
        for (int i = 0; i < axis.count && histogram->samples[side].count; i++)
            draw_curve(&(Plane){canvas, axis.parts[i].x_axis, shares}, &histogram->samples[side],
                       side);
}

enum { MOST_DOTS = 3000, NARROWEST_STRIP = 24 };

// Plots up to MOST_DOTS evenly spaced samples, each multiplied by its factor unless `factors` is
// NULL.
static void draw_dots(const Plane *plane, const double *values, const double *factors, size_t count,
                      Ink ink) {
    size_t dots = count < MOST_DOTS ? count : MOST_DOTS;
    for (size_t i = 0; i < dots; i++) {
        size_t at = i * count / dots;
        Point dot = plane_point(plane, ((double)i + 0.5) / (double)dots,
                                values[at] * (factors ? factors[at] : 1));
        double y = fmax(plane->y.top + INSIDE_EDGE, fmin(dot.y, plane->y.bottom - INSIDE_EDGE));
        plane->canvas->line(plane->canvas, (Point){dot.x - 0.1, y}, (Point){dot.x + 0.1, y},
                            STROKE_SOLID, ink);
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

static void draw_run_order_side(const Histogram *histogram, Side side, Plane plane,
                                YAxis clock_axis) {
    const SideSamples *samples = &histogram->in_order[side];
    const double *times = samples->values[SAMPLE_TIMES], *clocks = samples->values[SAMPLE_CLOCKS];
    bool in_cycles = histogram->style.scale == SCALE_CYCLES;
    Canvas *canvas = plane.canvas;
    if (times && (clocks || !in_cycles))
        draw_dots(&plane, times, in_cycles ? clocks : NULL, samples->count, side_ink(side));
    plane.y = clock_axis;
    if (clocks && clock_axis.bottom > clock_axis.top)
        draw_dots(&plane, clocks, NULL, samples->count, side_ink(side));
    int line = (int)clock_axis.bottom;
    canvas->rule(canvas, plane.x.left, plane.x.right, line, INK_DIM);
    Label name = histogram->is_one_sided ? (Label){""} : label_printf("%s ", side_name(side));
    Label label =
        label_printf(times ? "%s1 to %zu" : "%shas no samples", name.text, samples->count);
    canvas->text(canvas, (plane.x.left + plane.x.right) / 2, line + 1, ALIGN_CENTER, side_ink(side),
                 label.text);
}

// Draws the axis of the samples' values, and gives each side the part that its samples are on. The
// axis is broken where the histograms' is, if there is room.
static void draw_value_axes(const Histogram *histogram, Plane whole, Plane sides[SIDE_COUNT]) {
    enum { LEAST_BROKEN_HEIGHT = 7 };
    AxisRanges parts = histogram_ranges(histogram, whole.canvas->width);
    sides[REF] = sides[CMP] = whole;
    if (parts.count < 2 || whole.y.bottom - whole.y.top < LEAST_BROKEN_HEIGHT) {
        plane_draw_y_axis(&whole);
        return;
    }
    bool is_ref_lower = distribution_percentile(&histogram->samples[REF], 50) <
                        distribution_percentile(&histogram->samples[CMP], 50);
    Plane *lower = &sides[is_ref_lower ? REF : CMP], *upper = &sides[is_ref_lower ? CMP : REF];
    upper->y.bottom = floor((whole.y.top + whole.y.bottom - 1) / 2);
    lower->y.top = upper->y.bottom + 1;
    lower->y.range = range_padded(parts.ranges[0], false);
    upper->y.range = range_padded(parts.ranges[1], false);
    plane_draw_y_axis(lower);
    plane_draw_y_axis(upper);
    plane_draw_divider(lower, BREAK_MARK);
}

// The sides stand side by side on the same scales, with the SM clock beneath.
static void draw_run_order(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Range range = range_padded(histogram_range(histogram), false),
          clocks = clock_range(histogram->in_order);
    if (!(range.high > range.low) || canvas->width < NARROWEST_STRIP)
        return;
    int clock_lines = isnan(clocks.low) ? 0 : max_int(2, (end - top - 2) / 3), bottom = end - 2;
    Unit unit = histogram->style.scale == SCALE_CYCLES ? UNIT_COUNT : histogram->unit;
    YAxis value_axis = {range, false, top, bottom - clock_lines - (clock_lines > 0), unit, false};
    XAxis order = {{0, 1}, Y_AXIS_WIDTH, .right = canvas->width};
    Plane clock = {canvas, order, {clocks, false, bottom - clock_lines, bottom, UNIT_HERTZ, false}};
    Plane sides[SIDE_COUNT];
    draw_value_axes(histogram, (Plane){canvas, order, value_axis}, sides);
    if (clock_lines) {
        plane_draw_y_axis(&clock);
        plane_draw_divider(&clock, "SM clock");
    }
    if (!histogram->is_one_sided) {
        sides[REF].x.right = floor((order.left + order.right) / 2) - 1;
        sides[CMP].x.left = sides[REF].x.right + 2;
    }
    for (Side side = first_side(histogram); side < SIDE_COUNT; side++)
        draw_run_order_side(histogram, side, sides[side], clock.y);
}

void sample_plot_draw(const Histogram *histogram, SamplePlot plot, Canvas *canvas, int top) {
    Plot bars;
    if (plot == PLOT_CUMULATIVE)
        draw_cumulative(histogram, canvas, top, canvas->height);
    else if (plot == PLOT_RUN_ORDER)
        draw_run_order(histogram, canvas, top, canvas->height);
    else if (canvas->height - top < LEAST_FULL_HEIGHT)
        histogram_draw_compact(histogram, canvas);
    else if (plot_init(&bars, histogram, canvas, 0))
        draw_in_full(&bars, top, canvas->height);
}

enum { WIDTH = 120, HEIGHT = 32, BARE_HEIGHT = 15, HEAD_LINES = 6 };

static void draw_histograms(const Histogram *histogram, Canvas *canvas) {
    Plot plot;
    plot_init(&plot, histogram, canvas, 0);
    Buf text = {0};
    if (histogram_has_samples(histogram))
        buf_printf(&text, "Height: share of a side's samples%s; the tallest bin holds %.1f%%.  ",
                   histogram->style.log_counts ? ", log scale" : "", plot.peak * 100);
    buf_add(&text, sample_plot_key(histogram, PLOT_HISTOGRAMS));
    if (plot.axis.count > 1)
        buf_add(&text, "  " BREAK_MARK " a break in the axis");
    caption_draw_line(canvas, HEAD_LINES - 2, INK_DIM, &text);
    int end = draw_in_full(&plot, HEAD_LINES, canvas->height - 1);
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
    sample_plot_draw(histogram, chart->plot, canvas, HEAD_LINES);
}

const char *sample_plot_key(const Histogram *histogram, SamplePlot plot) {
    if (plot == PLOT_RUN_ORDER)
        return "in the order taken; outliers on the edge";
    if (plot == PLOT_CUMULATIVE)
        return histogram->is_one_sided ? "share of the samples below"
                                       : "share below; REF dashed, CMP solid";
    return histogram->by_mean ? "● mean ├one stdev┤" : "● median ├min-p75┤";
}

Figure sample_chart_figure(const SampleChart *chart) {
    return (Figure){WIDTH, histogram_has_samples(&chart->histogram) ? HEIGHT : BARE_HEIGHT, draw,
                    chart};
}
