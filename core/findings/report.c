// Decides which of a benchmark's segments are findings, adds the SLOW and FAST rows that those do
// not describe, and joins the findings that are parts of one change.
#include "core/findings/internal.h"

#include "core/base/text.h"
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
    Segment segment; // its change is estimated from its own rows
    RowSet inside;   // all the rows that it lists
    double largest;  // the size of the largest change among the parts that it was joined from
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
    RowSet all = region_simplify(&report->space, segment->region, segment->own);
    RowSet inside = {.rows = all.rows};
    Level level = level_of(segment->own, segment->change, segment->change);
    for (size_t i = 0; i < all.count; i++) {
        uint32_t row = all.rows[i];
        if (opposes(&report->observations[row], level.change))
            return false;
        if (!segment->is_grown || report->space.sums.terms[row].sum > 0)
            inside.rows[inside.count++] = row;
    }
    if (!inside.count) // no region sets a row apart by an axis that it lacks
        return false;
    for (size_t i = 0; i < inside.count; i++)
        report->is_described[inside.rows[i]] |=
            accounts_for(level.change, &report->observations[inside.rows[i]]);
    double size = fabs(level.change);
    Part part = {*segment, inside, size,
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
    Space *space = &report->space;
    WeightedSum *terms = space_sum_all_rows(space);
    for (size_t row = 0; row < space->row_count; row++)
        terms[row] = is_wanted[row] ? (WeightedSum){WANTED_ROW, WANTED_ROW}
                                    : (WeightedSum){WANTED_ROW * (double)space->row_count, 0};
    Segment segment = {region_of_row(space, seed), .own.all = report->observations,
                       .is_grown = true};
    segment.own.rows = arena_alloc(space->arena, space->row_count * sizeof(uint32_t));
    region_search(space, segment.region, 1);
    region_count_misses(space, segment.region);
    for (uint32_t row = 0; row < space->row_count; row++) {
        if (is_wanted[row] && (!space->sums.misses[row] || row == seed)) {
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
        double change = finding->rows[i]->judgement.change.center;
        double cost = difference_of(finding->rows[i]);
        changes = range_with(changes, change, change);
        costs = range_with(costs, cost, cost);
    }
    finding->changes = changes;
    finding->fixed_cost = is_fixed_cost(finding->rows, finding->row_count) ? costs : (Range){0};
}

// ---- Joining the parts ----

static bool differ_only_in_numbers(const Space *space, const bool *a, const bool *b) {
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        if (!dimension->is_numeric &&
            memcmp(a + dimension->first, b + dimension->first, dimension->count + 1) != 0)
            return false;
    }
    return true;
}

// Whether each of the rows that neither part lists shows their change.
static bool others_agree(const Report *report, RowSet set, const Part *parts[2]) {
    bool *is_listed = arena_zeroed(report->space.arena, report->space.row_count, sizeof(bool));
    for (size_t k = 0; k < 2; k++)
        for (size_t i = 0; i < parts[k]->inside.count; i++)
            is_listed[parts[k]->inside.rows[i]] = true;
    Status status = status_of_change(parts[0]->segment.change);
    for (size_t i = 0; i < set.count; i++)
        if (!is_listed[set.rows[i]] && !row_shows_change(set.all[set.rows[i]].row, status))
            return false;
    return true;
}

// One change seldom has the same percentage at every size. So two parts are one if they differ only
// along numeric axes, or if together they are a fixed cost.
static bool join(Report *report, Part *into, const Part *other) {
    Space *space = &report->space;
    const Segment *a = &into->segment, *b = &other->segment;
    if (a->change * b->change < 0)
        return false;
    bool *region = region_of_all_rows(space);
    for (size_t slot = 0; slot < space->slot_count; slot++)
        region[slot] = a->region[slot] || b->region[slot];
    RowSet inside = region_rows(space, region);
    inside.all = report->observations;
    if (!others_agree(report, inside, (const Part *[]){into, other}) ||
        !(differ_only_in_numbers(space, a->region, b->region) ||
          is_fixed_cost(region_finding(space, region, inside, space->arena).rows, inside.count)))
        return false;
    Segment joined = {region, inside, .change = center_of(inside, report->segmentation.spare)};
    if (!(joined.change * a->change > 0))
        return false;
    region_simplify(space, region, inside);
    *into = (Part){joined, inside, greater(into->largest, other->largest),
                   greater(into->weight, other->weight),
                   into->is_beyond_tolerance || other->is_beyond_tolerance};
    return true;
}

static void join_parts(Report *report) {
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

static bool restriction_holds(const Restriction *restriction, const Row *row) {
    const AxisValue *value = row_value(row, restriction->axis);
    for (size_t i = 0; value && i < restriction->value_count; i++)
        if (text_equal(restriction->values[i]->text, value->text))
            return true;
    if (!value || restriction->span == SPAN_LISTED)
        return false;
    long double number = axis_number(value->text);
    return (restriction->span == SPAN_AT_MOST ||
            number >= axis_number(restriction->values[0]->text)) &&
           (restriction->span == SPAN_AT_LEAST ||
            number <= axis_number(restriction->values[restriction->value_count - 1]->text));
}

// A count that left zero or reached it has no ratio, so the search has not seen its row.
static bool holds_opposite_zero(const Finding *finding) {
    const Group *group = finding->group;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        bool holds = isinf(row->judgement.worsening) &&
                     row->judgement.status == status_opposite(finding->status);
        for (size_t i = 0; holds && i < finding->restriction_count; i++)
            holds = restriction_holds(&finding->restrictions[i], row);
        if (holds)
            return true;
    }
    return false;
}

// findings.min_change is applied only here, so that raising it can drop a finding but cannot change
// any other.
static void add_finding(const Report *report, const Part *part, Findings *findings) {
    const Segment *segment = &part->segment;
    Finding finding =
        region_finding(&report->space, segment->region, part->inside, &findings->arena);
    Level level = level_of(segment->own, segment->change, segment->change);
    double margin = half_width(level), shown = level.change * row_shown_sign(report->space.rows[0]);
    finding.ratio = exp(shown);
    finding.low = exp(shown - margin);
    finding.high = exp(shown + margin);
    finding.status = status_of_change(level.change);
    finding.is_beyond_tolerance = part->is_beyond_tolerance;
    finding.is_minor = fabs(expm1(copysign(part->largest, shown))) < report->suite->least_change;
    finding.weight = part->weight;
    for (size_t i = 0; i < finding.row_count; i++)
        finding.confirmed += row_shows_change(finding.rows[i], finding.status);
    finding_measure(&finding);
    if (!holds_opposite_zero(&finding))
        vec_push(&findings->list, finding);
}

void report_group(const Suite *suite, const Observation *observations, size_t count, Arena *scratch,
                  Findings *findings) {
    Report report = {suite, observations,
                     .is_described = arena_alloc(scratch, count * sizeof(bool))};
    const Row **rows = arena_alloc(scratch, count * sizeof(Row *));
    for (size_t i = 0; i < count; i++) {
        rows[i] = observations[i].row;
        report.is_described[i] =
            suite_shift_explains(suite, observations[i].change, rows[i]->log_change->margin);
    }
    space_init(&report.space, rows, count, scratch);
    report.segmentation = segmentation_fit(&report.space, observations, suite->baseline);
    for (size_t i = 1; i < report.segmentation.count; i++)
        report_segment(&report, report.segmentation.segments[i]);
    report_rows_left(&report, STATUS_SLOW);
    report_rows_left(&report, STATUS_FAST);
    join_parts(&report);
    for (size_t i = 0; i < report.parts.count; i++)
        add_finding(&report, &report.parts.items[i], findings);
    vec_release(&report.parts);
    arena_reset(scratch);
}
