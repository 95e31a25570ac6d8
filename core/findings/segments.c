// Splits a benchmark's rows into segments that each changed by one amount. As in binary
// segmentation, it cuts out the best region, and then searches inside it and among the rest.
#include "core/findings/internal.h"

// Errors are standard errors.
#define LEAST_EVIDENCE 9.0 // the chi-square that a region needs on top of its penalty
#define TAIL_FREEDOM 4.0   // noise has heavy tails: Student's t with these degrees of freedom
#define OUTLIER_ERRORS 4.0 // beyond this, a row counts for no more in the search
#define MANY_OUTLIERS 0.15 // with this share of outliers, a region may hide a smaller one
#define DISTINCT 0.4       // two levels are told apart if they differ by this share
#define DRIFT_STEP 1.5     // between the drifts that are tried, in shared errors

enum {
    ROWS_FOR_DISPERSION = 5, // the fewest unchanged rows that show how well the noise model fits
    FITTING_ROUNDS = 2,      // of placing a region's edges and estimating its level
};

bool levels_are_distinct(double a, double b) {
    return fabs(a - b) >= greater(LEAST_DIFFERENCE, DISTINCT * greater(fabs(a), fabs(b)));
}

// Twice the log-likelihood ratio of `level` against `null` for noise that follows Student's t, with
// `added` on every row's variance. The strongest row counts for no more than the next, so that one
// outlier cannot make a region.
static double evidence_for(RowSet set, double level, double null, double added) {
    double total = 0, best = -INFINITY, second = -INFINITY;
    double slack = UNEVENNESS * fabs(level - null); // a row this near to the level is at it
    for (size_t i = 0; i < set.count; i++) {
        const Observation *row = &set.all[set.rows[i]];
        double width = TAIL_FREEDOM * (variance_of(row) + added);
        double miss = greater(fabs(row->change - level) - (square(slack) > width ? slack : 0), 0);
        double odds = (width + square(row->change - null)) / (width + square(miss));
        double each = (TAIL_FREEDOM + 1) * log(odds);
        total += each;
        second = greater(second, lesser(each, best));
        best = greater(best, each);
    }
    return set.count > 1 ? total - (best - second) : total;
}

// The variance between the true changes of a segment's rows.
static double unevenness_of(const Segment *segment) {
    return square(UNEVENNESS * segment->change);
}

// Fills the sums for a search among a segment's rows for those that lie `step` from it, or any way
// off if `step` is 0. Residuals are winsorised, so that no single outlier can decide.
static void weigh_rows(RowSums *sums, const Segment *segment, double step) {
    double added = greater(unevenness_of(segment), square(UNEVENNESS * step));
    sums->count = segment->own.count;
    for (size_t i = 0; i < sums->count; i++) {
        sums->rows[i] = segment->own.rows[i];
        const Observation *row = &segment->own.all[sums->rows[i]];
        double variance = variance_of(row) + added;
        double reach = fabs(step) / 2 + (step == 0 ? OUTLIER_ERRORS : 1) * sqrt(variance);
        double residual = clamp(row->change - segment->change, step / 2 - reach, step / 2 + reach);
        sums->terms[i] = (WeightedSum){1 / variance, residual / variance};
    }
}

// Moves the segment's rows that are in the region before its others, and returns them.
static RowSet bring_forward(Space *space, const Segment *segment, const bool *region) {
    const RowSums *sums = &space->sums;
    RowSet inside = segment->own;
    region_count_misses(space, region);
    inside.count = 0;
    for (size_t i = 0, back = sums->count; i < sums->count; i++)
        inside.rows[sums->misses[i] ? --back : inside.count++] = sums->rows[i];
    return inside;
}

// The square of a row's distance from its segment's level, in standard errors.
static double squared_residual(const Segment *segment, uint32_t row) {
    const Observation *observation = &segment->own.all[row];
    return square(observation->change - segment->change) /
           (variance_of(observation) + unevenness_of(segment));
}

// The first region found may span two changed regions and the unchanged rows between them. If many
// of its rows are outliers, far beyond its mean, their median is the better level to start from.
static double first_level(const Segment *segment, RowSet inside, double *spare) {
    double level = center_of(inside, spare);
    size_t outliers = 0;
    for (size_t i = 0; i < inside.count; i++)
        if (squared_residual(segment, inside.rows[i]) > square(OUTLIER_ERRORS))
            spare[outliers++] = inside.all[inside.rows[i]].change;
    if (outliers < 2 || (double)outliers < MANY_OUTLIERS * (double)inside.count)
        return level;
    double median = median_of(spare, outliers);
    bool is_beyond = DISTINCT * fabs(median - segment->change) > fabs(level - segment->change);
    return is_beyond ? median : level;
}

// Searches once to find where something moved, and again, with the level known, to place the edges.
static bool propose(Segmentation *segmentation, const Segment *segment, Segment *cut) {
    for (int round = 0; round <= FITTING_ROUNDS; round++) {
        double step = round ? cut->change - segment->change : 0;
        weigh_rows(&segmentation->space->sums, segment, step);
        double score = region_search(segmentation->space, cut->region, step);
        if (round == 0 && score < LEAST_EVIDENCE)
            return false;
        cut->own = bring_forward(segmentation->space, segment, cut->region);
        if (!cut->own.count)
            return false;
        cut->change = round ? center_of(cut->own, segmentation->spare)
                            : first_level(segment, cut->own, segmentation->spare);
    }
    return true;
}

// Searches from the region `start`, and splits off the result as a new segment if its evidence
// outweighs its penalty: a scan statistic, with Bonferroni's correction for equally simple regions.
static bool cut_from(Segmentation *segmentation, Segment *segment, bool *start) {
    Segment cut = {.region = start}, rest = *segment;
    if (!start || !propose(segmentation, segment, &cut))
        return false;
    rest.own.rows += cut.own.count;
    rest.own.count -= cut.own.count;
    if (segment != segmentation->segments) { // the background's level stays at no change
        if (!rest.own.count)
            return false;
        rest.change = center_of(rest.own, segmentation->spare);
        if (!levels_are_distinct(cut.change, rest.change))
            return false;
    }
    if (evidence_for(cut.own, cut.change, rest.change, unevenness_of(segment)) <
        LEAST_EVIDENCE + region_penalty(segmentation->space, cut.region))
        return false;
    for (size_t slot = 0; slot < segmentation->space->slot_count; slot++)
        cut.region[slot] &= segment->region[slot];
    *segment = rest;
    segmentation->segments[segmentation->count++] = cut;
    return true;
}

// NULL unless there are at least two outliers.
static bool *region_of_furthest_outlier(const Space *space, const Segment *segment) {
    size_t outliers = 0, furthest = 0;
    double most = 0;
    for (size_t i = 0; i < segment->own.count; i++) {
        double score = squared_residual(segment, segment->own.rows[i]);
        outliers += score > square(OUTLIER_ERRORS);
        furthest = score > most ? segment->own.rows[i] : furthest;
        most = greater(most, score);
    }
    return outliers < 2 ? NULL : region_of_row(space, furthest);
}

// A small region, or two that cancel, may show along no single axis, so the search also starts from
// the furthest outlier.
static bool cut_any(Segmentation *segmentation, Segment *segment) {
    const Space *space = segmentation->space;
    return segment->own.count &&
           (cut_from(segmentation, segment, region_of_all_rows(space)) ||
            cut_from(segmentation, segment, region_of_furthest_outlier(space, segment)));
}

// Segments the rows from scratch, after subtracting the baseline and `drift` shared errors from
// each.
static void split(Segmentation *segmentation, double drift) {
    const Space *space = segmentation->space;
    Observation *adjusted =
        arena_copy(space->arena, segmentation->observations, space->row_count, sizeof *adjusted);
    RowSet all = {adjusted, arena_alloc(space->arena, space->row_count * sizeof(uint32_t)),
                  space->row_count};
    for (uint32_t row = 0; row < all.count; row++) {
        all.rows[row] = row;
        adjusted[row].change -= segmentation->baseline + drift * adjusted[row].shared;
    }
    segmentation->segments[0] = (Segment){region_of_all_rows(space), all, .change = 0};
    segmentation->count = 1;
    for (size_t i = 0; i < segmentation->count; i++)
        while (segmentation->count < MAX_SEGMENTS &&
               cut_any(segmentation, &segmentation->segments[i]))
            continue;
}

// Estimates from the background how far this process drifted, in shared standard errors: the best
// linear unbiased predictor of a random effect. It also sets the dispersion.
static double fit_drift(Segmentation *segmentation) {
    RowSet background = segmentation->segments[0].own;
    double precision = 1, sum = 0, squares = 0;
    for (size_t i = 0; i < background.count; i++) {
        const Observation *row = &segmentation->observations[background.rows[i]];
        double reach = OUTLIER_ERRORS * sqrt(variance_of(row));
        double change = clamp(row->change - segmentation->baseline, -reach, reach);
        precision += square(row->shared) / row->own;
        sum += row->shared * change / row->own;
        squares += square(change) / row->own;
    }
    double drift = sum / precision;
    double residual_squares = squares - drift * sum - square(drift);
    segmentation->dispersion = background.count < ROWS_FOR_DISPERSION
                                   ? NAN
                                   : residual_squares / ((double)background.count - 1);
    return drift;
}

// Minus twice the log-likelihood of a standardised value, under Student's t.
static double deviance(double squared) {
    return (TAIL_FREEDOM + 1) * log1p(squared / TAIL_FREEDOM);
}

// The penalised likelihood of a segmentation that assumed this drift; lower is better.
static double cost_of(const Segmentation *segmentation, double drift) {
    double cost = deviance(square(drift));
    for (size_t s = 0; s < segmentation->count; s++) {
        const Segment *segment = &segmentation->segments[s];
        cost += LEAST_EVIDENCE + region_penalty(segmentation->space, segment->region);
        for (size_t i = 0; i < segment->own.count; i++) {
            const Observation *row = &segment->own.all[segment->own.rows[i]];
            cost += deviance(square(row->change - segment->change) / variance_of(row));
        }
    }
    return cost;
}

// Drift can pass for a region or move one's edge, so the search is repeated without it. A misplaced
// edge in turn biases the estimate of drift, so a drift on either side of that is tried too.
Segmentation segmentation_fit(Space *space, const Observation *observations, double baseline) {
    Segmentation best = {space, observations, baseline,
                         .spare = arena_alloc(space->arena, space->row_count * sizeof(double))};
    split(&best, 0);
    if (best.count == 1)
        return best;
    double drift = fit_drift(&best);
    split(&best, drift);
    double least_cost = cost_of(&best, drift);
    for (int sign = -1; sign <= 1 && best.count > 1; sign += 2) {
        Segmentation other = best;
        split(&other, drift + sign * DRIFT_STEP);
        double cost = cost_of(&other, drift + sign * DRIFT_STEP);
        if (cost < least_cost)
            best = other;
        least_cost = lesser(least_cost, cost);
    }
    fit_drift(&best);
    return best;
}
