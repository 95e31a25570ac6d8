#include "core/judge/ranking.h"

#include "core/base/text.h"
#include "core/judge/rule.h"
#include "core/judge/symptoms.h"
#include "core/model/metric.h"

// Half the width of the narrowest interval that a measurement gets without the noise model.
static const double LEAST_REACH = 0.01;

// 1 if a rise in the metric is worse, and -1 if it is better.
static double worse_sign(const MetricInfo *metric) {
    return metric_or_time(metric)->direction == MORE_IS_BETTER ? -1 : 1;
}

// Whether the side may be fast because it failed, or did not finish.
static bool may_have_failed(const Row *pair, Side side) {
    return (side == CMP ? pair->is_cut_short : row_does_less_work(pair, REF)) ||
           row_first_symptom(pair, side);
}

// Only an exact number can be zero, as a count of spills is at best. A variant that has just a CPU
// time cannot be ranked against the others' GPU times.
static double center_of(const Standing *standing, const Row *pair, Side side) {
    if (may_have_failed(pair, side))
        return NAN;
    double center = pair->judgement.centers[side];
    if (isnan(center))
        center = row_estimate(pair, side).interval.center;
    bool is_usable =
        is_good(center) || (center == 0 && pair->judgement.reason == REASON_EXACT_VALUE);
    return is_usable && pair->metrics[side] && text_equal(pair->info->name, standing->metric->name)
               ? center
               : NAN;
}

static void gather_pairs(Standing *standing, const Row *row) {
    Pairs pairs = row_pairs(row);
    for (size_t i = 0; i < pairs.count; i++) {
        const MetricInfo *info = pairs.items[i]->info;
        if (info && (!standing->metric || info->preference > standing->metric->preference))
            standing->metric = info;
    }
    standing->metric = metric_or_time(standing->metric);
    for (size_t i = 0; i < MOST_VARIANTS; i++)
        standing->centers[i] = NAN;
    for (size_t i = 0; i < pairs.count; i++) {
        const Row *pair = pairs.items[i];
        size_t variant = pair->group->sources[CMP], baseline = standing->baseline;
        standing->pairs[variant] = pair;
        standing->centers[variant] = center_of(standing, pair, CMP);
        if (isnan(standing->centers[baseline])) {
            standing->pairs[baseline] = pair;
            standing->centers[baseline] = center_of(standing, pair, REF);
        }
    }
}

// The noise model's interval for a variant, as logarithms of ratios to the baseline's centre, of
// which more is worse. That of a change has the variance of two variants, so one's own is narrower
// by the root of two. The baseline's own is taken from its pair with the `rival`.
static Interval model_interval(const Standing *standing, size_t variant, size_t rival) {
    bool is_baseline = variant == standing->baseline;
    const Change *change = standing->pairs[is_baseline ? rival : variant]->log_change;
    double below = (change->estimate - change->low) / M_SQRT2;
    double above = (change->high - change->estimate) / M_SQRT2;
    return is_baseline
               ? (Interval){-above, 0, below}
               : (Interval){change->estimate - below, change->estimate, change->estimate + above};
}

// Where the baseline lacks the state there is no change to model. The variant's own interval serves
// then.
static Interval own_interval(const Standing *standing, size_t variant) {
    const Row *pair = standing->pairs[variant];
    Interval own = row_estimate(pair, standing_side(standing, variant)).interval;
    double reach = pair->judgement.reason == REASON_EXACT_VALUE ? 0 : LEAST_REACH;
    return (Interval){fmin(own.low, own.center * (1 - reach)), own.center,
                      fmax(own.high, own.center * (1 + reach))};
}

static bool is_tied(const Standing *standing, size_t variant) {
    size_t best = standing->best;
    if (standing->centers[variant] == standing->centers[best])
        return true;
    Interval first = model_interval(standing, best, variant);
    Interval other = model_interval(standing, variant, best);
    if (isfinite(first.high - first.low) && isfinite(other.high - other.low))
        return other.low <= first.high;
    first = own_interval(standing, best);
    other = own_interval(standing, variant);
    return worse_sign(standing->metric) > 0 ? other.low <= first.high : other.high >= first.low;
}

Standing standing_of(const Row *row) {
    Standing standing = {row->group->matches->source_count, row->group->sources[REF],
                         .best = NO_VARIANT};
    gather_pairs(&standing, row);
    double sign = worse_sign(standing.metric), least = INFINITY;
    for (size_t i = 0; i < standing.count; i++) {
        if (sign * standing.centers[i] < least) {
            least = sign * standing.centers[i];
            standing.best = i;
        }
    }
    for (size_t i = 0; i < standing.count; i++)
        if (i != standing.best && !isnan(standing.centers[i]) && is_tied(&standing, i))
            standing.ties |= 1U << i;
    return standing;
}

VariantSet standing_ahead_of(const Standing *standing, size_t variant) {
    VariantSet ahead = 0;
    double sign = worse_sign(standing->metric), own = sign * standing->centers[variant];
    for (size_t i = 0; i < standing->count; i++)
        if (!isnan(standing->centers[i]) && !(sign * standing->centers[i] >= own))
            ahead |= 1U << i;
    return ahead;
}

Status standing_status(const Standing *standing, size_t variant) {
    const Row *pair = standing->pairs[variant];
    if (!pair || variant != standing->baseline)
        return pair ? pair->verdict.status : STATUS_COUNT;
    if (!pair->states[REF])
        return STATUS_COUNT;
    if (!isnan(standing->centers[variant]))
        return STATUS_SAME;
    return pair->states[REF]->skip_reason ? STATUS_SKIP : STATUS_UNKNOWN;
}

double standing_diff(const Standing *standing, size_t variant) {
    if (isnan(standing->centers[variant]))
        return NAN;
    return variant == standing->baseline ? 0 : standing->pairs[variant]->judgement.change.center;
}

const Row *row_worst_pair(const Row *row) {
    static const int gravity[STATUS_COUNT] = {
        [STATUS_SLOW] = 7, [STATUS_UNKNOWN] = 6, [STATUS_REMOVED] = 5, [STATUS_AMBG] = 4,
        [STATUS_SAME] = 3, [STATUS_FAST] = 2,    [STATUS_ADDED] = 1};
    const Row *worst = row;
    Pairs pairs = row_pairs(row);
    for (size_t i = 1; i < pairs.count; i++) {
        const Row *pair = pairs.items[i];
        int more = gravity[pair->verdict.status] - gravity[worst->verdict.status];
        double worsening = (pair->verdict.diff - worst->verdict.diff) * worse_sign(pair->info);
        if (more > 0 || (!more && worsening > 0))
            worst = pair;
    }
    return worst;
}

// The rows so far lacked a variant that has now turned up, so none of them is common after all.
static void forget_common_rows(Ranking *ranking) {
    ranking->complete = ranking->common = 0;
    for (Score *score = ranking->scores; score < ranking->scores + ranking->count; score++)
        *score = (Score){score->wins, score->ties, .worst = -INFINITY};
}

static void add_common_row(Ranking *ranking, const Standing *standing) {
    double best = standing->centers[standing->best];
    double baseline_loss = fabs(log(standing->centers[standing->baseline] / best));
    ranking->common++;
    for (size_t i = 0; i < standing->count; i++) {
        Score *score = &ranking->scores[i];
        bool is_beaten = !variant_set_has(standing_leaders(standing), i);
        double loss = fabs(log(standing->centers[i] / best));
        score->beaten += is_beaten;
        score->loss += loss;
        score->clear_loss += is_beaten ? loss : 0;
        score->most_loss = greater(score->most_loss, loss);
        score->worst = greater(score->worst, loss - baseline_loss);
    }
}

void ranking_add_row(Ranking *ranking, const Row *row) {
    Standing standing = standing_of(row);
    ranking->count = standing.count;
    ranking->baseline = standing.baseline;
    if (standing.best == NO_VARIANT)
        return;
    ranking->metric = ranking->metric ? ranking->metric : standing.metric;
    ranking->rows++;
    ranking->scores[standing.best].wins++;
    VariantSet measured = 0, positive = 0;
    for (size_t i = 0; i < standing.count; i++) {
        ranking->scores[i].ties += variant_set_has(standing.ties, i);
        measured |= (VariantSet)!isnan(standing.centers[i]) << i;
        positive |= (VariantSet)is_good(standing.centers[i]) << i;
    }
    if (measured & ~ranking->present)
        forget_common_rows(ranking);
    ranking->present |= measured;
    ranking->complete += measured == ranking->present;
    if (positive == ranking->present)
        add_common_row(ranking, &standing);
}

static bool ranks_before(const Ranking *ranking, size_t a, size_t b) {
    const Score *left = &ranking->scores[a], *right = &ranking->scores[b];
    if (variant_set_has(ranking->present, a) != variant_set_has(ranking->present, b))
        return variant_set_has(ranking->present, a);
    return islessgreater(left->loss, right->loss) ? left->loss < right->loss
                                                  : left->wins > right->wins;
}

// An insertion sort, which is stable.
RankOrder ranking_order(const Ranking *ranking) {
    RankOrder order = {0};
    for (size_t variant = 0; variant < ranking->count; variant++) {
        size_t at = variant;
        for (; at && ranks_before(ranking, variant, order.variants[at - 1]); at--)
            order.variants[at] = order.variants[at - 1];
        order.variants[at] = variant;
    }
    return order;
}

size_t ranking_rank(const Ranking *ranking, size_t variant) {
    size_t rank = 1;
    for (size_t other = 0; other < ranking->count; other++)
        rank += ranks_before(ranking, other, variant);
    return rank;
}

size_t ranking_winner(const Ranking *ranking) {
    return ranking->rows ? ranking_order(ranking).variants[0] : NO_VARIANT;
}

size_t ranking_rows_lost(const Ranking *ranking, size_t variant) {
    return ranking->rows - ranking->scores[variant].wins - ranking->scores[variant].ties;
}

static double ratio_of_loss(const Ranking *ranking, double loss) {
    return ranking->common ? exp(loss * worse_sign(ranking->metric)) : NAN;
}

double ranking_ratio(const Ranking *ranking, size_t variant, size_t other) {
    double loss = ranking->scores[variant].loss - ranking->scores[other].loss;
    return ratio_of_loss(ranking, loss / (double)ranking->common);
}

double ranking_worst(const Ranking *ranking, size_t variant) {
    return ratio_of_loss(ranking, ranking->scores[variant].worst);
}

double ranking_worst_to_best(const Ranking *ranking, size_t variant) {
    return ratio_of_loss(ranking, ranking->scores[variant].most_loss);
}

double ranking_gain(const Ranking *ranking) {
    double loss = ranking->scores[ranking_order(ranking).variants[0]].clear_loss;
    return ratio_of_loss(ranking, -loss / (double)ranking->common);
}
