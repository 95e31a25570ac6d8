// A greedy set cover. The variant that leads in most rows gets "the rest". The rows that it loses
// are covered by boxes, each grown from one such row for as long as one variant leads in all of it.
#include "core/findings/winners.h"

#include "core/findings/internal.h"

#include <string.h>

// A step tries this many seeds at most, and fewer in a large benchmark, to bound its work.
enum { MOST_SEEDS_A_STEP = 16, SEEDS_TIMES_ROWS = 2000 };

// A box that gains less than this over the variant for the rest is not worth switching to.
static const double LEAST_GAIN = 0.005;

typedef struct {
    Space space;         // of the rows that some variant measured
    VariantSet *leaders; // by row: the best variant and its ties
    VariantSet *gainers; // by row: the leaders that clearly beat the variant for the rest
    bool *is_wanted;     // by row: the variant for the rest loses it, and no region has it yet
    bool *is_covered;    // by row
    size_t wanted_count;
} Cover;

typedef struct {
    bool *region;
    size_t variant;
    size_t wanted, size; // how many wanted rows it has, and how many in all
} Box;

// In the sums, `weight` counts the rows that the variant loses, and `sum` the wanted ones.
static void aim_at(Cover *cover, const VariantSet *eligible, size_t variant) {
    WeightedSum *terms = space_sum_all_rows(&cover->space);
    for (size_t row = 0; row < cover->space.row_count; row++)
        terms[row] = (WeightedSum){!variant_set_has(eligible[row], variant), cover->is_wanted[row]};
}

// Adds the values that bring no lost row. On a numeric axis they must continue the range.
static void widen(const Dimension *dimension, bool *kept, const WeightedSum *sums) {
    double lost = sums[dimension->count].weight;
    for (size_t i = 0; i < dimension->count; i++) {
        lost += sums[i].weight;
        kept[i] |= sums[i].weight == 0 && (!dimension->is_numeric || (i && kept[i - 1]));
    }
    for (size_t i = dimension->count; i-- > 1;)
        kept[i - 1] |= kept[i] && sums[i - 1].weight == 0;
    if (lost == 0)
        memset(kept, true, dimension->count + 1);
}

// Widens the box along each dimension in turn, from `first` on. It is left with no wanted rows if
// it has a lost one, as it may if two states have the same values.
static void grow(Space *space, Box *box, size_t first) {
    for (size_t step = 0; step < space->dimension_count; step++) {
        const Dimension *dimension = &space->dimensions[(first + step) % space->dimension_count];
        region_sum_by_slot(space, box->region);
        widen(dimension, box->region + dimension->first, space->sums.slot_sums + dimension->first);
    }
    region_count_misses(space, box->region);
    WeightedSum inside = {0};
    for (size_t row = 0; row < space->row_count; row++) {
        box->size += !space->sums.misses[row];
        inside = space->sums.misses[row] ? inside : sum_add(inside, space->sums.terms[row]);
    }
    box->wanted = inside.weight > 0 ? 0 : (size_t)inside.sum;
}

static void try_seed(Cover *cover, size_t seed, size_t variant, Box *best) {
    for (size_t first = 0; first < cover->space.dimension_count; first++) {
        Box box = {region_of_row(&cover->space, seed), .variant = variant};
        grow(&cover->space, &box, first);
        if (box.wanted > best->wanted || (box.wanted == best->wanted && box.size > best->size))
            *best = box;
    }
}

// A box's variant is `eligible` in each of its rows. Of variants that cover as much, the one that
// ranks higher is kept.
static Box best_box(Cover *cover, const VariantSet *eligible, const Ranking *ranking) {
    size_t seeds =
        (size_t)clamp(SEEDS_TIMES_ROWS / (double)cover->space.row_count, 1, MOST_SEEDS_A_STEP);
    size_t stride = (cover->wanted_count + seeds - 1) / seeds;
    RankOrder order = ranking_order(ranking);
    Box best = {0};
    for (size_t i = 0; i < ranking->count; i++) {
        aim_at(cover, eligible, order.variants[i]);
        for (size_t row = 0, seen = 0; row < cover->space.row_count; row++)
            if (cover->is_wanted[row] && seen++ % stride == 0 &&
                variant_set_has(eligible[row], order.variants[i]))
                try_seed(cover, row, order.variants[i], &best);
    }
    return best;
}

static Ranking rank_rows(const Space *space, RowSet set) {
    Ranking ranking = {0};
    for (size_t i = 0; i < set.count; i++)
        ranking_add_row(&ranking, space->rows[set.rows[i]]);
    return ranking;
}

// Ties make a box simpler, but can cancel its gain. Then only rows with a clear gain are taken.
static Box next_box(Cover *cover, const Ranking *ranking, size_t rest) {
    Box box = best_box(cover, cover->leaders, ranking);
    if (!box.wanted)
        return box;
    Ranking inside = rank_rows(&cover->space, region_rows(&cover->space, box.region));
    double gain =
        (inside.scores[rest].loss - inside.scores[box.variant].loss) / (double)inside.common;
    return gain < LEAST_GAIN ? best_box(cover, cover->gainers, ranking) : box;
}

// Restates the box as simply as its rows allow, and marks them as covered.
static Win take_box(Cover *cover, Box box, Winners *winners) {
    Space *space = &cover->space;
    RowSet inside = region_simplify(space, box.region, region_rows(space, box.region));
    for (const uint32_t *row = inside.rows; row < inside.rows + inside.count; row++) {
        cover->wanted_count -= cover->is_wanted[*row];
        cover->is_wanted[*row] = false;
        cover->is_covered[*row] = true;
    }
    Win win = {box.variant, region_finding(space, box.region, inside, &winners->arena)};
    Ranking ranking = rank_rows(space, inside);
    win.region.ratio = ranking_ratio(&ranking, box.variant, winners->rest);
    return win;
}

static void add_win(Winners *winners, Win win) {
    size_t at = winners->win_count;
    for (size_t i = 0; i < winners->win_count; i++)
        at = winners->wins[i].variant == win.variant ? i + 1 : at;
    memmove(&winners->wins[at + 1], &winners->wins[at], (winners->win_count++ - at) * sizeof win);
    winners->wins[at] = win;
}

static size_t most_often_leading(const Ranking *ranking) {
    RankOrder order = ranking_order(ranking);
    size_t found = order.variants[0];
    for (size_t i = 1; i < ranking->count; i++)
        if (ranking_rows_lost(ranking, order.variants[i]) < ranking_rows_lost(ranking, found))
            found = order.variants[i];
    return found;
}

static void cover_init(Cover *cover, const Row *const *rows, size_t count, size_t rest,
                       Arena *arena) {
    *cover = (Cover){.leaders = arena_alloc(arena, count * sizeof(VariantSet)),
                     .gainers = arena_alloc(arena, count * sizeof(VariantSet)),
                     .is_wanted = arena_zeroed(arena, count, sizeof(bool)),
                     .is_covered = arena_zeroed(arena, count, sizeof(bool))};
    const Row **measured = arena_alloc(arena, count * sizeof(Row *));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Standing standing = standing_of(rows[i]);
        if (standing.best == NO_VARIANT)
            continue;
        measured[kept] = rows[i];
        cover->leaders[kept] = standing_leaders(&standing);
        cover->is_wanted[kept] = !variant_set_has(cover->leaders[kept], rest);
        cover->gainers[kept] =
            cover->is_wanted[kept] ? cover->leaders[kept] & standing_ahead_of(&standing, rest) : 0;
        cover->wanted_count += cover->is_wanted[kept++];
    }
    space_init(&cover->space, measured, kept, arena);
}

size_t winners_init(Winners *winners, const Row *const *rows, size_t count) {
    *winners = (Winners){rows[0]->group, .rest = NO_VARIANT};
    Ranking ranking = {0};
    size_t own = 0;
    while (own < count && rows[own]->group == winners->group)
        ranking_add_row(&ranking, rows[own++]);
    if (!ranking.rows || winners->group->matches->is_application) // which runs as a whole
        return own;

    Arena scratch = {0};
    Cover cover;
    winners->rest = most_often_leading(&ranking);
    cover_init(&cover, rows, own, winners->rest, &scratch);
    while (cover.wanted_count && winners->win_count < MOST_WINS) {
        Box box = next_box(&cover, &ranking, winners->rest);
        if (!box.wanted)
            break;
        add_win(winners, take_box(&cover, box, winners));
    }
    for (size_t row = 0; row < cover.space.row_count; row++)
        winners->rest_rows += !cover.is_covered[row];
    winners->exceptions = cover.wanted_count;
    arena_release(&scratch);
    return own;
}

void winners_release(Winners *winners) {
    arena_release(&winners->arena);
}
