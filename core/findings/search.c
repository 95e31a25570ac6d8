// Splits a benchmark's rows into segments that each changed by one amount: a greedy search for the
// best region, applied recursively as in binary segmentation.
#include "core/findings/internal.h"

// One step of the greedy search: the best new choice of values for any single dimension.
typedef struct {
    const Space *space;
    double level;
    const Dimension *dimension; // the one being tried
    const WeightedSum *slot_sums;
    double other_penalty;
    bool *trial, *best;
    const Dimension *best_dimension;
    double best_score;
} GreedyStep;

// Twice the log-likelihood ratio of `level` against zero, for normal noise.
static double likelihood_gain(WeightedSum total, double level) {
    return level * (2 * total.sum - total.weight * level);
}

static double gain(const GreedyStep *step, WeightedSum total) {
    if (step->level != 0)
        return likelihood_gain(total, step->level);
    return total.weight > 0 ? square(total.sum) / total.weight : 0;
}

// A score must be beaten by this margin, so that ties go to the first and rounding cannot loop.
static double just_above(double score) {
    return score + 1e-9 * (1 + fabs(score));
}

// Scores the trial values, and keeps them if they are the best so far. Returns their rows' mean.
static double consider(GreedyStep *step) {
    WeightedSum total = {0};
    for (size_t i = 0; i <= step->dimension->count; i++)
        total = step->trial[i] ? sum_add(total, step->slot_sums[i]) : total;
    if (total.weight == 0)
        return 0;
    double score = gain(step, total) - SEARCH_PENALTY_SHARE * step->other_penalty;
    if (score > step->best_score)
        score -= SEARCH_PENALTY_SHARE * kept_penalty(step->space, step->dimension, step->trial);
    if (score > step->best_score) {
        memcpy(step->best, step->trial, step->dimension->count + 1);
        step->best_dimension = step->dimension;
        step->best_score = just_above(score);
    }
    return total.sum / total.weight;
}

static double try_range(GreedyStep *step, size_t start, size_t end) {
    memset(step->trial, false, step->dimension->count + 1);
    memset(step->trial + start, true, end - start);
    return consider(step);
}

// Tries the best range that starts at the lowest value, and the best that ends at the highest.
static void try_ends(GreedyStep *step) {
    size_t count = step->dimension->count, end = 1, start = count - 1;
    WeightedSum below = {0}, above = {0};
    double best_below = 0, best_above = 0;
    for (size_t i = 0; i < count; i++) {
        below = sum_add(below, step->slot_sums[i]);
        above = sum_add(above, step->slot_sums[count - 1 - i]);
        end = gain(step, below) > best_below ? i + 1 : end;
        start = gain(step, above) > best_above ? count - 1 - i : start;
        best_below = greater(best_below, gain(step, below));
        best_above = greater(best_above, gain(step, above));
    }
    try_range(step, 0, end);
    try_range(step, start, count);
}

// Tries the range that best fits `level` (Kadane's maximum subarray), and returns its mean.
static double try_run(GreedyStep *step, double level) {
    size_t best_start = 0, best_end = 0;
    double best = 0, run = 0;
    for (size_t i = 0, start = 0; i < step->dimension->count; i++) {
        start = run > 0 ? start : i;
        run = greater(run, 0) + likelihood_gain(step->slot_sums[i], level);
        if (run > best) {
            best = run;
            best_start = start;
            best_end = i + 1;
        }
    }
    return try_range(step, best_start, best_end);
}

// Tries all the values that are nearer to `level` than to zero, and returns their mean.
static double try_list(GreedyStep *step, double level) {
    for (size_t i = 0; i < step->dimension->count; i++)
        step->trial[i] = likelihood_gain(step->slot_sums[i], level) > 0;
    step->trial[step->dimension->count] = false;
    return consider(step);
}

// The value with the strongest change in this direction; the first if none changed that way.
static size_t best_value(const GreedyStep *step, double sign) {
    size_t top = 0;
    double best = -INFINITY;
    for (size_t i = 0; i < step->dimension->count; i++) {
        if (step->slot_sums[i].sum * sign > 0 && gain(step, step->slot_sums[i]) > best) {
            best = gain(step, step->slot_sums[i]);
            top = i;
        }
    }
    return top;
}

static double try_best_value(GreedyStep *step, double sign) {
    size_t top = best_value(step, sign);
    return try_range(step, top, top + 1);
}

// Alternates between choosing values and estimating their level. It starts from the strongest
// value, and again from a third of it, because the strongest of many overstates the others.
static void try_direction(GreedyStep *step, double sign) {
    double peak = try_best_value(step, sign);
    for (int divisor = 1; peak * sign > 0 && step->dimension->count > 2 && divisor <= 3;
         divisor += 2) {
        double run = peak / divisor, list = run;
        for (int round = 0; round < LIST_ROUNDS; round++) {
            run = step->dimension->is_numeric ? try_run(step, run) : run;
            list = try_list(step, list);
        }
    }
}

// Simpler choices are tried first, so that they win ties.
static void try_dimension(GreedyStep *step) {
    memset(step->trial, true, step->dimension->count + 1);
    consider(step);
    // An upper bound on any choice: every value at a level of its own, with no penalty.
    double bound = -SEARCH_PENALTY_SHARE * step->other_penalty;
    for (size_t i = 0; i < step->dimension->count; i++)
        bound += greater(gain(step, step->slot_sums[i]), 0);
    if (bound <= step->best_score)
        return;
    if (step->dimension->is_numeric)
        try_ends(step);
    if (step->level == 0) {
        try_direction(step, 1);
        try_direction(step, -1);
        return;
    }
    try_best_value(step, step->level);
    if (step->dimension->is_numeric)
        try_run(step, step->level);
    try_list(step, step->level);
}

static double score_of(const GreedyStep *step, const RowSums *sums, double penalty) {
    WeightedSum total = {0};
    for (size_t i = 0; i < sums->count; i++)
        total = sums->misses[i] ? total : sum_add(total, sums->terms[i]);
    return gain(step, total) - SEARCH_PENALTY_SHARE * penalty;
}

static bool take_step(GreedyStep *step, bool *region, RowSums *sums) {
    const Space *space = step->space;
    region_sum_by_slot(space, region, sums);
    double penalty = region_penalty(space, region), score = score_of(step, sums, penalty);
    step->best_score = just_above(score);
    step->best_dimension = NULL;
    for (size_t d = 0; d < space->dimension_count; d++) {
        step->dimension = &space->dimensions[d];
        step->slot_sums = sums->slot_sums + step->dimension->first;
        step->other_penalty =
            penalty - kept_penalty(space, step->dimension, region + step->dimension->first);
        try_dimension(step);
    }
    if (step->best_dimension)
        memcpy(region + step->best_dimension->first, step->best, step->best_dimension->count + 1);
    return step->best_dimension;
}

// Improves the region in place, one axis at a time, and returns its score: the chi-square by which
// its rows are nearer to `level` than to zero, less a share of its penalty. With a level of 0, each
// candidate region is scored at its own mean.
static double region_search(const Space *space, bool *region, RowSums *sums, double level) {
    GreedyStep step = {space, level, .trial = region_of_all_rows(space),
                       .best = region_of_all_rows(space)};
    for (int i = 0; i < MAX_GREEDY_STEPS && take_step(&step, region, sums); i++)
        continue;
    return step.best_score;
}

// One iteration of Huber's M-estimator of location.
static Level refine(RowSet set, double change) {
    double weights = 0, pull = 0, expected = 0, seen = 0, squared_weights = 0;
    for (size_t i = 0; i < set.count; i++) {
        double variance = set.variances[set.rows[i]];
        double width = variance + square(UNEVENNESS * change), weight = 1 / width;
        double reach = HUBER_ERRORS * sqrt(width);
        double offset = clamp(set.changes[set.rows[i]] - change, -reach, reach);
        weights += weight;
        pull += weight * offset;
        squared_weights += square(weight);
        expected += square(weight) * variance;
        seen += square(weight * offset);
    }
    double count = (double)set.count;
    return (Level){change + pull / weights, sqrt(expected) / weights,
                   sqrt(seen * count / greater(count - 1, 1)) / weights,
                   sqrt(expected / squared_weights)};
}

Level level_of(RowSet set, double *spare) {
    for (size_t i = 0; i < set.count; i++)
        spare[i] = set.changes[set.rows[i]];
    Level level = {.change = median_of(spare, set.count)};
    for (int round = 0; round < HUBER_ROUNDS; round++)
        level = refine(set, level.change);
    return level;
}

double evidence_for(RowSet set, double change, NullHypothesis null) {
    double total = 0, best = -INFINITY, second = -INFINITY;
    for (size_t i = 0; i < set.count; i++) {
        double seen = set.changes[set.rows[i]];
        double width = NOISE_DEGREES_OF_FREEDOM * (set.variances[set.rows[i]] + null.variance);
        double slack = UNEVENNESS * fabs(change - null.level);
        double miss = greater(fabs(seen - change) - (square(slack) > width ? slack : 0), 0);
        double odds = (width + square(seen - null.level)) / (width + square(miss));
        double each =
            clamp((NOISE_DEGREES_OF_FREEDOM + 1) * log(odds), -null.most_each, null.most_each);
        total += each;
        second = greater(second, lesser(each, best));
        best = greater(best, each);
    }
    return set.count > 1 ? total - (best - second) : total;
}

void segmentation_init(Segmentation *segmentation, const Space *space) {
    size_t count = space->row_count;
    double *room = arena_alloc(space->arena, 3 * count * sizeof *room);
    *segmentation =
        (Segmentation){space, room, room + count, room + 2 * count, .sums = row_sums_new(space)};
}

static double own_variance(const Segmentation *segmentation, const Segment *segment) {
    return segment == segmentation->segments ? 0 : square(UNEVENNESS * segment->change);
}

// Fills the sums for a search among a segment's rows for those that lie `step` from it, or any way
// off if `step` is 0. Residuals are winsorised, so that no single outlier can decide.
static void weigh_rows(Segmentation *segmentation, const Segment *segment, double step) {
    RowSums *sums = &segmentation->sums;
    double added = greater(own_variance(segmentation, segment), square(UNEVENNESS * step));
    sums->count = segment->own.count;
    for (size_t i = 0; i < sums->count; i++) {
        uint32_t row = sums->rows[i] = segment->own.rows[i];
        double variance = segmentation->variances[row] + added;
        double reach = fabs(step) / 2 + (step == 0 ? OUTLIER_ERRORS : 1) * sqrt(variance);
        double offset = segmentation->changes[row] - segment->change;
        sums->terms[i] = (WeightedSum){
            1 / variance, clamp(offset, step / 2 - reach, step / 2 + reach) / variance};
    }
}

// Moves the segment's rows that are in the region before its others, and returns them.
static RowSet bring_forward(Segmentation *segmentation, const Segment *segment,
                            const bool *region) {
    RowSums *sums = &segmentation->sums;
    RowSet inside = segment->own;
    region_count_misses(segmentation->space, region, sums);
    inside.count = 0;
    for (size_t i = 0, back = sums->count; i < sums->count; i++)
        inside.rows[sums->misses[i] ? --back : inside.count++] = sums->rows[i];
    return inside;
}

static bool is_outlier(const Segmentation *segmentation, const Segment *segment, uint32_t row,
                       double times) {
    return square(segmentation->changes[row] - segment->change) >
           square(times * OUTLIER_ERRORS) *
               (segmentation->variances[row] + own_variance(segmentation, segment));
}

// The first region found may span two changed regions and the unchanged rows between them. Then the
// median of its outliers is a better starting level than its mean.
static double first_level(Segmentation *segmentation, const Segment *segment, RowSet inside) {
    double level = level_of(inside, segmentation->spare).change;
    size_t outliers = 0;
    for (size_t i = 0; i < inside.count; i++)
        if (is_outlier(segmentation, segment, inside.rows[i], 1))
            segmentation->spare[outliers++] = segmentation->changes[inside.rows[i]];
    if (outliers < 2 || 6 * outliers < inside.count)
        return level;
    double theirs = median_of(segmentation->spare, outliers);
    return fabs(theirs - segment->change) > 2.5 * fabs(level - segment->change) ? theirs : level;
}

// Searches once to find where something moved, and again, with the level known, to place the edges.
static bool propose(Segmentation *segmentation, const Segment *segment, Segment *cut) {
    for (int round = 0; round <= FITTING_ROUNDS; round++) {
        double step = round ? cut->change - segment->change : 0;
        weigh_rows(segmentation, segment, step);
        double score = region_search(segmentation->space, cut->region, &segmentation->sums, step);
        if (round == 0 && score < LEAST_EVIDENCE)
            return false;
        cut->own = bring_forward(segmentation, segment, cut->region);
        if (!cut->own.count)
            return false;
        cut->change = round ? level_of(cut->own, segmentation->spare).change
                            : first_level(segmentation, segment, cut->own);
    }
    return true;
}

static RowSet rows_after(RowSet all, RowSet first) {
    all.rows += first.count;
    all.count -= first.count;
    return all;
}

static bool is_distinct(double a, double b) {
    return fabs(a - b) >= greater(LEAST_DIFFERENCE, DISTINCT * greater(fabs(a), fabs(b)));
}

// Searches from the region `start`, and splits the result off as a new segment if it is
// significant.
static bool cut_from(Segmentation *segmentation, Segment *segment, bool *start) {
    Segment cut = {.region = start};
    if (!start || !propose(segmentation, segment, &cut))
        return false;
    Segment rest = {segment->region, rows_after(segment->own, cut.own), segment->change};
    if (segment != segmentation->segments) {
        if (!rest.own.count)
            return false;
        rest.change = level_of(rest.own, segmentation->spare).change;
        if (!is_distinct(cut.change, rest.change))
            return false;
    }
    NullHypothesis null = {rest.change, own_variance(segmentation, segment), INFINITY};
    if (evidence_for(cut.own, cut.change, null) <
        LEAST_EVIDENCE + region_penalty(segmentation->space, cut.region))
        return false;
    for (size_t slot = 0; slot < segmentation->space->slot_count; slot++)
        cut.region[slot] &= segment->region[slot];
    *segment = rest;
    segmentation->segments[segmentation->count++] = cut;
    return true;
}

// NULL unless there are at least two outliers.
static bool *region_of_furthest_outlier(const Segmentation *segmentation, const Segment *segment) {
    size_t outliers = 0, furthest = 0;
    double most = 0;
    for (size_t i = 0; i < segment->own.count; i++) {
        uint32_t row = segment->own.rows[i];
        if (!is_outlier(segmentation, segment, row, 1.5))
            continue;
        double score =
            square(segmentation->changes[row] - segment->change) / segmentation->variances[row];
        furthest = score > most ? row : furthest;
        most = greater(most, score);
        outliers++;
    }
    return outliers < 2 ? NULL : region_of_row(segmentation->space, furthest);
}

// A small region, or two that cancel, may show along no single axis, so the search also starts from
// the furthest outlier.
static bool cut_any(Segmentation *segmentation, Segment *segment) {
    return segment->own.count &&
           (cut_from(segmentation, segment, region_of_all_rows(segmentation->space)) ||
            cut_from(segmentation, segment, region_of_furthest_outlier(segmentation, segment)));
}

void segmentation_fit(Segmentation *segmentation, double background) {
    const Space *space = segmentation->space;
    RowSet all = {segmentation->changes, segmentation->variances,
                  arena_alloc(space->arena, space->row_count * sizeof(uint32_t)), space->row_count};
    for (uint32_t row = 0; row < all.count; row++)
        all.rows[row] = row;
    segmentation->segments[0] = (Segment){region_of_all_rows(space), all, background};
    segmentation->count = 1;
    for (size_t i = 0; i < segmentation->count; i++)
        while (segmentation->count < MAX_SEGMENTS &&
               cut_any(segmentation, &segmentation->segments[i]))
            continue;
}
