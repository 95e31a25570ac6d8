// Three or more variants over many states. Only contested states count: those that two variants or
// more have measured. A ranking lives in an arena, and borrows the rows.
#pragma once

#include "core/judge/standing.h"

// One variant's results. A loss is as in Entry.
typedef struct {
    uint32_t variant;
    uint32_t rows;     // that it measured
    uint32_t contests; // of those
    uint32_t wins, ties;
    uint32_t rank;     // from 1, and the same for ties; 0 until ranking_sort
    double cost;       // its mean loss, with a penalty for each contest that it has no part in
    double loss;       // the sum over its contests
    double clear_loss; // the same where it is beaten
    double most_loss;
    // Over the common rows: the sum and the greatest of its losses, less the baseline's.
    double excess, most_excess;
} Score;

// All zeros is that of no rows.
typedef struct {
    Score *scores; // of the variants that measured some row, in their order
    size_t count;
    const Score *first; // by the least cost; or NULL
    const MetricInfo *metric;
    size_t baseline;
    size_t rows;       // that some variant measured
    size_t contests;   // of those
    size_t complete;   // the rows that all those variants measured
    size_t common;     // the complete rows whose centres are all above zero
    bool is_by_totals; // its rows are the total GPU times of applications
    // Set by ranking_sort.
    const Score **order; // from best to worst, and then those that measured nothing
    size_t variants;     // how many that is
    size_t leaders;      // how many have rank 1
    double tied_within;  // the most by which those may differ, as a fraction
} Ranking;

// The rows are the first of their states' pairs.
Ranking ranking_of(const Row *const *rows, size_t count, Arena *arena);
// Gives the variants their ranks, by the same rows. One ranks below another only if that is clearly
// better on average.
void ranking_sort(Ranking *ranking, const Row *const *rows, size_t count, Arena *arena);

// All zeros but for the variant and a last rank, if it measured no row.
Score ranking_score(const Ranking *ranking, size_t variant);

static inline size_t ranking_winner(const Ranking *ranking) {
    return ranking->first ? ranking->first->variant : NO_VARIANT;
}

// The first but for the winner; or NULL.
const Score *ranking_next(const Ranking *ranking);

// The contests in which it is neither the best nor tied with that.
static inline size_t ranking_rows_lost(const Ranking *ranking, const Score *score) {
    return ranking->contests - score->wins - score->ties;
}

// These are ratios of the metric, and NAN if there are no rows to take them from.

// The geometric mean of a variant over the baseline, in the common rows.
double ranking_ratio(const Ranking *ranking, const Score *score);
// The same in the one where it is worst.
double ranking_worst(const Ranking *ranking, const Score *score);
// The geometric mean of a variant over each row's best, in its contests.
double ranking_to_best(const Ranking *ranking, const Score *score);
// The same in the one where it is worst.
double ranking_worst_to_best(const Ranking *ranking, const Score *score);
// The geometric mean of each row's best over the winner. Rows in which the winner is tied count as
// no gain, since the least of several noisy values is biased low.
double ranking_gain(const Ranking *ranking);

// A loss as a ratio of the metric.
static inline double ratio_of_loss(const MetricInfo *metric, double loss) {
    return exp(metric && metric->direction == MORE_IS_BETTER ? -loss : loss);
}
