#include "core/chart/bins.h"

#include "core/base/text.h"

enum { WIDEST_BIN = 6, BREAK_WIDTH = 4 };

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

Range bins_zoom(Range range, double center, double tick, int zoom, int pan) {
    double width = range.high - range.low;
    if (zoom > 0)
        width = fmax(ldexp(width, -zoom), tick);
    else
        center = (range.low + range.high) / 2;
    center += pan * width / 4;
    return (Range){center - width / 2, center + width / 2};
}

Range bins_range(const Distribution sides[SIDE_COUNT], double tick, int zoom, int pan) {
    Range range = bulk_range(sides, tick, zoom == ZOOM_ALL);
    if (isnan(range.low))
        return range;
    if (range.high == range.low)
        range = (Range){range.low * 0.995, range.high * 1.005};
    double width = fmax(ldexp(range.high - range.low, -zoom), tick);
    return bins_zoom(range, zoom_center(sides, width), tick, zoom, pan);
}

// At most `wanted` bins over `columns` of a canvas. If the timer has a tick, each bin is a whole
// number of ticks wide, with its edges halfway between ticks; any other width causes aliasing.
static Bins bins_over(Range range, double tick, int wanted, int columns) {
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

static double bins_edge(const Bins *bins, int index) {
    return bins->start + index * bins->width;
}

static size_t bins_sample_count(const Bins *bins, int index, const Distribution *samples) {
    return distribution_rank(samples, bins_edge(bins, index + 1)) -
           distribution_rank(samples, bins_edge(bins, index));
}

// A break must make the bins this many times finer, and so must any further one.
static const double LEAST_GAIN = 1.5;
// A part with less than this share of the widest part's range gets a scale of its own.
static const double LEAST_SHARE = 0.25;

static double width_of(Range range) {
    return range.high - range.low;
}

static int by_low_end(const void *a, const void *b) {
    double left = ((const Range *)a)->low, right = ((const Range *)b)->low;
    return (left > right) - (left < right);
}

// Joins the sorted ranges, except across gaps of `least_gap` or more. No ranges if too many remain.
static AxisRanges join_ranges(const Range *sorted, size_t count, double least_gap) {
    AxisRanges parts = {{sorted[0]}, 1};
    for (size_t i = 1; i < count; i++) {
        Range *last = &parts.ranges[parts.count - 1];
        if (sorted[i].low - last->high < least_gap)
            *last = range_union(*last, sorted[i]);
        else if (parts.count < MOST_AXIS_PARTS)
            parts.ranges[parts.count++] = sorted[i];
        else
            return (AxisRanges){0};
    }
    return parts;
}

static double widest_part(const AxisRanges *parts) {
    double widest = 0;
    for (int i = 0; i < parts->count; i++)
        widest = fmax(widest, width_of(parts->ranges[i]));
    return widest;
}

// It starts on a tick, so that equally wide ranges hold equally many ticks.
static Range widen(Range range, double width, double tick) {
    double low = (range.low + range.high - width) / 2;
    if (tick <= 0)
        return (Range){low, low + width};
    double first = round(low / tick), ticks = ceil(width / tick) + 1;
    return (Range){first * tick, (first + ticks) * tick};
}

// Returns whether the parts are still well apart.
static bool share_scale(AxisRanges *parts, double tick) {
    double widest = widest_part(parts);
    for (int i = 0; i < parts->count; i++) {
        Range *range = &parts->ranges[i];
        if (width_of(*range) >= LEAST_SHARE * widest)
            *range = widen(*range, widest, tick);
        if (i && range->low - range[-1].high < fmax(width_of(*range), width_of(range[-1])) / 2)
            return false;
    }
    return true;
}

int axis_part_columns(int columns, int part_count) {
    return (columns - (part_count - 1) * BREAK_WIDTH) / part_count;
}

// The width of the finest bins that the parts allow.
static double resolution(const AxisRanges *parts, double tick, int columns) {
    return fmax(widest_part(parts) / axis_part_columns(columns, parts->count), tick);
}

// Tries each gap as the least one to break at, and takes the fewest parts that are good enough.
AxisRanges axis_break(Range *ranges, size_t count, double tick, int columns) {
    AxisRanges by_count[MOST_AXIS_PARTS + 1] = {0}, best = {0};
    if (count < 2 || columns < NARROWEST_AXIS_PART)
        return best;
    qsort(ranges, count, sizeof *ranges, by_low_end);
    Range all = ranges[0];
    for (size_t i = 1; i < count; i++) {
        double gap = ranges[i].low - all.high;
        AxisRanges parts = gap > 0 ? join_ranges(ranges, count, gap) : (AxisRanges){0};
        by_count[parts.count] = parts;
        all = range_union(all, ranges[i]);
    }
    double to_beat = resolution(&(AxisRanges){{all}, 1}, tick, columns);
    for (int n = 2; n <= MOST_AXIS_PARTS; n++) {
        AxisRanges *parts = &by_count[n];
        if (parts->count && axis_part_columns(columns, n) >= NARROWEST_AXIS_PART &&
            resolution(parts, tick, columns) * LEAST_GAIN <= to_beat && share_scale(parts, tick)) {
            best = *parts;
            to_beat = resolution(parts, tick, columns);
        }
    }
    return best;
}

BinnedAxis binned_axis(const AxisRanges *ranges, double tick, int wanted, int left, int right) {
    BinnedAxis axis = {.count = ranges->count};
    for (int i = 0; i < axis.count; i++) {
        int columns = axis_part_columns(right - left, axis.count);
        int start = left + i * (columns + BREAK_WIDTH);
        Range range = ranges->ranges[i];
        if (!(range.high > range.low) || !isfinite(range.high * 1e12))
            return (BinnedAxis){0};
        Bins bins = bins_over(range, tick, clamp_int(wanted, 2, columns), columns);
        range = (Range){bins_edge(&bins, 0), bins_edge(&bins, bins.count)};
        if (!(range.high > range.low) || (i && range.low <= axis.parts[i - 1].x_axis.range.high))
            return (BinnedAxis){0};
        axis.parts[i] =
            (AxisPart){bins, {range, start, .right = start + bins.count * bins.columns}};
    }
    return axis;
}

Range binned_axis_range(const BinnedAxis *axis) {
    return range_union(axis->parts[0].x_axis.range, axis->parts[axis->count - 1].x_axis.range);
}

size_t binned_axis_peak(const BinnedAxis *axis, const Distribution *samples) {
    size_t peak = 0;
    for (const AxisPart *part = axis->parts; part < axis->parts + axis->count; part++) {
        for (int i = 0; i < part->bins.count; i++) {
            size_t count = bins_sample_count(&part->bins, i, samples);
            peak = count > peak ? count : peak;
        }
    }
    return peak;
}

size_t binned_axis_hidden(const BinnedAxis *axis, const Distribution *samples) {
    size_t hidden = 0;
    for (int i = 1; i < axis->count; i++)
        hidden += distribution_rank(samples, axis->parts[i].x_axis.range.low) -
                  distribution_rank(samples, axis->parts[i - 1].x_axis.range.high);
    return hidden;
}

void binned_axis_draw(const BinnedAxis *axis, Canvas *canvas, int top, int label_line,
                      bool with_rule) {
    int mark_line = label_line - with_rule;
    for (int i = 0; i < axis->count; i++) {
        const XAxis *x_axis = &axis->parts[i].x_axis;
        bool is_last = i + 1 == axis->count;
        double next = is_last ? canvas->width : axis->parts[i + 1].x_axis.left;
        Range room = {i ? x_axis->left : 0, is_last ? next : next - BREAK_WIDTH};
        x_axis_draw(x_axis, canvas, room, label_line, with_rule);
        if (is_last)
            break;
        double x = next - BREAK_WIDTH / 2.0;
        canvas->line(canvas, (Point){x, top}, (Point){x, mark_line - 0.1}, STROKE_DASHED, INK_DIM);
        canvas->text(canvas, x, mark_line, ALIGN_CENTER, INK_PLAIN, BREAK_MARK);
    }
}

void binned_axis_draw_bars(const BinnedAxis *axis, Canvas *canvas, const Distribution *samples,
                           BarStyle style) {
    for (const AxisPart *part = axis->parts; part < axis->parts + axis->count; part++) {
        int width = part->bins.columns - (part->bins.columns >= 4); // a gap after wide bars
        for (int i = 0; i < part->bins.count; i++) {
            double count = (double)bins_sample_count(&part->bins, i, samples);
            double left = part->x_axis.left + i * part->bins.columns;
            double filled = style.is_log ? log1p(count) / log1p(style.peak) : count / style.peak;
            if (count > 0)
                canvas->bar(canvas, left, left + width, style.line, filled * style.height,
                            style.ink);
        }
    }
}

void binned_axis_draw_interval(const BinnedAxis *axis, Canvas *canvas, Interval interval, int line,
                               Ink ink) {
    const double values[] = {interval.low, interval.high, interval.center};
    const Mark marks[] = {MARK_LOW, MARK_HIGH, MARK_CENTER};
    for (const AxisPart *part = axis->parts; part < axis->parts + axis->count; part++) {
        const XAxis *x_axis = &part->x_axis;
        if (interval.low < x_axis->range.high && interval.high > x_axis->range.low)
            canvas->rule(canvas, fmax(x_axis_position(x_axis, interval.low), x_axis->left),
                         fmin(x_axis_position(x_axis, interval.high), x_axis->right), line, ink);
        for (size_t i = 0; i < COUNT_OF(values); i++)
            if (values[i] >= x_axis->range.low && values[i] < x_axis->range.high)
                canvas->mark(canvas, x_axis_position(x_axis, values[i]), line, marks[i], ink);
    }
}
