// Decides which of a benchmark's segments are findings, and then adds the rows that changed far
// beyond their noise but that no finding describes.
#include "core/findings/internal.h"

#include "core/stats/noise.h"
#include "core/stats/student.h"

#include <math.h>

// The state of one benchmark's report. All of it but the findings lives in the space's arena.
typedef struct {
    const Suite *suite;
    const Observation *observations;
    Space space;
    Segmentation segmentation;
    bool *is_described; // by row: a finding, or the shift, accounts for its change
    double largest[2];  // the largest fall, and rise, of a confirmed finding
    Findings *findings;
} Report;

// Whether a region that changed by `level` accounts for a row's change. It does not if the row went
// the other way, or much further.
static bool accounts_for(double level, const Observation *observation) {
    double change = observation->change;
    return change * level > 0 &&
           (fabs(change) < fabs(level) || !levels_are_distinct(change, level) ||
            fabs(change - level) < observation->row->noise->margin);
}

// Adds the rows of the region whose misses the sums hold, and marks those that it accounts for. No
// region can tell duplicates of a state apart, so a grown one may hold rows that are not its own.
static void add_rows(Finding *finding, Report *report, const Segment *segment, double level) {
    const RowSums *sums = &report->segmentation.sums;
    size_t count = report->space.row_count;
    finding->rows = arena_alloc(&report->findings->arena, count * sizeof(Row *));
    for (size_t i = 0; i < count; i++) {
        if (sums->misses[i] || (segment->is_grown && sums->terms[i].sum == 0))
            continue;
        const Observation *observation = &report->observations[i];
        finding->rows[finding->row_count++] = observation->row;
        finding->confirmed += row_confirms(observation->row, finding->status);
        report->is_described[i] |= accounts_for(level, observation);
    }
}

// Half the width of the 95% interval. Rows that moved unevenly widen it, but only up to half their
// change, since that they differ from each other is no reason to doubt its direction.
static double half_width(Level level) {
    double critical = student_critical(INTERVAL_ALPHA, level.freedom);
    return greater(critical * sqrt(level.own + level.shared),
                   lesser(critical * sqrt(level.seen + level.shared), fabs(level.change) / 2));
}

// findings.min_change is applied only here, after the region is fixed and its rows are marked, so
// that raising it can drop a finding but cannot change any other.
static void add_finding(Report *report, const Segment *segment) {
    region_simplify(&report->space, segment->region, segment->own, &report->segmentation.sums);
    const Row *row = report->observations[0].row;
    Level level = level_of(segment->own, segment->change, segment->change);
    double margin = half_width(level), size = fabs(level.change);
    Finding finding = {
        .group = row->group,
        .ratio = exp(level.change),
        .low = exp(level.change - margin),
        .high = exp(level.change + margin),
        .status = status_of_change(row, level.change),
        .weight = greater(size - margin, size / 10) * sqrt((double)segment->own.count),
    };
    finding_set_region(&finding, &report->space, segment->region, &report->findings->arena);
    add_rows(&finding, report, segment, level.change);
    double *largest = &report->largest[level.change > 0];
    *largest = finding.confirmed ? greater(*largest, size) : *largest;
    if (fabs(finding.ratio - 1) >= report->suite->least_change)
        vec_push(&report->findings->list, finding);
}

// ---- Segments ----

// The least change that is too large for the noise, by Student's t test with a Bonferroni
// correction for the number of benchmarks. If the unchanged rows scatter more than expected, the
// variance is scaled up to match, as in quasi-likelihood.
//
// A change that is within every row's tolerance matters
// little, so it must be surer. Single runs cannot show how far a benchmark drifts, so it is taken
// to be one of the unsteady few unless its unchanged rows, or a row that is significant alone,
// speak against that.
static double least_significant(const Report *report, RowSet set, Level level) {
    bool is_tolerated = true, is_steady = report->segmentation.dispersion < 1;
    for (size_t i = 0; i < set.count; i++) {
        const Observation *observation = &set.all[set.rows[i]];
        if (observation->change * level.change > 0) {
            is_tolerated &= fabs(expm1(observation->change)) < observation->row->tolerance;
            is_steady |= status_is_change(observation->row->by_interval);
        }
    }
    size_t benchmarks = report->suite->groups.count;
    double alpha = runs_decide(set.all[set.rows[0]].row) ? REPEATED_ALPHA : SINGLE_ALPHA;
    double variance = (level.own + level.shared) * greater(report->segmentation.dispersion, 1);
    double least = student_critical(alpha / (double)benchmarks, level.freedom) * sqrt(variance);
    if (!is_steady)
        least =
            greater(least, noise_unsteady_critical(benchmarks) * sqrt(variance + level.unsteady));
    return is_tolerated ? TOLERATED_FACTOR * least : least;
}

// The search has tested the segment against its rows' own noise. This tests the rows as they were
// measured, before the search adjusted them, against the noise that they share.
static void report_segment(Report *report, Segment segment) {
    if (segment.own.count < 2)
        return;
    segment.own.all = report->observations;
    segment.change = center_of(segment.own, report->segmentation.spare);
    Level level = level_of(segment.own, segment.change, 0);
    double least = least_significant(report, segment.own, level);
    if (fabs(level.change) >= least && level.change * segment.change > 0 &&
        !suite_shift_explains(report->suite, level.change, least))
        add_finding(report, &segment);
}

// ---- Rows that no segment describes ----

static bool is_left(const Report *report, size_t row, double sign) {
    const Observation *observation = &report->observations[row];
    return observation->is_clear && observation->change * sign > 0 && !report->is_described[row];
}

// The row that is left and moved furthest in this direction; the number of rows if there is none.
static size_t furthest_left(const Report *report, double sign) {
    size_t count = report->space.row_count, best = count;
    double furthest = 0;
    for (size_t row = 0; row < count; row++) {
        if (is_left(report, row, sign) && fabs(report->observations[row].change) > furthest) {
            furthest = fabs(report->observations[row].change);
            best = row;
        }
    }
    return best;
}

// Grows a region from one row, over the other rows that are left and moved about as far. To the
// greedy search each of those is worth more than any penalty, and every other row is prohibitive.
static Segment grow_from(Report *report, size_t seed) {
    const Space *space = &report->space;
    RowSums *sums = &report->segmentation.sums;
    double change = report->observations[seed].change;
    sums->count = space->row_count;
    for (uint32_t row = 0; row < sums->count; row++) {
        bool is_wanted = is_left(report, row, change) &&
                         !levels_are_distinct(report->observations[row].change, change);
        sums->rows[row] = row;
        sums->terms[row] = is_wanted ? (WeightedSum){WANTED_ROW, WANTED_ROW}
                                     : (WeightedSum){WANTED_ROW * (double)sums->count, 0};
    }
    Segment segment = {region_of_row(space, seed),
                       .own = {report->observations,
                               .rows = arena_alloc(space->arena, sums->count * sizeof(uint32_t))},
                       .is_grown = true};
    region_search(space, segment.region, sums, 1);
    region_count_misses(space, segment.region, sums);
    for (uint32_t row = 0; row < sums->count; row++)
        if (!sums->misses[row] && sums->terms[row].sum > 0)
            segment.own.rows[segment.own.count++] = row;
    segment.change = center_of(segment.own, report->segmentation.spare);
    return segment;
}

// In a large benchmark, a row that moved alone is listed only if it moved much further than any
// finding there. So the worst change always has a finding, and lone rows do not crowd the list.
static bool is_worth_listing(const Report *report, const Segment *segment) {
    double largest = report->largest[segment->change > 0], size = fabs(segment->change);
    return segment->own.count > 1 || report->space.row_count <= SMALL_BENCHMARK || largest == 0 ||
           (size > largest && levels_are_distinct(size, largest));
}

// The largest changes come first, so the limit on their number never hides the worst.
static void report_clear_rows(Report *report, double sign) {
    for (int i = 0; i < MAX_GROWN_EACH_WAY; i++) {
        size_t seed = furthest_left(report, sign);
        if (seed == report->space.row_count)
            return;
        Segment segment = grow_from(report, seed);
        if (is_worth_listing(report, &segment))
            add_finding(report, &segment);
        for (size_t k = 0; k < segment.own.count; k++)
            report->is_described[segment.own.rows[k]] = true;
    }
}

void report_group(const Suite *suite, const Observation *observations, size_t count, Arena *scratch,
                  Findings *findings) {
    Report report = {suite, observations, .findings = findings,
                     .is_described = arena_alloc(scratch, count * sizeof(bool))};
    for (size_t row = 0; row < count; row++)
        report.is_described[row] = suite_shift_explains(suite, observations[row].change,
                                                        observations[row].row->noise->margin);
    space_init(&report.space, observations, count, scratch);
    segmentation_fit(&report.segmentation, &report.space, observations, suite->baseline);
    for (size_t i = 1; i < report.segmentation.count; i++)
        report_segment(&report, report.segmentation.segments[i]);
    report_clear_rows(&report, 1);
    report_clear_rows(&report, -1);
}
