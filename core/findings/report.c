// Decides which of a benchmark's segments are findings, adds the SLOW and FAST rows that those do
// not describe, and joins the findings that are parts of one change.
#include "core/findings/internal.h"

#include "core/judge/judgement.h"
#include "core/stats/noise.h"
#include "core/stats/student.h"

#define TOLERATED_FACTOR 2.0 // a change within the tolerance needs this many times the least size
#define INTERVAL_ALPHA 0.05  // a finding's interval is one of 95%, not corrected for the search
#define WANTED_ROW 1000.0    // a score for one row that outweighs a region's penalty

enum {
    SMALL_BENCHMARK = 12,   // up to this many rows, every row that moved alone is listed
    MAX_GROWN_EACH_WAY = 6, // regions that are grown from a single row
};

// A finding that may yet be joined with another.
typedef struct {
    bool *region;
    RowSet own;    // the rows that its change is estimated from
    RowSet inside; // all that it lists
    double change;
    double largest; // the size of the largest change among the parts that it was joined from
    double weight;
    bool is_beyond_tolerance;
} Part;

// The state of one benchmark's report. All of it but the list lives in the space's arena.
typedef struct {
    const Suite *suite;
    const Observation *observations;
    Space space;
    Segmentation segmentation;
    bool *is_described; // by row: a part, or the shift, accounts for its change
    double largest[2];  // the largest gain, and loss, of a part that is beyond the tolerance
    VEC(Part) parts;
} Report;

static RowSet row_set_new(const Report *report) {
    return (RowSet){report->observations,
                    arena_alloc(report->space.arena, report->space.row_count * sizeof(uint32_t)),
                    0};
}

// Whether the row's own interval shows a move the other way, however small.
static bool opposes(const Observation *observation, double change) {
    Status opposite = status_opposite(status_of_change(change));
    return observation->row->judgement.status == opposite ||
           row_shows_change(observation->row, opposite);
}

// Whether a region that changed by `level` accounts for a row's change. It does not if the row went
// the other way, or much further.
static bool accounts_for(double level, const Observation *observation) {
    double change = observation->change;
    return change * level > 0 &&
           (fabs(change) < fabs(level) || !levels_are_distinct(change, level) ||
            fabs(change - level) < observation->row->log_change->margin);
}

// Half the width of the 95% interval. Rows that moved unevenly widen it, but only up to half their
// change, since that they differ from each other is no reason to doubt its direction.
static double half_width(Level level) {
    double critical = student_critical(INTERVAL_ALPHA, level.freedom);
    return greater(critical * sqrt(level.own + level.shared),
                   lesser(critical * sqrt(level.seen + level.shared), fabs(level.change) / 2));
}

// Tolerances differ between rows, since short GPU times have wider ones. A pooled change is beyond
// them if it reaches those of half of the rows.
static bool is_beyond_tolerance(RowSet set, double change) {
    size_t reached = 0;
    for (size_t i = 0; i < set.count; i++) {
        const Judgement *judgement = &set.all[set.rows[i]].row->judgement;
        if (judgement->status == status_of_change(change))
            return true;
        reached += expm1(fabs(change)) >= judgement->tolerance;
    }
    return set.count > 1 && 2 * reached >= set.count;
}

// Adds a part for the segment, unless its region holds a row that moved the other way. No region
// can tell duplicates of a state apart, so a grown one lists only its own rows.
static bool add_part(Report *report, const Segment *segment) {
    RowSums *sums = &report->segmentation.sums;
    region_simplify(&report->space, segment->region, segment->own, sums);
    Level level = level_of(segment->own, segment->change, segment->change);
    RowSet inside = row_set_new(report);
    for (uint32_t row = 0; row < report->space.row_count; row++) {
        if (!sums->misses[row] && opposes(&report->observations[row], level.change))
            return false;
        if (!sums->misses[row] && !(segment->is_grown && sums->terms[row].sum == 0))
            inside.rows[inside.count++] = row;
    }
    for (size_t i = 0; i < inside.count; i++)
        report->is_described[inside.rows[i]] |=
            accounts_for(level.change, &report->observations[inside.rows[i]]);
    double size = fabs(level.change);
    Part part = {segment->region,
                 segment->own,
                 inside,
                 segment->change,
                 size,
                 greater(size - half_width(level), size / 10) * sqrt((double)segment->own.count),
                 is_beyond_tolerance(segment->own, level.change)};
    vec_push(&report->parts, part);
    if (part.is_beyond_tolerance)
        report->largest[level.change > 0] = greater(report->largest[level.change > 0], size);
    return true;
}

// ---- Regions that are grown from one row ----

// The wanted row that moved furthest; the number of rows if there is none.
static size_t furthest_wanted(const Report *report, const bool *is_wanted) {
    size_t count = report->space.row_count, best = count;
    for (size_t row = 0; row < count; row++)
        if (is_wanted[row] && (best == count || fabs(report->observations[row].change) >
                                                    fabs(report->observations[best].change)))
            best = row;
    return best;
}

// Grows a region from one row over the wanted rows, which then no longer are. To the greedy search
// each of those is worth more than any penalty, and every other row is prohibitive.
static Segment grow_from(Report *report, size_t seed, bool *is_wanted) {
    const Space *space = &report->space;
    RowSums *sums = &report->segmentation.sums;
    sums->count = space->row_count;
    for (uint32_t row = 0; row < sums->count; row++) {
        sums->rows[row] = row;
        sums->terms[row] = is_wanted[row] ? (WeightedSum){WANTED_ROW, WANTED_ROW}
                                          : (WeightedSum){WANTED_ROW * (double)sums->count, 0};
    }
    Segment segment = {region_of_row(space, seed), row_set_new(report), .is_grown = true};
    region_search(space, segment.region, sums, 1);
    region_count_misses(space, segment.region, sums);
    for (uint32_t row = 0; row < sums->count; row++) {
        if (is_wanted[row] && (!sums->misses[row] || row == seed)) {
            segment.own.rows[segment.own.count++] = row;
            is_wanted[row] = false;
        }
    }
    segment.change = center_of(segment.own, report->segmentation.spare);
    return segment;
}

// Covers the segment's rows that moved its way with smaller regions.
static void split_segment(Report *report, const Segment *segment) {
    bool *is_wanted = arena_zeroed(report->space.arena, report->space.row_count, sizeof(bool));
    for (size_t i = 0; i < segment->own.count; i++) {
        uint32_t row = segment->own.rows[i];
        is_wanted[row] = report->observations[row].change * segment->change > 0;
    }
    for (int i = 0; i < MAX_GROWN_EACH_WAY; i++) {
        size_t seed = furthest_wanted(report, is_wanted);
        if (seed == report->space.row_count)
            return;
        Segment grown = grow_from(report, seed, is_wanted);
        if (grown.own.count > 1)
            add_part(report, &grown);
    }
}

// ---- Segments ----

// The least change that is too large for the noise, by Student's t test with a Bonferroni
// correction for the number of benchmarks. If the unchanged rows scatter more than expected, the
// variance is scaled up to match, as in quasi-likelihood.
//
// A change that is within every row's tolerance matters little, so it must be surer. Single runs
// cannot show how far a benchmark drifts, so it is taken to be one of the unsteady few unless its
// unchanged rows, or a row that is significant alone, speak against that.
static double least_significant(const Report *report, RowSet set, Level level) {
    bool is_tolerated = true, is_steady = report->segmentation.dispersion < 1;
    for (size_t i = 0; i < set.count; i++) {
        const Observation *observation = &set.all[set.rows[i]];
        if (observation->change * level.change > 0) {
            is_tolerated &=
                expm1(fabs(observation->change)) < observation->row->judgement.tolerance;
            is_steady |= status_is_change(observation->row->judgement.status);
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
        !suite_shift_explains(report->suite, level.change, least) && !add_part(report, &segment))
        split_segment(report, &segment);
}

// ---- Rows that no segment describes ----

// In a large benchmark, a row that moved alone is listed only if it moved much further than any
// finding there. So the worst change always has a finding, and lone rows do not crowd the list.
static bool is_worth_listing(const Report *report, const Segment *segment) {
    double largest = report->largest[segment->change > 0], size = fabs(segment->change);
    return segment->own.count > 1 || report->space.row_count <= SMALL_BENCHMARK || largest == 0 ||
           (size > largest && levels_are_distinct(size, largest));
}

// The largest changes come first, so the limit on their number never hides the worst.
static void report_rows_left(Report *report, Status status) {
    size_t count = report->space.row_count;
    bool *is_wanted = arena_alloc(report->space.arena, count * sizeof *is_wanted);
    for (int i = 0; i < MAX_GROWN_EACH_WAY; i++) {
        for (size_t row = 0; row < count; row++)
            is_wanted[row] = !report->is_described[row] &&
                             report->observations[row].row->judgement.status == status;
        size_t seed = furthest_wanted(report, is_wanted);
        if (seed == count)
            return;
        for (size_t row = 0; row < count; row++)
            is_wanted[row] &= !levels_are_distinct(report->observations[row].change,
                                                   report->observations[seed].change);
        Segment segment = grow_from(report, seed, is_wanted);
        if (is_worth_listing(report, &segment))
            add_part(report, &segment);
        for (size_t k = 0; k < segment.own.count; k++)
            report->is_described[segment.own.rows[k]] = true;
    }
}

// ---- How far the rows moved: a range of percentages, or a fixed cost ----

static Range range_with(Range range, double value) {
    return (Range){lesser(range.low, value), greater(range.high, value)};
}

static double difference_of(const Row *row) {
    return row->judgement.centers[CMP] - row->judgement.centers[REF];
}

// Against the logarithm of a row's time, that of a fixed cost is level, and that of a proportional
// one has a slope of 1. So the differences must spread less than half as much as the times do. Few
// rows, or times within a factor of two of their mean, cannot tell the two apart.
static bool is_fixed_cost(const Row *const *rows, size_t count) {
    enum { FEWEST_ROWS = 4 };
    if (count < FEWEST_ROWS || row_metric(rows[0])->unit != UNIT_SECONDS)
        return false;
    double sums[2] = {0}, squares[2] = {0}, variances[2];
    for (size_t i = 0; i < count; i++) {
        double difference = difference_of(rows[i]);
        if (!(difference * difference_of(rows[0]) > 0))
            return false;
        double logs[2] = {log(rows[i]->judgement.centers[REF]), log(fabs(difference))};
        for (size_t k = 0; k < 2; k++) {
            sums[k] += logs[k];
            squares[k] += square(logs[k]);
        }
    }
    for (size_t k = 0; k < 2; k++)
        variances[k] = squares[k] / (double)count - square(sums[k] / (double)count);
    return variances[0] > square(M_LN2) && variances[1] < variances[0] / 4;
}

void finding_measure(Finding *finding) {
    Range changes = {INFINITY, -INFINITY}, costs = changes;
    for (size_t i = 0; i < finding->row_count; i++) {
        changes = range_with(changes, finding->rows[i]->judgement.change.center);
        costs = range_with(costs, difference_of(finding->rows[i]));
    }
    finding->changes = changes;
    finding->fixed_cost = is_fixed_cost(finding->rows, finding->row_count) ? costs : (Range){0};
}

// ---- Joining the parts ----

static const Row **rows_of(RowSet set, Arena *arena) {
    const Row **rows = arena_alloc(arena, set.count * sizeof(Row *));
    for (size_t i = 0; i < set.count; i++)
        rows[i] = set.all[set.rows[i]].row;
    return rows;
}

static bool differ_only_in_numbers(const Space *space, const bool *a, const bool *b) {
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        if (!dimension->is_numeric &&
            memcmp(a + dimension->first, b + dimension->first, dimension->count + 1) != 0)
            return false;
    }
    return true;
}

// Fills `inside` with the rows of the region. Fails if one that neither part lists does not show
// their change.
static bool gather_joined_rows(Report *report, const bool *region, const Part *parts[2],
                               RowSet *inside) {
    RowSums *sums = &report->segmentation.sums;
    region_count_misses(&report->space, region, sums);
    size_t next[2] = {0};
    for (uint32_t row = 0; row < report->space.row_count; row++) {
        bool is_listed = false;
        for (size_t k = 0; k < 2; k++) {
            bool has_row =
                next[k] < parts[k]->inside.count && parts[k]->inside.rows[next[k]] == row;
            next[k] += has_row;
            is_listed |= has_row;
        }
        if (sums->misses[row])
            continue;
        if (!is_listed &&
            !row_shows_change(report->observations[row].row, status_of_change(parts[0]->change)))
            return false;
        inside->rows[inside->count++] = row;
    }
    return true;
}

// One change seldom has the same percentage at every size. So two parts are one if they differ only
// along numeric axes, or if together they are a fixed cost.
static bool join(Report *report, Part *into, const Part *other) {
    const Space *space = &report->space;
    if (into->change * other->change < 0)
        return false;
    bool *region = region_of_all_rows(space);
    for (size_t slot = 0; slot < space->slot_count; slot++)
        region[slot] = into->region[slot] || other->region[slot];
    RowSet inside = row_set_new(report);
    if (!gather_joined_rows(report, region, (const Part *[]){into, other}, &inside) ||
        !(differ_only_in_numbers(space, into->region, other->region) ||
          is_fixed_cost(rows_of(inside, space->arena), inside.count)))
        return false;
    double change = center_of(inside, report->segmentation.spare);
    if (!(change * into->change > 0))
        return false;
    region_simplify(space, region, inside, &report->segmentation.sums);
    *into = (Part){region,
                   inside,
                   inside,
                   change,
                   greater(into->largest, other->largest),
                   greater(into->weight, other->weight),
                   into->is_beyond_tolerance || other->is_beyond_tolerance};
    return true;
}

static void join_parts(Report *report) {
    RowSums *sums = &report->segmentation.sums;
    sums->count = report->space.row_count;
    for (uint32_t row = 0; row < sums->count; row++)
        sums->rows[row] = row;
    Part *parts = report->parts.items;
    for (bool has_joined = true; has_joined;) {
        has_joined = false;
        for (size_t i = 0; i < report->parts.count && !has_joined; i++) {
            for (size_t k = i + 1; k < report->parts.count && !has_joined; k++) {
                has_joined = join(report, &parts[i], &parts[k]);
                if (has_joined)
                    memmove(&parts[k], &parts[k + 1], (--report->parts.count - k) * sizeof *parts);
            }
        }
    }
}

// A count that left zero or reached it has no ratio, so the search has not seen its row.
static bool holds_opposite_zero(const Finding *finding) {
    const Group *group = finding->group;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++)
        if (isinf(row->judgement.worsening) &&
            row->judgement.status == status_opposite(finding->status) &&
            finding_holds(finding, row))
            return true;
    return false;
}

// findings.min_change is applied only here, so that raising it can drop a finding but cannot change
// any other.
static void add_finding(const Report *report, const Part *part, Findings *findings) {
    const Row *row = report->observations[0].row;
    Level level = level_of(part->own, part->change, part->change);
    double margin = half_width(level), shown = level.change * row_shown_sign(row);
    Finding finding = {
        .group = row->group,
        .rows = rows_of(part->inside, &findings->arena),
        .row_count = part->inside.count,
        .ratio = exp(shown),
        .low = exp(shown - margin),
        .high = exp(shown + margin),
        .status = status_of_change(level.change),
        .is_beyond_tolerance = part->is_beyond_tolerance,
        .is_minor = fabs(expm1(copysign(part->largest, shown))) < report->suite->least_change,
        .weight = part->weight,
    };
    for (size_t i = 0; i < finding.row_count; i++)
        finding.confirmed += row_shows_change(finding.rows[i], finding.status);
    finding_set_region(&finding, &report->space, part->region, &findings->arena);
    finding_measure(&finding);
    if (!holds_opposite_zero(&finding))
        vec_push(&findings->list, finding);
}

void report_group(const Suite *suite, const Observation *observations, size_t count, Arena *scratch,
                  Findings *findings) {
    Report report = {suite, observations,
                     .is_described = arena_alloc(scratch, count * sizeof(bool))};
    for (size_t row = 0; row < count; row++)
        report.is_described[row] = suite_shift_explains(suite, observations[row].change,
                                                        observations[row].row->log_change->margin);
    space_init(&report.space, observations, count, scratch);
    segmentation_fit(&report.segmentation, &report.space, observations, suite->baseline);
    for (size_t i = 1; i < report.segmentation.count; i++)
        report_segment(&report, report.segmentation.segments[i]);
    report_rows_left(&report, STATUS_SLOW);
    report_rows_left(&report, STATUS_FAST);
    join_parts(&report);
    for (size_t i = 0; i < report.parts.count; i++)
        add_finding(&report, &report.parts.items[i], findings);
    vec_release(&report.parts);
}
