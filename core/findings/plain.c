// In the tallies here, the weight counts rows, and the sum counts those that are wanted.
#include "core/findings/plain.h"

#include "core/findings/sway.h"

enum { MOST_SEEDS = 64 };

// The regions of one direction.
typedef struct {
    Study *study;
    bool *is_left; // by row: plain, and in no finding yet
    double sign;
    Part *parts;
    size_t count;
    bool has_hidden; // a region, for being under the least change
} Regions;

static double change_of(const Study *study, size_t row) {
    return study->observations[row].change;
}

static bool is_confirmed(const Study *study, size_t row) {
    const Observation *observation = &study->observations[row];
    return observation->row->verdict.status ==
           status_of_change(observation->row, observation->change);
}

// From no change, and from the shift on the same side of it.
static bool is_far(const Study *study, size_t row, double variance) {
    double change = change_of(study, row), offset = study->partition.changes[row];
    return change * offset > 0 && lesser(square(change), square(offset)) >
                                      square(PLAIN) * (variance + square(study->drift));
}

// Rows that lie within their own noise show no scatter beyond it.
static Sway sway_of(const Study *study) {
    Sway sway = {0};
    for (size_t row = 0; row < study->space.row_count; row++) {
        double offset = study->partition.changes[row];
        if (square(offset) > square(PLAIN / 2) * study->observations[row].expected)
            sway_add(&sway, offset);
    }
    return sway;
}

// For a row that is far off by its own noise. Short of a large change, it must also be so by the
// scatter that other benchmarks show.
static bool is_plain(const Study *study, size_t row, const Sway *sway) {
    const Observation *observation = &study->observations[row];
    const double *borrowed = study->survey->borrowed;
    Scatter usual = {study->scatter.least_drift, .factors = {borrowed[0], borrowed[1]}};
    double offset = study->partition.changes[row];
    if (fabs(offset) >= LARGE_CHANGE)
        return true;
    return !sway_explains(sway, offset) &&
           is_far(study, row, scatter_variance(&usual, observation));
}

// NULL if there are none, as is usual.
static bool *plain_rows(const Study *study, const bool *named) {
    bool *plain = NULL;
    Sway sway = {0};
    for (size_t row = 0; row < study->space.row_count; row++) {
        if (named[row] || !is_far(study, row, study->observations[row].expected))
            continue;
        if (!plain) {
            plain = arena_zeroed(study->space.arena, study->space.row_count, sizeof *plain);
            sway = sway_of(study);
        }
        plain[row] = is_plain(study, row, &sway);
    }
    return plain;
}

static bool is_clean(Tally tally) {
    return tally.sum == tally.weight;
}

static void widen(const Dimension *dimension, bool *kept, const Tally *tallies, bool may_skip) {
    for (size_t i = 0; i < dimension->count; i++)
        kept[i] |= is_clean(tallies[i]) && (may_skip || (i > 0 && kept[i - 1]));
    for (size_t i = dimension->count; i-- > 1;)
        kept[i - 1] |= is_clean(tallies[i - 1]) && kept[i];
}

// Takes in the values that bring only wanted rows: those next to the box, or any of a list.
// Returns the wanted rows that it then holds.
static RowSet grow(Partition *partition, bool *box, bool takes_lists, uint32_t *room) {
    const Space *space = partition->space;
    Sums *sums = &partition->sums;
    for (const Dimension *at = space->dimensions; at < space->dimensions + space->dimension_count;
         at++) {
        box_tally(space, box, sums);
        widen(at, box + at->first, sums->tallies + at->first, takes_lists && !at->is_numeric);
    }
    box_sift(space, box, sums);
    size_t count = 0;
    for (uint32_t row = 0; row < sums->count; row++)
        if (!sums->misses[row] && sums->terms[row].sum > 0)
            room[count++] = row;
    return (RowSet){partition->changes, partition->variances, room, count};
}

// The confirmed row that moved most, of those wanted; the count of rows if there is none.
static size_t best_seed(const Study *study) {
    size_t count = study->space.row_count, best = count;
    for (size_t row = 0; row < count; row++)
        if (study->partition.sums.terms[row].sum > 0 && is_confirmed(study, row) &&
            (best == count || fabs(change_of(study, row)) > fabs(change_of(study, best))))
            best = row;
    return best;
}

static void keep(Regions *regions, Part part) {
    Study *study = regions->study;
    for (size_t i = 0; i < part.own.count; i++)
        part.change += part.own.changes[part.own.rows[i]] / (double)part.own.count;
    if (fabs(expm1(part.change + study->survey->baseline)) < study->survey->least_change) {
        regions->has_hidden = true;
        return;
    }
    part.own.rows = arena_copy(study->space.arena, part.own.rows, part.own.count, sizeof(uint32_t));
    for (size_t i = 0; i < part.own.count; i++)
        regions->is_left[part.own.rows[i]] = false;
    regions->parts[regions->count++] = part;
}

// In a large benchmark, a row with no neighbour is a row like any other.
static void gather_about(Regions *regions, size_t seed, uint32_t *room) {
    Partition *partition = &regions->study->partition;
    Part part = {.box = box_of_row(partition->space, seed)};
    part.own = grow(partition, part.box, false, room);
    if (part.own.count > 1 || partition->space->row_count <= SMALL_BENCHMARK) {
        part.own = grow(partition, part.box, true, room);
        keep(regions, part);
    }
    for (size_t i = 0; i < part.own.count; i++)
        partition->sums.terms[part.own.rows[i]].sum = 0;
}

static void gather(Regions *regions, double least_change) {
    Study *study = regions->study;
    Sums *sums = &study->partition.sums;
    sums->count = study->space.row_count;
    for (uint32_t row = 0; row < sums->count; row++) {
        double change = change_of(study, row);
        sums->rows[row] = row;
        sums->terms[row] = (Tally){1, regions->is_left[row] && change * regions->sign > 0 &&
                                          fabs(expm1(change)) >= least_change};
    }
    uint32_t *room = arena_alloc(study->space.arena, sums->count * sizeof *room);
    for (int i = 0; i < MOST_SEEDS && regions->count < MOST_PLAIN_EACH_WAY; i++) {
        size_t seed = best_seed(study);
        if (seed == sums->count)
            return;
        gather_about(regions, seed, room);
    }
}

size_t plain_parts(Study *study, const bool *named, Part parts[MOST_PLAIN_PARTS]) {
    bool *plain = plain_rows(study, named);
    size_t count = 0;
    for (int sign = 1; plain && sign >= -1; sign -= 2) {
        Regions regions = {study, plain, sign, .parts = parts + count};
        gather(&regions, 0);
        // A region that is under the least change on average may hold one that is not.
        if (regions.has_hidden)
            gather(&regions, study->survey->least_change);
        count += regions.count;
    }
    return count;
}
