#include "core/judge/ranking.h"

#include "core/judge/pooling.h"

// As in the penalised average runtime of solver competitions, the loss of a variant that has no
// part in a contest: twice as bad as the worst there, and at least four times as bad as the best.
static double penalty_in(const Standing *standing) {
    double worst = M_LN2;
    for (size_t k = 0; k < standing->count; k++)
        if (entry_is_measured(&standing->entries[k]))
            worst = greater(worst, standing->entries[k].loss);
    return worst + M_LN2;
}

// Makes a score for each variant that measured some row. Returns their indices by variant, which
// the caller frees.
static uint32_t *add_scores(Ranking *ranking, const Row *const *rows, size_t count, Arena *arena) {
    size_t variants = rows[0]->group->matches->source_count;
    uint32_t *indices = mem_zeroed(variants, sizeof *indices);
    for (size_t i = 0; i < count && ranking->count < variants; i++) {
        const Standing *standing = rows[i]->standing;
        for (size_t k = 0; k < standing->count; k++) {
            const Entry *entry = &standing->entries[k];
            if (entry_is_measured(entry) && !indices[entry->variant]++)
                ranking->count++;
        }
    }
    ranking->scores = arena_alloc(arena, ranking->count * sizeof(Score));
    for (uint32_t variant = 0, next = 0; variant < variants; variant++) {
        if (indices[variant]) {
            ranking->scores[next] = (Score){variant, .most_excess = -INFINITY};
            indices[variant] = next++;
        }
    }
    return indices;
}

static bool is_above_zero(const Standing *standing) {
    for (size_t k = 0; k < standing->count; k++)
        if (standing->entries[k].center == 0)
            return false;
    return true;
}

// Returns the row's penalty, and takes it from the cost of each variant that does not incur it.
static double add_row(Ranking *ranking, const Standing *standing, const uint32_t *indices) {
    double penalty = standing_is_contested(standing) ? penalty_in(standing) : 0;
    bool is_complete = standing->measured == ranking->count;
    bool is_common = is_complete && is_above_zero(standing);
    ranking->metric = ranking->metric ? ranking->metric : standing->metric;
    ranking->rows++;
    ranking->contests += standing_is_contested(standing);
    ranking->complete += is_complete;
    ranking->common += is_common;
    for (const Entry *entry = standing->entries; entry < standing->entries + standing->count;
         entry++) {
        if (!entry_is_measured(entry))
            continue;
        Score *score = &ranking->scores[indices[entry->variant]];
        score->rows++;
        if (is_common) {
            score->excess += entry->loss - standing->baseline->loss;
            score->most_excess =
                greater(score->most_excess, entry->loss - standing->baseline->loss);
        }
        if (!standing_is_contested(standing))
            continue;
        score->contests++;
        score->wins += entry == standing->best;
        score->ties += entry != standing->best && !entry->is_beaten;
        score->loss += entry->loss;
        score->cost -= penalty;
        score->clear_loss += entry->is_beaten ? entry->loss : 0;
        score->most_loss = greater(score->most_loss, entry->loss);
    }
    return penalty;
}

static bool comes_before(const Score *a, const Score *b) {
    if (!a->contests != !b->contests)
        return a->contests;
    if (a->cost != b->cost)
        return a->cost < b->cost;
    return a->rows != b->rows ? a->rows > b->rows : a->variant < b->variant;
}

Ranking ranking_of(const Row *const *rows, size_t count, Arena *arena) {
    if (!count)
        return (Ranking){0};
    Ranking ranking = {.baseline = rows[0]->group->sources[REF]};
    uint32_t *indices = add_scores(&ranking, rows, count, arena);
    double penalties = 0;
    for (size_t i = 0; i < count; i++)
        if (rows[i]->standing->best)
            penalties += add_row(&ranking, rows[i]->standing, indices);
    for (Score *score = ranking.scores; score < ranking.scores + ranking.count; score++) {
        score->cost =
            (score->cost + penalties + score->loss) / greater((double)ranking.contests, 1);
        if (!ranking.first || comes_before(score, ranking.first))
            ranking.first = score;
    }
    free(indices);
    return ranking;
}

const Score *ranking_next(const Ranking *ranking) {
    const Score *next = NULL;
    for (size_t i = 0; i < ranking->count; i++)
        if (&ranking->scores[i] != ranking->first &&
            (!next || comes_before(&ranking->scores[i], next)))
            next = &ranking->scores[i];
    return next;
}

// Ranks.

typedef struct {
    double count, tolerance, loss; // the last is net
    double spared;                 // the penalties that it does not incur
    PooledNoise noise;
} VariantSums;

// What decides whether two variants differ on average.
typedef struct {
    VariantSums *sums; // by variant
    Criticals criticals;
} Contests;

// No difference matters in a benchmark whose tolerance is infinite.
static Contests sum_contests(const Row *const *rows, size_t count) {
    Contests all = {.sums = mem_zeroed(rows[0]->group->matches->source_count, sizeof(VariantSums))};
    VEC(const Standing *) standings = {0};
    for (size_t i = 0; i < count; i++) {
        const Standing *standing = rows[i]->standing;
        if (!standing_is_contested(standing) || isinf(standing->tolerance))
            continue;
        vec_push(&standings, standing);
        double penalty = penalty_in(standing);
        for (size_t k = 0; k < standing->count; k++) {
            const Entry *entry = &standing->entries[k];
            if (!entry_is_measured(entry))
                continue;
            VariantSums *own = &all.sums[entry->variant];
            own->count++;
            own->tolerance += standing->tolerance;
            own->loss += entry->net_loss;
            own->spared += penalty;
            pooled_add(&own->noise, rows[i]->group->match, &entry->noise);
        }
    }
    all.criticals = criticals_for(standings.items, standings.count, 1);
    vec_release(&standings);
    return all;
}

// Of their mean losses in their own contests, as a sum over those of the one that has more.
static Difference difference_of(const Contests *all, const Score *first, const Score *second) {
    const VariantSums *a = &all->sums[first->variant], *b = &all->sums[second->variant];
    const VariantSums *fuller = a->count >= b->count ? a : b;
    double gain = b->loss / greater(b->count, 1) - a->loss / greater(a->count, 1);
    return (Difference){
        fuller->count, fuller->tolerance, gain * fuller->count, {a->noise, b->noise}};
}

// They must be close both as measured and with the penalties. One that met no rival ties with none
// that did.
static bool are_tied(const Contests *all, const Score *first, const Score *second) {
    const VariantSums *a = &all->sums[first->variant], *b = &all->sums[second->variant];
    Difference difference = difference_of(all, first, second);
    if (a->count != b->count) // the second may be behind only by its penalties
        difference.gain = fabs(difference.gain);
    difference.gain = greater(difference.gain, b->loss - b->spared - (a->loss - a->spared));
    return !first->contests == !second->contests &&
           !difference_is_clear(&difference, &all->criticals);
}

static int by_rank_and_cost(const void *a, const void *b) {
    const Score *left = *(const Score *const *)a, *right = *(const Score *const *)b;
    if (left->rank != right->rank)
        return left->rank == 1 ? -1 : 1;
    return comes_before(left, right) ? -1 : left != right;
}

// All that tie with the first share its rank. Below those, a rank ends at the first variant that
// does not tie with the rank's first.
void ranking_sort(Ranking *ranking, const Row *const *rows, size_t count, Arena *arena) {
    if (!ranking->count)
        return;
    Contests all = sum_contests(rows, count);
    ranking->variants = rows[0]->group->matches->source_count;
    Score **order = arena_alloc(arena, ranking->variants * sizeof(Score *));
    for (size_t i = 0; i < ranking->count; i++) {
        Score *score = order[i] = &ranking->scores[i];
        score->rank = are_tied(&all, ranking->first, score);
        ranking->leaders += score->rank;
        Difference difference = difference_of(&all, ranking->first, score);
        if (score->rank && score != ranking->first)
            ranking->tied_within =
                greater(expm1(difference_reach(&difference, &all.criticals)), ranking->tied_within);
    }
    qsort(order, ranking->count, sizeof(Score *), by_rank_and_cost);
    for (size_t i = ranking->leaders, head = i; i < ranking->count; i++) {
        head = are_tied(&all, order[head], order[i]) ? head : i;
        order[i]->rank = (uint32_t)head + 1;
    }
    for (size_t variant = 0, end = ranking->count; end < ranking->variants; variant++) {
        Score score = ranking_score(ranking, variant);
        if (!score.rows)
            order[end++] = arena_copy(arena, &score, 1, sizeof score);
    }
    ranking->order = (const Score **)order;
    free(all.sums);
}

static int by_variant(const void *variant, const void *score) {
    size_t left = *(const size_t *)variant, right = ((const Score *)score)->variant;
    return (left > right) - (left < right);
}

Score ranking_score(const Ranking *ranking, size_t variant) {
    size_t at = lower_bound(&variant, ranking->scores, ranking->count, sizeof(Score), by_variant);
    if (at < ranking->count && ranking->scores[at].variant == variant)
        return ranking->scores[at];
    return (Score){(uint32_t)variant, .rank = (uint32_t)ranking->count + 1};
}

double ranking_ratio(const Ranking *ranking, const Score *score) {
    return score->rows ? ratio_of_loss(ranking->metric, score->excess / (double)ranking->common)
                       : NAN;
}

double ranking_worst(const Ranking *ranking, const Score *score) {
    return score->rows && isfinite(score->most_excess) && !isnan(score->excess)
               ? ratio_of_loss(ranking->metric, score->most_excess)
               : NAN;
}

double ranking_to_best(const Ranking *ranking, const Score *score) {
    return ratio_of_loss(ranking->metric, score->loss / score->contests);
}

double ranking_worst_to_best(const Ranking *ranking, const Score *score) {
    return score->contests ? ratio_of_loss(ranking->metric, score->most_loss) : NAN;
}

double ranking_gain(const Ranking *ranking) {
    const Score *first = ranking->first;
    return first ? ratio_of_loss(ranking->metric, -first->clear_loss / first->contests) : NAN;
}
