// A region of a space: some values of each axis. It has a flag for each slot, and holds the rows
// whose slots are all flagged. A box lives in the space's arena.
#pragma once

#include "core/findings/findings.h"
#include "core/findings/space.h"

// Some rows, summed.
typedef struct {
    double weight, sum;
} Tally;

static inline Tally tally_plus(Tally a, Tally b) {
    return (Tally){a.weight + b.weight, a.sum + b.sum};
}

// Some rows, each with what it adds to a tally, and room to add them up.
typedef struct {
    uint32_t *rows;
    Tally *terms;
    size_t count;
    uint16_t *misses; // by box_sift: on how many dimensions each row is outside the box
    Tally *tallies;   // by box_tally: for each slot
} Sums;

// With no rows, and room for all.
Sums sums_new(const Space *space);

// It holds every row.
bool *box_new(const Space *space);
bool *box_of_row(const Space *space, size_t row);
void box_sift(const Space *space, const bool *box, Sums *sums);
// Sifts, then sums in each slot the rows that no other dimension keeps out.
void box_tally(const Space *space, const bool *box, Sums *sums);
// The sum of its dimensions' costs.
double box_cost(const Space *space, const bool *box);

// `kept` has the flags of one dimension's slots.
static inline bool keeps_all(const Dimension *dimension, const bool *kept) {
    return kept[dimension->count];
}

Span kept_span(const Dimension *dimension, const bool *kept, size_t *count);
// Twice the logarithm of the number of choices as simple as this one, which is what taking the
// best of them adds to a chi-square by luck alone.
double kept_cost(const Space *space, const Dimension *dimension, const bool *kept);
