#include "core/findings/partition.h"

#include "core/base/quantile.h"
#include "core/findings/climb.h"

#include <math.h>

enum { FITTING_ROUNDS = 2 };

// In standard errors. While a region is sought, a row beyond it counts for no more.
static const double LOUD = 4;
// One part of a region is told from the rest if their changes differ by this share of the larger,
// and by this much.
static const double DISTINCT = 0.4, LEAST_DIFFERENCE = 0.01;

void partition_init(Partition *partition, const Space *space) {
    size_t count = space->row_count;
    double *room = arena_alloc(space->arena, 3 * count * sizeof *room);
    *partition = (Partition){space, room, room + count, room + 2 * count, .sums = sums_new(space)};
}

static double own_variance(const Partition *partition, const Part *part) {
    return part == partition->parts ? 0 : square(UNEVENNESS * part->change);
}

// Sets up a search among a part's rows for those that lie `step` from it; with 0, any way off.
static void weigh_rows(Partition *partition, const Part *part, double step) {
    Sums *sums = &partition->sums;
    double added = greater(own_variance(partition, part), square(UNEVENNESS * step));
    sums->count = part->own.count;
    for (size_t i = 0; i < sums->count; i++) {
        uint32_t row = sums->rows[i] = part->own.rows[i];
        double variance = partition->variances[row] + added;
        double reach = fabs(step) / 2 + (step == 0 ? LOUD : 1) * sqrt(variance);
        double offset = partition->changes[row] - part->change;
        sums->terms[i] =
            (Tally){1 / variance, clamp(offset, step / 2 - reach, step / 2 + reach) / variance};
    }
}

// Puts the part's rows that are in the box before the others, and returns them.
static RowSet bring_forward(Partition *partition, const Part *part, const bool *box) {
    Sums *sums = &partition->sums;
    RowSet inside = part->own;
    box_sift(partition->space, box, sums);
    inside.count = 0;
    for (size_t i = 0, back = sums->count; i < sums->count; i++)
        inside.rows[sums->misses[i] ? --back : inside.count++] = sums->rows[i];
    return inside;
}

static bool is_loud(const Partition *partition, const Part *part, uint32_t row, double times) {
    return square(partition->changes[row] - part->change) >
           square(times * LOUD) * (partition->variances[row] + own_variance(partition, part));
}

// A first box may span two regions and the still rows between them, which then set its level.
static double first_level(Partition *partition, const Part *part, RowSet inside) {
    double level = level_of(inside, partition->spare).change;
    size_t loud = 0;
    for (size_t i = 0; i < inside.count; i++)
        if (is_loud(partition, part, inside.rows[i], 1))
            partition->spare[loud++] = partition->changes[inside.rows[i]];
    if (loud < 2 || 6 * loud < inside.count)
        return level;
    double theirs = median_of(partition->spare, loud);
    return fabs(theirs - part->change) > 2.5 * fabs(level - part->change) ? theirs : level;
}

// A first climb, in which no row can shout, finds where something moved. Those that follow know
// by how much, and so can place the edges.
static bool propose(Partition *partition, const Part *part, Part *cut) {
    for (int round = 0; round <= FITTING_ROUNDS; round++) {
        double step = round ? cut->change - part->change : 0;
        weigh_rows(partition, part, step);
        double score = box_climb(partition->space, cut->box, &partition->sums, step);
        if (round == 0 && score < LEAST_EVIDENCE)
            return false;
        cut->own = bring_forward(partition, part, cut->box);
        if (!cut->own.count)
            return false;
        cut->change = round ? level_of(cut->own, partition->spare).change
                            : first_level(partition, part, cut->own);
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

static bool cut_from(Partition *partition, Part *part, bool *start) {
    Part cut = {.box = start};
    if (!start || !propose(partition, part, &cut))
        return false;
    Part rest = {part->box, rows_after(part->own, cut.own), part->change};
    if (part != partition->parts) {
        if (!rest.own.count)
            return false;
        rest.change = level_of(rest.own, partition->spare).change;
        if (!is_distinct(cut.change, rest.change))
            return false;
    }
    Rival rival = {rest.change, own_variance(partition, part), INFINITY};
    if (evidence_for(cut.own, cut.change, rival) <
        LEAST_EVIDENCE + box_cost(partition->space, cut.box))
        return false;
    for (size_t slot = 0; slot < partition->space->slot_count; slot++)
        cut.box[slot] &= part->box[slot];
    *part = rest;
    partition->parts[partition->count++] = cut;
    return true;
}

// The box of just the row that is furthest off; NULL unless a few are far off.
static bool *loudest_cell(const Partition *partition, const Part *part) {
    size_t loud = 0, loudest = 0;
    double most = 0;
    for (size_t i = 0; i < part->own.count; i++) {
        uint32_t row = part->own.rows[i];
        if (!is_loud(partition, part, row, 1.5))
            continue;
        double score = square(partition->changes[row] - part->change) / partition->variances[row];
        loudest = score > most ? row : loudest;
        most = greater(most, score);
        loud++;
    }
    return loud < 2 ? NULL : box_of_row(partition->space, loudest);
}

// A small region, or two that cancel out, may show on no one axis. They are grown from a row.
static bool cut_somehow(Partition *partition, Part *part) {
    return part->own.count && (cut_from(partition, part, box_new(partition->space)) ||
                               cut_from(partition, part, loudest_cell(partition, part)));
}

void partition_split(Partition *partition, double background) {
    const Space *space = partition->space;
    RowSet all = {partition->changes, partition->variances,
                  arena_alloc(space->arena, space->row_count * sizeof(uint32_t)), space->row_count};
    for (uint32_t row = 0; row < all.count; row++)
        all.rows[row] = row;
    partition->parts[0] = (Part){box_new(space), all, background};
    partition->count = 1;
    for (size_t i = 0; i < partition->count; i++)
        while (partition->count < MOST_PARTS && cut_somehow(partition, &partition->parts[i]))
            continue;
}
