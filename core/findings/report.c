// Decides which segments of a benchmark are findings, and adds the obvious changes that the search
// left out.
#include "core/findings/internal.h"

// The regions of obvious changes in one direction. The search estimates noise from the rows, so
// many changes can mask each other; here each row is judged by its own noise instead. In the sums,
// `weight` counts all rows and `sum` counts the wanted ones.
typedef struct {
    GroupFit *fit;
    bool *is_left; // by row: obvious, and in no finding yet
    double sign;
    Segment *segments;
    size_t count;
    bool has_hidden; // whether a region was dropped for being under the least change
} Regions;

static double change_of(const GroupFit *fit, size_t row) {
    return fit->observations[row].change;
}

static bool is_confirmed(const GroupFit *fit, size_t row) {
    const Observation *observation = &fit->observations[row];
    return observation->row->verdict.status ==
           status_of_change(observation->row, observation->change);
}

// Whether the row is far both from no change and from the suite's shift, on the same side of each.
static bool is_far(const GroupFit *fit, size_t row, double variance) {
    double change = change_of(fit, row), offset = fit->segmentation.changes[row];
    return change * offset > 0 && lesser(square(change), square(offset)) >
                                      square(OBVIOUS_ERRORS) * (variance + square(fit->drift));
}

// Only rows beyond their own noise are evidence of extra scatter.
static Extremes extremes_of(const GroupFit *fit) {
    Extremes extremes = {0};
    for (size_t row = 0; row < fit->space.row_count; row++) {
        double offset = fit->segmentation.changes[row];
        if (square(offset) > square(OBVIOUS_ERRORS / 2) * fit->observations[row].expected)
            extremes_add(&extremes, offset);
    }
    return extremes;
}

// For a row that is far off by its own noise. Unless the change is large, it must also be far off
// by the scatter that other benchmarks show.
static bool is_obvious(const GroupFit *fit, size_t row, const Extremes *extremes) {
    const Observation *observation = &fit->observations[row];
    const double *pooled = fit->suite->pooled;
    Scatter usual = {fit->scatter.least_drift, .factors = {pooled[0], pooled[1]}};
    double offset = fit->segmentation.changes[row];
    if (fabs(offset) >= LARGE_CHANGE)
        return true;
    return !extremes_explain(extremes, offset) &&
           is_far(fit, row, scatter_variance(&usual, observation));
}

// Flags the obvious rows that no finding has named. NULL if there are none, as is usual.
static bool *obvious_rows(const GroupFit *fit, const bool *named) {
    bool *obvious = NULL;
    Extremes extremes = {0};
    for (size_t row = 0; row < fit->space.row_count; row++) {
        if (named[row] || !is_far(fit, row, fit->observations[row].expected))
            continue;
        if (!obvious) {
            obvious = arena_zeroed(fit->space.arena, fit->space.row_count, sizeof *obvious);
            extremes = extremes_of(fit);
        }
        obvious[row] = is_obvious(fit, row, &extremes);
    }
    return obvious;
}

static bool is_clean(WeightedSum total) {
    return total.sum == total.weight;
}

static void widen(const Dimension *dimension, bool *kept, const WeightedSum *slot_sums,
                  bool may_skip) {
    for (size_t i = 0; i < dimension->count; i++)
        kept[i] |= is_clean(slot_sums[i]) && (may_skip || (i > 0 && kept[i - 1]));
    for (size_t i = dimension->count; i-- > 1;)
        kept[i - 1] |= is_clean(slot_sums[i - 1]) && kept[i];
}

// Adds the values that bring only wanted rows: adjacent ones, or any of a text axis if
// `takes_lists`. Returns the wanted rows that the region then holds.
static RowSet grow(Segmentation *segmentation, bool *region, bool takes_lists, uint32_t *room) {
    const Space *space = segmentation->space;
    RowSums *sums = &segmentation->sums;
    for (const Dimension *at = space->dimensions; at < space->dimensions + space->dimension_count;
         at++) {
        region_sum_by_slot(space, region, sums);
        widen(at, region + at->first, sums->slot_sums + at->first, takes_lists && !at->is_numeric);
    }
    region_count_misses(space, region, sums);
    size_t count = 0;
    for (uint32_t row = 0; row < sums->count; row++)
        if (!sums->misses[row] && sums->terms[row].sum > 0)
            room[count++] = row;
    return (RowSet){segmentation->changes, segmentation->variances, room, count};
}

// The wanted, confirmed row that moved most; the number of rows if there is none.
static size_t best_seed(const GroupFit *fit) {
    size_t count = fit->space.row_count, best = count;
    for (size_t row = 0; row < count; row++)
        if (fit->segmentation.sums.terms[row].sum > 0 && is_confirmed(fit, row) &&
            (best == count || fabs(change_of(fit, row)) > fabs(change_of(fit, best))))
            best = row;
    return best;
}

static void keep(Regions *regions, Segment segment) {
    GroupFit *fit = regions->fit;
    for (size_t i = 0; i < segment.own.count; i++)
        segment.change += segment.own.changes[segment.own.rows[i]] / (double)segment.own.count;
    if (fabs(expm1(segment.change + fit->suite->baseline)) < fit->suite->least_change) {
        regions->has_hidden = true;
        return;
    }
    segment.own.rows =
        arena_copy(fit->space.arena, segment.own.rows, segment.own.count, sizeof(uint32_t));
    for (size_t i = 0; i < segment.own.count; i++)
        regions->is_left[segment.own.rows[i]] = false;
    regions->segments[regions->count++] = segment;
}

// Grows a region from one row. In a large benchmark, a row with no neighbour is not reported.
static void gather_about(Regions *regions, size_t seed, uint32_t *room) {
    Segmentation *segmentation = &regions->fit->segmentation;
    Segment segment = {.region = region_of_row(segmentation->space, seed)};
    segment.own = grow(segmentation, segment.region, false, room);
    if (segment.own.count > 1 || segmentation->space->row_count <= SMALL_BENCHMARK) {
        segment.own = grow(segmentation, segment.region, true, room);
        keep(regions, segment);
    }
    for (size_t i = 0; i < segment.own.count; i++)
        segmentation->sums.terms[segment.own.rows[i]].sum = 0;
}

static void gather(Regions *regions, double least_change) {
    GroupFit *fit = regions->fit;
    RowSums *sums = &fit->segmentation.sums;
    sums->count = fit->space.row_count;
    for (uint32_t row = 0; row < sums->count; row++) {
        double change = change_of(fit, row);
        sums->rows[row] = row;
        sums->terms[row] = (WeightedSum){1, regions->is_left[row] && change * regions->sign > 0 &&
                                                fabs(expm1(change)) >= least_change};
    }
    uint32_t *room = arena_alloc(fit->space.arena, sums->count * sizeof *room);
    for (int i = 0; i < MAX_SEEDS && regions->count < MAX_OBVIOUS_EACH_WAY; i++) {
        size_t seed = best_seed(fit);
        if (seed == sums->count)
            return;
        gather_about(regions, seed, room);
    }
}

// `named` flags the rows that a finding in their direction already holds. Returns the number of
// segments. Each has a row that the rule confirms, and the mean of its rows as its change.
static size_t obvious_segments(GroupFit *fit, const bool *named,
                               Segment segments[MAX_OBVIOUS_SEGMENTS]) {
    bool *obvious = obvious_rows(fit, named);
    size_t count = 0;
    for (int sign = 1; obvious && sign >= -1; sign -= 2) {
        Regions regions = {fit, obvious, sign, .segments = segments + count};
        gather(&regions, 0);
        // A region whose mean is under the least change may contain one that is over it.
        if (regions.has_hidden)
            gather(&regions, fit->suite->least_change);
        count += regions.count;
    }
    return count;
}

// How far this process drifted, as estimated from the rows that are in no region.
typedef struct {
    double change, variance;
    double correlation; // between neighbouring rows
} Background;

// The part of the rows' variance that they have in common, which pooling does not reduce.
static double shared_variance(const GroupFit *fit, Background unchanged, Level level) {
    return square(LEAST_SHARED * level.row_error) +
           lesser(unchanged.correlation * square(level.row_error),
                  square(most_drift(&fit->scatter)));
}

// The background's mean, shrunk towards zero by the drift that is expected.
static Background background_of(const GroupFit *fit) {
    RowSet background = fit->segmentation.segments[0].own;
    Background unchanged = {0, square(fit->drift), fit_autocorrelation(fit)};
    if (!background.count)
        return unchanged;
    Level level = level_of(background, fit->segmentation.spare);
    double variance = square(level.error) + shared_variance(fit, unchanged, level);
    double shrinkage = unchanged.variance / (unchanged.variance + variance);
    unchanged.change = shrinkage * level.change;
    unchanged.variance = greater(shrinkage * variance, square(fit->scatter.least_drift));
    return unchanged;
}

// A change must differ from zero, and from the suite's shift if there is one.
static bool is_significant(const GroupFit *fit, double change, double from_background,
                           double error) {
    double baseline = fit->suite->baseline, least = fit->suite->least_change;
    return fabs(expm1(change + baseline)) >= least && fabs(expm1(change)) >= least &&
           fabs(from_background) >= SIGNIFICANT_ERRORS * error && from_background * change > 0 &&
           (baseline == 0 || fabs(change + baseline) >= SIGNIFICANT_ERRORS * error);
}

// Counts the outliers that belong to no sizeable segment. In the sums, which hold every row, it
// marks those that moved the opposite way from the judged segment.
static double mark_isolated_outliers(GroupFit *fit, const Segment *judged) {
    Segmentation *segmentation = &fit->segmentation;
    size_t few = fit->space.row_count > SMALL_BENCHMARK ? FEW_ROWS : 0;
    double outliers = 0;
    for (const Segment *segment = segmentation->segments;
         segment < segmentation->segments + segmentation->count; segment++) {
        bool is_loose =
            segment == segmentation->segments || (segment != judged && segment->own.count <= few);
        for (size_t i = 0; i < segment->own.count; i++) {
            uint32_t row = segment->own.rows[i];
            double offset = segmentation->changes[row] - segmentation->segments[0].change;
            bool is_isolated = is_loose && square(offset) > square(ISOLATED_OUTLIER_ERRORS) *
                                                                segmentation->variances[row];
            segmentation->sums.terms[row] =
                (WeightedSum){1, is_isolated && offset * judged->change < 0};
            outliers += is_isolated;
        }
    }
    return outliers;
}

// Outliers can be adjacent by chance, so each row's evidence is capped by the benchmark's outlier
// rate. Next to the region only opposite outliers count, doubled: the others may be its edge.
static double most_from_one_row(GroupFit *fit, const Segment *segment) {
    const Space *space = &fit->space;
    double outliers = mark_isolated_outliers(fit, segment);
    double rate = segment->own.count > 1 ? outliers / (double)space->row_count : 0;
    region_sum_by_slot(space, segment->region, &fit->segmentation.sums);
    for (size_t d = 0; d < space->dimension_count; d++) {
        WeightedSum beside = {0};
        for (size_t i = 0, slot = space->dimensions[d].first; i <= space->dimensions[d].count;
             i++, slot++)
            beside = segment->region[slot]
                         ? beside
                         : sum_add(beside, fit->segmentation.sums.slot_sums[slot]);
        if (beside.sum > 1)
            rate = greater(rate, lesser(2 * beside.sum / beside.weight, 1));
    }
    return rate > 0 ? 2 - 2 * log(rate) : INFINITY;
}

static Restriction restriction_of(Arena *arena, const Dimension *dimension, const bool *kept) {
    Restriction restriction = {.axis = dimension->axis};
    restriction.span = kept_span(dimension, kept, &restriction.value_count);
    restriction.values = arena_alloc(arena, restriction.value_count * sizeof(AxisValue *));
    for (size_t i = 0, count = 0; i < dimension->count; i++)
        if (kept[i])
            restriction.values[count++] = dimension->values[i];
    return restriction;
}

// The sums must hold the misses of the segment's region.
static void fill_region(const GroupFit *fit, const Segment *segment, Arena *arena,
                        Finding *finding) {
    const Space *space = &fit->space;
    Restriction *restrictions =
        arena_alloc(arena, (space->dimension_count + 1) * sizeof(Restriction));
    for (const Dimension *at = space->dimensions; at < space->dimensions + space->dimension_count;
         at++)
        if (!keeps_all(at, segment->region + at->first))
            restrictions[finding->restriction_count++] =
                restriction_of(arena, at, segment->region + at->first);
    finding->restrictions = restrictions;
    finding->rows = arena_alloc(arena, space->row_count * sizeof(Row *));
    for (size_t i = 0; i < space->row_count; i++) {
        if (fit->segmentation.sums.misses[i])
            continue;
        finding->rows[finding->row_count++] = fit->observations[i].row;
        finding->confirmed += fit->observations[i].row->verdict.status == finding->status;
    }
}

// A region of one row is reported only if the rule also calls that row FAST or SLOW. In a large
// benchmark it is never reported, nor are two or three rows whose values would have to be listed.
static bool is_region(const GroupFit *fit, const Segment *segment, const Finding *finding) {
    if (fit->space.row_count <= SMALL_BENCHMARK || segment->own.count > FEW_ROWS)
        return segment->own.count > 1 || finding->confirmed;
    for (size_t i = 0; i < finding->restriction_count; i++)
        if (finding->restrictions[i].span == SPAN_LISTED &&
            finding->restrictions[i].value_count > 1)
            return false;
    return segment->own.count > 1;
}

// `change` is measured from the suite's shift; `margins` lie below and above it.
static Finding finding_of(const GroupFit *fit, const Segment *segment, double change,
                          const double margins[2], Arena *arena) {
    change += fit->suite->baseline;
    double least = greater(fabs(change) - margins[change < 0], fabs(change) / 10);
    Finding finding = {
        .group = fit->observations[0].row->group,
        .ratio = exp(change),
        .low = exp(change - margins[0]),
        .high = exp(change + margins[1]),
        .status = status_of_change(fit->observations[0].row, change),
        .weight = least * sqrt((double)segment->own.count),
    };
    fill_region(fit, segment, arena, &finding);
    return finding;
}

// If the segment is a finding, adds it to the list and flags its rows in `named`.
static void report_segment(GroupFit *fit, Segment *segment, Background unchanged, bool *named,
                           Findings *findings) {
    Level level = level_of(segment->own, fit->segmentation.spare);
    double drift = unchanged.variance + shared_variance(fit, unchanged, level);
    if (!is_significant(fit, level.change, level.change - unchanged.change,
                        sqrt(square(level.error) + drift)))
        return;
    region_simplify(&fit->space, segment->region, segment->own, &fit->segmentation.sums);
    NullHypothesis null = {unchanged.change, 0, most_from_one_row(fit, segment)};
    if (evidence_for(segment->own, level.change, null) <
        LEAST_EVIDENCE + region_penalty(&fit->space, segment->region))
        return;
    double margin = Z_95 * sqrt(square(greater(level.error, level.seen_error)) + drift);
    Finding finding =
        finding_of(fit, segment, level.change, (double[]){margin, margin}, &findings->arena);
    if (!is_region(fit, segment, &finding))
        return;
    vec_push(&findings->list, finding);
    for (size_t row = 0; row < fit->space.row_count; row++)
        named[row] |= !fit->segmentation.sums.misses[row] &&
                      (fit->observations[row].change > 0) == (finding.ratio > 1);
}

// However unevenly the rows moved, the interval of their mean ends near the outermost of them.
static void report_obvious(GroupFit *fit, const Segment *segment, Findings *findings) {
    double count = (double)segment->own.count, expected = 0, seen = 0, outermost[2] = {0};
    for (size_t i = 0; i < segment->own.count; i++) {
        uint32_t row = segment->own.rows[i];
        double offset = segment->own.changes[row] - segment->change;
        expected += fit->observations[row].expected / square(count);
        seen += square(offset) / count / greater(count - 1, 1);
        outermost[offset > 0] = greater(outermost[offset > 0], fabs(offset));
    }
    double own = Z_95 * sqrt(expected + square(fit->drift));
    double margin = Z_95 * sqrt(greater(expected, seen) + square(fit->drift));
    double margins[] = {lesser(margin, outermost[0] + own), lesser(margin, outermost[1] + own)};
    region_simplify(&fit->space, segment->region, segment->own, &fit->segmentation.sums);
    vec_push(&findings->list, finding_of(fit, segment, segment->change, margins, &findings->arena));
}

void fit_report(GroupFit *fit, Findings *findings) {
    bool *named = arena_zeroed(fit->space.arena, fit->space.row_count, sizeof *named);
    Background unchanged = fit->segmentation.count > 1 ? background_of(fit) : (Background){0};
    for (size_t i = 1; i < fit->segmentation.count; i++)
        report_segment(fit, &fit->segmentation.segments[i], unchanged, named, findings);
    Segment obvious[MAX_OBVIOUS_SEGMENTS];
    for (size_t i = 0, count = obvious_segments(fit, named, obvious); i < count; i++)
        report_obvious(fit, &obvious[i], findings);
}
