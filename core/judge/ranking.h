// Which of three or more variants is best: in one row, and over many. A row here is the first of a
// state's pairs (see row_pairs). Plain values, which borrow the rows.
#pragma once

#include "core/judge/row.h"

#define NO_VARIANT SIZE_MAX

// A set of variants, with bit `1 << index` for each.
typedef unsigned VariantSet;

static inline bool variant_set_has(VariantSet set, size_t variant) {
    return set >> variant & 1;
}

// One state in every variant.
typedef struct {
    size_t count, baseline;
    const MetricInfo *metric;
    // By variant: its row against the baseline, or NULL if neither has the state. The baseline's
    // is any of the others' rows, in which it is REF.
    const Row *pairs[MOST_VARIANTS];
    double centers[MOST_VARIANTS]; // NAN for a variant that did not measure it
    size_t best;                   // NO_VARIANT if none did
    VariantSet ties;               // the others whose intervals overlap that of the best
} Standing;

// Whether it is one of three or more variants' rows.
static inline bool row_is_ranked(const Row *row) {
    return row->group->matches->source_count > SIDE_COUNT && !row->group->pools_earlier;
}

Standing standing_of(const Row *row);

static inline Side standing_side(const Standing *standing, size_t variant) {
    return variant == standing->baseline ? REF : CMP;
}

// The best variant and its ties.
static inline VariantSet standing_leaders(const Standing *standing) {
    return standing->best == NO_VARIANT ? 0 : standing->ties | 1U << standing->best;
}

// The variants whose centres are better than this one's; all that have one, if this one has none.
VariantSet standing_ahead_of(const Standing *standing, size_t variant);
// Against the baseline, which is SAME as itself. STATUS_COUNT if neither has the state.
Status standing_status(const Standing *standing, size_t variant);
// Likewise, as a fraction; or NAN.
double standing_diff(const Standing *standing, size_t variant);

// The pair whose verdict is the gravest, for what can show only one.
const Row *row_worst_pair(const Row *row);

// A loss is the size of the logarithm of a variant's centre over the row's best.
typedef struct {
    size_t wins, ties;
    // The rest are over the common rows.
    size_t beaten;     // where it is neither the best nor tied with it
    double loss;       // the sum
    double clear_loss; // the sum where it is beaten
    double most_loss;
    double worst; // the most by which its loss exceeds the baseline's
} Score;

// All zeros is that of no rows.
typedef struct {
    size_t count, baseline;
    const MetricInfo *metric;
    bool is_by_totals; // its rows are the total GPU times of applications
    size_t rows;
    VariantSet present; // the variants that measured some row
    size_t complete;    // the rows that all of those measured
    size_t common;      // the complete rows whose centres are all above zero
    Score scores[MOST_VARIANTS];
} Ranking;

void ranking_add_row(Ranking *ranking, const Row *row);

// The variants from best to worst: by their geometric means, and then by their wins.
typedef struct {
    size_t variants[MOST_VARIANTS];
} RankOrder;

RankOrder ranking_order(const Ranking *ranking);
// A variant's place in that order, from 1.
size_t ranking_rank(const Ranking *ranking, size_t variant);
// The first of that order; NO_VARIANT if nothing was measured.
size_t ranking_winner(const Ranking *ranking);
// In how many rows some other variant is clearly better.
size_t ranking_rows_lost(const Ranking *ranking, size_t variant);

// These are ratios of the metric over the common rows, and NAN if there are none.

// The geometric mean of one variant over another.
double ranking_ratio(const Ranking *ranking, size_t variant, size_t other);
// The variant over the baseline, in the row where that is worst.
double ranking_worst(const Ranking *ranking, size_t variant);
// The variant over the row's best, in the row where that is worst.
double ranking_worst_to_best(const Ranking *ranking, size_t variant);
// The geometric mean of each row's best over the winner. Rows in which the winner is tied count as
// no gain, since the least of several noisy values is biased low.
double ranking_gain(const Ranking *ranking);
