#include "core/findings/climb.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 12, LIST_ROUNDS = 3 };

// The whole cost decides whether a region is real. Where its edges lie is a closer call.
static const double COST_SHARE = 0.5;

// The best choice of values so far, among those of every dimension.
typedef struct {
    const Space *space;
    double level;
    const Dimension *dimension; // being tried, with its tallies and the cost of the others
    const Tally *tallies;
    double other_cost;
    bool *trial, *best;
    const Dimension *best_dimension;
    double best_score;
} Step;

// Above zero if the rows are nearer to the level than to zero.
static double leaning(Tally tally, double level) {
    return level * (2 * tally.sum - tally.weight * level);
}

static double gain(const Step *step, Tally tally) {
    if (step->level != 0)
        return leaning(tally, step->level);
    return tally.weight > 0 ? square(tally.sum) / tally.weight : 0;
}

// A little more, so that ties go to the first and rounding cannot keep a climb going.
static double just_above(double score) {
    return score + 1e-9 * (1 + fabs(score));
}

// Returns the mean of the trial's rows.
static double consider(Step *step) {
    Tally total = {0};
    for (size_t i = 0; i <= step->dimension->count; i++)
        total = step->trial[i] ? tally_plus(total, step->tallies[i]) : total;
    if (total.weight == 0)
        return 0;
    double score = gain(step, total) - COST_SHARE * step->other_cost;
    if (score > step->best_score)
        score -= COST_SHARE * kept_cost(step->space, step->dimension, step->trial);
    if (score > step->best_score) {
        memcpy(step->best, step->trial, step->dimension->count + 1);
        step->best_dimension = step->dimension;
        step->best_score = just_above(score);
    }
    return total.sum / total.weight;
}

static double try_range(Step *step, size_t start, size_t end) {
    memset(step->trial, false, step->dimension->count + 1);
    memset(step->trial + start, true, end - start);
    return consider(step);
}

// The best range that reaches the lowest value, and the best that reaches the highest.
static void try_ends(Step *step) {
    size_t count = step->dimension->count, end = 1, start = count - 1;
    Tally below = {0}, above = {0};
    double best_below = 0, best_above = 0;
    for (size_t i = 0; i < count; i++) {
        below = tally_plus(below, step->tallies[i]);
        above = tally_plus(above, step->tallies[count - 1 - i]);
        end = gain(step, below) > best_below ? i + 1 : end;
        start = gain(step, above) > best_above ? count - 1 - i : start;
        best_below = greater(best_below, gain(step, below));
        best_above = greater(best_above, gain(step, above));
    }
    try_range(step, 0, end);
    try_range(step, start, count);
}

// Each of these two tries the values that lean to a level, and returns their own level.
static double try_run(Step *step, double level) {
    size_t best_start = 0, best_end = 0;
    double best = 0, run = 0;
    for (size_t i = 0, start = 0; i < step->dimension->count; i++) {
        start = run > 0 ? start : i;
        run = greater(run, 0) + leaning(step->tallies[i], level);
        if (run > best) {
            best = run;
            best_start = start;
            best_end = i + 1;
        }
    }
    return try_range(step, best_start, best_end);
}

static double try_list(Step *step, double level) {
    for (size_t i = 0; i < step->dimension->count; i++)
        step->trial[i] = leaning(step->tallies[i], level) > 0;
    step->trial[step->dimension->count] = false;
    return consider(step);
}

// Any value, if none leans that way.
static size_t best_value(const Step *step, double sign) {
    size_t top = 0;
    double best = -INFINITY;
    for (size_t i = 0; i < step->dimension->count; i++) {
        if (step->tallies[i].sum * sign > 0 && gain(step, step->tallies[i]) > best) {
            best = gain(step, step->tallies[i]);
            top = i;
        }
    }
    return top;
}

static double try_best_value(Step *step, double sign) {
    size_t top = best_value(step, sign);
    return try_range(step, top, top + 1);
}

// From the value that stands out most in one direction, and from a third of its level, since the
// best of many values overstates the others.
static void try_direction(Step *step, double sign) {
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

// Simple choices come first, to win ties.
static void try_dimension(Step *step) {
    memset(step->trial, true, step->dimension->count + 1);
    consider(step);
    // No choice can beat every value at a level of its own, and at no cost.
    double bound = -COST_SHARE * step->other_cost;
    for (size_t i = 0; i < step->dimension->count; i++)
        bound += greater(gain(step, step->tallies[i]), 0);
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

static double score_of(const Step *step, const Sums *sums, double cost) {
    Tally total = {0};
    for (size_t i = 0; i < sums->count; i++)
        total = sums->misses[i] ? total : tally_plus(total, sums->terms[i]);
    return gain(step, total) - COST_SHARE * cost;
}

static bool take_step(Step *step, bool *box, Sums *sums) {
    const Space *space = step->space;
    box_tally(space, box, sums);
    double cost = box_cost(space, box), score = score_of(step, sums, cost);
    step->best_score = just_above(score);
    step->best_dimension = NULL;
    for (size_t d = 0; d < space->dimension_count; d++) {
        step->dimension = &space->dimensions[d];
        step->tallies = sums->tallies + step->dimension->first;
        step->other_cost = cost - kept_cost(space, step->dimension, box + step->dimension->first);
        try_dimension(step);
    }
    if (step->best_dimension)
        memcpy(box + step->best_dimension->first, step->best, step->best_dimension->count + 1);
    return step->best_dimension;
}

double box_climb(const Space *space, bool *box, Sums *sums, double level) {
    Step step = {space, level, .trial = box_new(space), .best = box_new(space)};
    for (int i = 0; i < MOST_STEPS && take_step(&step, box, sums); i++)
        continue;
    return step.best_score;
}
