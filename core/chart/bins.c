#include "core/chart/bins.h"

#include "core/base/number.h"

enum { WIDEST_BIN = 6 };

// How far beyond the middle 80% a sample may lie, in widths of that part, and still be shown.
static const double FENCE = 1.0;

static Range range_union(Range a, Range b) {
    return (Range){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// The middle 80%, which even in a handful of samples leaves out the two extremes.
static Range core_of(const Distribution *samples) {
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
            Range core = core_of(&sides[side]);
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

// Between the medians while both fit; then CMP's, which is the one in question.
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

size_t bins_tally(const Bins *bins, int index, const Distribution *samples) {
    return distribution_rank(samples, bins_edge(bins, index + 1)) -
           distribution_rank(samples, bins_edge(bins, index));
}
