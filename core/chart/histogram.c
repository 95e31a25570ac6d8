#include "core/chart/histogram.h"

#include "core/base/text.h"
#include "core/chart/axes.h"
#include "core/model/quantity.h"

enum { WIDEST_BIN = 6 };

// The outlier fence: a sample is shown if it lies within this many widths of the middle 80%.
static const double FENCE = 1.0;

static Range range_union(Range a, Range b) {
    return (Range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// From four samples on, this leaves out at least the smallest and the largest.
static Range middle_80_percent(const Distribution *samples) {
    size_t last = samples->count - 1, outer = last / 10 + (last >= 3 && last < 10);
    return (Range){samples->values[outer], samples->values[last - outer]};
}

static Range samples_within(const Distribution *samples, Range fences) {
    size_t end = distribution_rank(samples, nextafter(fences.high, INFINITY));
    return (Range){samples->values[distribution_rank(samples, fences.low)],
                   samples->values[end - 1]};
}

static Range bulk_range(const Distribution sides[SIDE_COUNT], double tick, bool everything) {
    Range cores = {NAN, NAN}, range = {NAN, NAN};
    double spread = 2 * tick;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (sides[side].count) {
            Range core = middle_80_percent(&sides[side]);
            cores = range_union(cores, core);
            spread = fmax(spread, core.high - core.low);
        }
    }
    double reach = everything ? INFINITY : FENCE * fmax(spread, (cores.high - cores.low) / 10);
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (sides[side].count)
            range = range_union(range, samples_within(&sides[side], (Range){cores.low - reach,
                                                                            cores.high + reach}));
    return range;
}

// Where a zoomed plot is centred: between the medians while both fit, and otherwise on CMP's.
static double zoom_center(const Distribution sides[SIDE_COUNT], double width) {
    double ref = distribution_percentile(&sides[sides[REF].count ? REF : CMP], 50);
    double cmp = distribution_percentile(&sides[sides[CMP].count ? CMP : REF], 50);
    return fabs(cmp - ref) < 0.8 * width ? (ref + cmp) / 2 : cmp;
}

Range bins_range(const Distribution sides[SIDE_COUNT], double tick, int zoom, int pan) {
    Range range = bulk_range(sides, tick, zoom == ZOOM_ALL);
    if (isnan(range.low))
        return range;
    double center = (range.low + range.high) / 2;
    double width = range.high > range.low ? range.high - range.low : 0.01 * center;
    if (zoom > 0) {
        width = fmax(ldexp(width, -zoom), tick);
        center = zoom_center(sides, width);
    }
    center += pan * width / 4;
    return (Range){center - width / 2, center + width / 2};
}

Bins bins_over(Range range, double tick, int wanted, int columns) {
    Bins bins = {.columns = (columns + wanted - 1) / wanted};
    bins.count = max_int(1, columns / bins.columns);
    double width = range.high - range.low;
    if (tick <= 0) {
        bins.width = width * 1.001 / bins.count; // the highest sample stays inside
        bins.start = range.low - width * 0.0005;
        return bins;
    }
    double first = round(range.low / tick), ticks = round(range.high / tick) - first + 1;
    double per_bin = ceil(ticks / bins.count);
    int needed = (int)ceil(ticks / per_bin);
    bins.columns = max_int(bins.columns, min_int(columns / needed, WIDEST_BIN));
    bins.count = max_int(1, columns / bins.columns);
    bins.width = per_bin * tick;
    double spare = floor((bins.count * per_bin - ticks) / 2);
    bins.start = (fmax(first - spare, fmin(first, 1)) - 0.5) * tick;
    return bins;
}

double bins_edge(const Bins *bins, int index) {
    return bins->start + index * bins->width;
}

size_t bins_sample_count(const Bins *bins, int index, const Distribution *samples) {
    return distribution_rank(samples, bins_edge(bins, index + 1)) -
           distribution_rank(samples, bins_edge(bins, index));
}

enum { GUTTER = 4, NARROWEST = 12 };

typedef struct {
    const Histogram *histogram;
    Canvas *canvas;
    Bins bins;
    XAxis x_axis;
    double peak; // the largest share of a side's samples in one bin
} Plot;

static Range interval_range(const Interval intervals[SIDE_COUNT]) {
    Range range = {NAN, NAN};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval interval = intervals[side];
        if (is_good(interval.center))
            range = (Range){fmin(range.low, fmin(interval.low, interval.center)),
                            fmax(range.high, fmax(interval.high, interval.center))};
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
    return (Range){fmin(range.low, intervals.low), fmax(range.high, intervals.high)};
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

static Bins plot_bins(const Histogram *histogram, int columns) {
    Range range = histogram_range(histogram);
    if (!(range.high > range.low))
        return (Bins){0};
    double wanted = fmin(natural_bin_count(histogram->samples, range), columns) *
                    pow(1.5, histogram->style.bin_step);
    return bins_over(range, histogram->tick, (int)fmax(2, fmin(wanted, columns)), columns);
}

int histogram_bin_count(const Histogram *histogram, int width) {
    return width < NARROWEST ? 0 : plot_bins(histogram, width).count;
}

static double bin_share(const Plot *plot, Side side, int index) {
    const Distribution *samples = &plot->histogram->samples[side];
    return (double)bins_sample_count(&plot->bins, index, samples) / fmax(1, (double)samples->count);
}

// False if there is nothing to draw, or no room.
static bool plot_init(Plot *plot, const Histogram *histogram, Canvas *canvas, int left) {
    if (canvas->width - left < NARROWEST)
        return false;
    Bins bins = plot_bins(histogram, canvas->width - left);
    Range range = {bins_edge(&bins, 0), bins_edge(&bins, bins.count)};
    UnitScale unit = histogram_scale(histogram, range.high);
    *plot = (Plot){histogram, canvas, bins,
                   .x_axis = {range, left, left + bins.count * bins.columns, unit}};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (int i = 0; i < bins.count; i++)
            plot->peak = fmax(plot->peak, bin_share(plot, side, i));
    return range.high > range.low && isfinite(range.high * unit.scale);
}

static void draw_bars(const Plot *plot, Side side, int bottom_line, int height) {
    double total = (double)plot->histogram->samples[side].count;
    int bar_width = plot->bins.columns - (plot->bins.columns >= 4); // a gap after wide bars
    for (int i = 0; i < plot->bins.count; i++) {
        double share = bin_share(plot, side, i), left = plot->x_axis.left + i * plot->bins.columns;
        if (share <= 0)
            continue;
        double filled = plot->histogram->style.log_counts
                            ? log1p(share * total) / log1p(plot->peak * total)
                            : share / plot->peak;
        plot->canvas->bar(plot->canvas, left, left + bar_width, bottom_line, filled * height,
                          side_ink(side));
    }
}

static void draw_interval(const Plot *plot, Side side, int line) {
    const XAxis *x_axis = &plot->x_axis;
    Interval interval = plot->histogram->intervals[side];
    const double values[] = {interval.low, interval.high, interval.center};
    const Mark marks[] = {MARK_LOW, MARK_HIGH, MARK_CENTER};
    if (interval.low < x_axis->range.high && interval.high > x_axis->range.low)
        plot->canvas->rule(plot->canvas, fmax(x_axis_position(x_axis, interval.low), x_axis->left),
                           fmin(x_axis_position(x_axis, interval.high), x_axis->right), line,
                           side_ink(side));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i] >= x_axis->range.low && values[i] < x_axis->range.high)
            plot->canvas->mark(plot->canvas, x_axis_position(x_axis, values[i]), line, marks[i],
                               side_ink(side));
}

// "◂ 3 outside  12 outside ▸": the samples that the range clips.
static Label describe_outside(const Plot *plot, Side side) {
    const Distribution *samples = &plot->histogram->samples[side];
    size_t below = distribution_rank(samples, plot->x_axis.range.low);
    size_t above = samples->count - distribution_rank(samples, plot->x_axis.range.high);
    if (!below && !above)
        return (Label){""};
    return label_printf("%soutside%s", below ? label_printf("◂ %zu ", below).text : "",
                        above ? label_printf(" %zu ▸", above).text : "");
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
                 describe_outside(plot, side).text);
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
    for (Side side = first_side(histogram); side < SIDE_COUNT; side++) {
        draw_caption(&plot, side, line);
        line += bar_lines;
        draw_bars(&plot, side, line++, bar_lines);
        draw_interval(&plot, side, line++);
    }
    x_axis_draw(&plot.x_axis, canvas, line + 1, true);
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
    x_axis_draw(&plot.x_axis, canvas, sides * lines, false);
}
