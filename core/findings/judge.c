#include "core/findings/judge.h"

#include "core/findings/plain.h"
#include "core/findings/tidy.h"

#include <math.h>

enum { FEW_ROWS = 3 };

// In standard errors.
static const double CLEAR = 3.3, STRAY = 5, INTERVAL = 1.96;
static const double LEAST_SHARED = 0.15; // of a row's error

// Where the process would have been with no change, as far as that can be told.
typedef struct {
    double change, variance;
    double correlation; // between neighbouring rows
} Footing;

// The part of the rows' variance that pooling does not reduce. There is always some, as when every
// launch of one process takes a little longer.
static double shared_variance(const Study *study, Footing footing, Level level) {
    return square(LEAST_SHARED * level.row_error) +
           lesser(footing.correlation * square(level.row_error),
                  square(most_drift(&study->scatter)));
}

// The background shows how far this process drifted.
static Footing footing_of(const Study *study) {
    RowSet background = study->partition.parts[0].own;
    Footing footing = {0, square(study->drift), study_correlation(study)};
    if (!background.count)
        return footing;
    Level level = level_of(background, study->partition.spare);
    double variance = square(level.error) + shared_variance(study, footing, level);
    double trust = footing.variance / (footing.variance + variance);
    footing.change = trust * level.change;
    footing.variance = greater(trust * variance, square(study->scatter.least_drift));
    return footing;
}

// It must differ from no change, and from the shift if there is one.
static bool stands_out(const Study *study, double change, double from_footing, double error) {
    double baseline = study->survey->baseline, least = study->survey->least_change;
    return fabs(expm1(change + baseline)) >= least && fabs(expm1(change)) >= least &&
           fabs(from_footing) >= CLEAR * error && from_footing * change > 0 &&
           (baseline == 0 || fabs(change + baseline) >= CLEAR * error);
}

// Counts the rows that are far off and part of nothing much. In the sums, which have every row,
// it marks those that went the other way from the judged part.
static double mark_strays(Study *study, const Part *judged) {
    Partition *partition = &study->partition;
    size_t few = study->space.row_count > SMALL_BENCHMARK ? FEW_ROWS : 0;
    double strays = 0;
    for (const Part *part = partition->parts; part < partition->parts + partition->count; part++) {
        bool is_loose = part == partition->parts || (part != judged && part->own.count <= few);
        for (size_t i = 0; i < part->own.count; i++) {
            uint32_t row = part->own.rows[i];
            double offset = partition->changes[row] - partition->parts[0].change;
            bool is_stray = is_loose && square(offset) > square(STRAY) * partition->variances[row];
            partition->sums.terms[row] = (Tally){1, is_stray && offset * judged->change < 0};
            strays += is_stray;
        }
    }
    return strays;
}

// Where rows stray on their own, a few will do so side by side, and each is worth that much less.
// Next to the region only those that went the other way count, twice: the rest may be its fringe.
static double most_from_one_row(Study *study, const Part *part) {
    const Space *space = &study->space;
    double strays = mark_strays(study, part);
    double rate = part->own.count > 1 ? strays / (double)space->row_count : 0;
    box_tally(space, part->box, &study->partition.sums);
    for (size_t d = 0; d < space->dimension_count; d++) {
        Tally beside = {0};
        for (size_t i = 0, slot = space->dimensions[d].first; i <= space->dimensions[d].count;
             i++, slot++)
            beside =
                part->box[slot] ? beside : tally_plus(beside, study->partition.sums.tallies[slot]);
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

// The sums have been sifted by the part's box.
static void fill_region(const Study *study, const Part *part, Arena *arena, Finding *finding) {
    const Space *space = &study->space;
    Restriction *restrictions =
        arena_alloc(arena, (space->dimension_count + 1) * sizeof(Restriction));
    for (const Dimension *at = space->dimensions; at < space->dimensions + space->dimension_count;
         at++)
        if (!keeps_all(at, part->box + at->first))
            restrictions[finding->restriction_count++] =
                restriction_of(arena, at, part->box + at->first);
    finding->restrictions = restrictions;
    finding->rows = arena_alloc(arena, space->row_count * sizeof(Row *));
    for (size_t i = 0; i < space->row_count; i++) {
        if (study->partition.sums.misses[i])
            continue;
        finding->rows[finding->row_count++] = study->observations[i].row;
        finding->confirmed += study->observations[i].row->verdict.status == finding->status;
    }
}

// One row pools nothing, so it needs the rule's word. In a large benchmark it is a row like any
// other, and so are two or three that have to be listed.
static bool is_region(const Study *study, const Part *part, const Finding *finding) {
    if (study->space.row_count <= SMALL_BENCHMARK || part->own.count > FEW_ROWS)
        return part->own.count > 1 || finding->confirmed;
    for (size_t i = 0; i < finding->restriction_count; i++)
        if (finding->restrictions[i].span == SPAN_LISTED &&
            finding->restrictions[i].value_count > 1)
            return false;
    return part->own.count > 1;
}

// The change is from the shift, and the margins lie below and above it.
static Finding finding_of(const Study *study, const Part *part, double change,
                          const double margins[2], Arena *arena) {
    change += study->survey->baseline;
    double least = greater(fabs(change) - margins[change < 0], fabs(change) / 10);
    Finding finding = {
        .group = study->observations[0].row->group,
        .ratio = exp(change),
        .low = exp(change - margins[0]),
        .high = exp(change + margins[1]),
        .status = status_of_change(study->observations[0].row, change),
        .weight = least * sqrt((double)part->own.count),
    };
    fill_region(study, part, arena, &finding);
    return finding;
}

// If the part is a finding, it marks the rows that this speaks for.
static void judge(Study *study, Part *part, Footing footing, bool *named, Findings *findings) {
    Level level = level_of(part->own, study->partition.spare);
    double drift = footing.variance + shared_variance(study, footing, level);
    if (!stands_out(study, level.change, level.change - footing.change,
                    sqrt(square(level.error) + drift)))
        return;
    box_tidy(&study->space, part->box, part->own, &study->partition.sums);
    Rival rival = {footing.change, 0, most_from_one_row(study, part)};
    if (evidence_for(part->own, level.change, rival) <
        LEAST_EVIDENCE + box_cost(&study->space, part->box))
        return;
    double margin = INTERVAL * sqrt(square(greater(level.error, level.seen_error)) + drift);
    Finding finding =
        finding_of(study, part, level.change, (double[]){margin, margin}, &findings->arena);
    if (!is_region(study, part, &finding))
        return;
    vec_push(&findings->list, finding);
    for (size_t row = 0; row < study->space.row_count; row++)
        named[row] |= !study->partition.sums.misses[row] &&
                      (study->observations[row].change > 0) == (finding.ratio > 1);
}

// However unevenly the rows moved, their mean is no further off than the outermost of them.
static void add_plain(Study *study, const Part *part, Findings *findings) {
    double count = (double)part->own.count, expected = 0, seen = 0, outermost[2] = {0};
    for (size_t i = 0; i < part->own.count; i++) {
        uint32_t row = part->own.rows[i];
        double offset = part->own.changes[row] - part->change;
        expected += study->observations[row].expected / square(count);
        seen += square(offset) / count / greater(count - 1, 1);
        outermost[offset > 0] = greater(outermost[offset > 0], fabs(offset));
    }
    double own = INTERVAL * sqrt(expected + square(study->drift));
    double margin = INTERVAL * sqrt(greater(expected, seen) + square(study->drift));
    double margins[] = {lesser(margin, outermost[0] + own), lesser(margin, outermost[1] + own)};
    box_tidy(&study->space, part->box, part->own, &study->partition.sums);
    vec_push(&findings->list, finding_of(study, part, part->change, margins, &findings->arena));
}

void judge_parts(Study *study, Findings *findings) {
    bool *named = arena_zeroed(study->space.arena, study->space.row_count, sizeof *named);
    Footing footing = study->partition.count > 1 ? footing_of(study) : (Footing){0};
    for (size_t i = 1; i < study->partition.count; i++)
        judge(study, &study->partition.parts[i], footing, named, findings);
    Part plain[MOST_PLAIN_PARTS];
    for (size_t i = 0, count = plain_parts(study, named, plain); i < count; i++)
        add_plain(study, &plain[i], findings);
}
