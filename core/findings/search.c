// The greedy search for the region whose rows stand out most for how simple it is. Each step
// changes the values of one axis, so the regions are never enumerated.
#include "core/findings/internal.h"

#define SEARCH_PENALTY_SHARE 0.5 // placing a region's edges takes less proof than its existence

enum { MAX_GREEDY_STEPS = 12, LIST_ROUNDS = 3 };

// One step of the greedy search: the best new choice of values for any single dimension.
typedef struct {
    Space *space;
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

// Tries the value with the strongest change in this direction; the first if none changed that way.
static double try_best_value(GreedyStep *step, double sign) {
    size_t top = 0;
    double best = -INFINITY;
    for (size_t i = 0; i < step->dimension->count; i++) {
        if (step->slot_sums[i].sum * sign > 0 && gain(step, step->slot_sums[i]) > best) {
            best = gain(step, step->slot_sums[i]);
            top = i;
        }
    }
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

static bool take_step(GreedyStep *step, bool *region) {
    Space *space = step->space;
    WeightedSum inside = region_sum_by_slot(space, region);
    double penalty = region_penalty(space, region);
    step->best_score = just_above(gain(step, inside) - SEARCH_PENALTY_SHARE * penalty);
    step->best_dimension = NULL;
    for (size_t d = 0; d < space->dimension_count; d++) {
        step->dimension = &space->dimensions[d];
        step->slot_sums = space->sums.slot_sums + step->dimension->first;
        step->other_penalty =
            penalty - kept_penalty(space, step->dimension, region + step->dimension->first);
        try_dimension(step);
    }
    if (step->best_dimension)
        memcpy(region + step->best_dimension->first, step->best, step->best_dimension->count + 1);
    return step->best_dimension;
}

double region_search(Space *space, bool *region, double level) {
    GreedyStep step = {space, level, .trial = region_of_all_rows(space),
                       .best = region_of_all_rows(space)};
    for (int i = 0; i < MAX_GREEDY_STEPS && take_step(&step, region); i++)
        continue;
    return step.best_score;
}
