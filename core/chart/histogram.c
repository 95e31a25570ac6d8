#include "core/chart/histogram.h"

#include "core/base/text.h"
#include "core/model/metric.h"

enum { GUTTER = 4 };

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

Range histogram_range(const Histogram *histogram) {
    HistogramStyle style = histogram->style;
    Range range = bins_range(histogram->samples, histogram->tick, style.zoom, style.pan);
    if (style.zoom > 0 && !isnan(range.low))
        return range;
    if (histogram->samples[first_side(histogram)].count && histogram->samples[CMP].count)
        return range;
    Range intervals = interval_range(histogram->intervals);
    return range_with(range, intervals.low, intervals.high);
}

AxisRanges histogram_ranges(const Histogram *histogram, int columns) {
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

BinnedAxis histogram_axis(const Histogram *histogram, int left, int right) {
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
    Label caption = count ? label_printf("%s%zu sample%s", name.text, count, plural(count))
                          : label_printf("%s%s", name.text,
                                         plot->histogram->is_pending ? "reading…" : "no samples");
    canvas->text(canvas, 0, line, ALIGN_LEFT, side_ink(side), caption.text);
    canvas->text(canvas, canvas->width, line, ALIGN_RIGHT, INK_DIM,
                 describe_outside(plot, side, canvas->width - text_width(caption.text) - 2).text);
}

bool histogram_has_samples(const Histogram *histogram) {
    return histogram->samples[REF].count || histogram->samples[CMP].count;
}

const char *histogram_key(const Histogram *histogram) {
    return histogram->by_mean ? "● mean ├one stdev┤" : "● median ├min-p75┤";
}

double histogram_peak(const Histogram *histogram, int width) {
    Plot plot;
    return plot_init(&plot, histogram, &(Canvas){.width = width}, 0) ? plot.peak : 0;
}

int histogram_draw(const Histogram *histogram, Canvas *canvas, int top, int end) {
    Plot plot;
    if (!plot_init(&plot, histogram, canvas, 0))
        return top;
    int sides = histogram->is_one_sided ? 1 : 2, line = top;
    int bar_lines = histogram_has_samples(histogram) ? (end - top - 2) / sides - 2 : 0;
    int end_of_plots = top + sides * (bar_lines + 2);
    binned_axis_draw(&plot.axis, canvas, top, end_of_plots + 1, true);
    for (Side side = first_side(histogram); side < SIDE_COUNT; side++) {
        draw_caption(&plot, side, line);
        line += bar_lines;
        draw_bars(&plot, side, line++, bar_lines);
        draw_interval(&plot, side, line++);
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
