#include "core/judge/derivation.h"

#include "core/base/number.h"

// A metric follows the time if it leaves at most this share of the time's variation unexplained.
// Two independent noisy numbers do so by chance, so a small variation must be explained closely.
static const double LOOSE_FIT = 0.1, CLOSE_FIT = 1e-3, LARGE_VARIATION = 0.02;
static const double LEAST_VARIATION = 1e-4; // of the time, below which all is rounding
enum { LEAST_REPETITIONS = 4 };

typedef struct {
    size_t votes[DERIVATION_COUNT];
} Ballot;

// The spread of the logarithms of value * time^power over the repetitions; NAN if one is not
// positive. Without `values`, that of the times alone.
static double log_spread(const double *values, const SampleSource *times, int power) {
    double mean = 0, squares = 0;
    for (int64_t i = 0; i < times->count; i++) {
        double x = (values ? log(values[i]) : 0) + power * log(times->values[i]), step = x - mean;
        mean += step / (double)(i + 1);
        squares += step * (x - mean);
    }
    return sqrt(squares / (double)times->count);
}

// Google Benchmark divides a rate by the CPU time or the real time, so each time is tried.
static bool is_inverse_in_repetitions(const State *state, const Metric *metric) {
    const SampleSource *own = metric_source(metric, SAMPLE_TIMES);
    if (!own || !own->values || own->count < LEAST_REPETITIONS)
        return false;
    for (size_t i = 0; i < state->metric_count; i++) {
        const SampleSource *times = metric_source(&state->metrics[i], SAMPLE_TIMES);
        if (state->metrics[i].info->unit != UNIT_SECONDS || !times || !times->values ||
            times->count != own->count)
            continue;
        double variation = log_spread(NULL, times, 1);
        if (variation > LEAST_VARIATION &&
            log_spread(own->values, times, 1) < LOOSE_FIT * variation)
            return true;
    }
    return false;
}

static double log_change(const Metric *ref, const Metric *cmp) {
    return log(metric_mean_or_value(cmp) / metric_mean_or_value(ref));
}

static void vote_by_change(Ballot *ballot, double change, double time_change) {
    double size = fabs(time_change);
    if (!(size > LEAST_VARIATION))
        return;
    if (fabs(change + time_change) <= size * (size >= LARGE_VARIATION ? LOOSE_FIT : CLOSE_FIT))
        ballot->votes[DERIVED_INVERSELY]++;
    else if (fabs(change - time_change) <= size * CLOSE_FIT)
        ballot->votes[DERIVED_PROPORTIONALLY]++;
    else if (size >= LARGE_VARIATION)
        ballot->votes[NOT_DERIVED]++;
}

static void vote(Ballot *ballot, const Row *row, const char *name) {
    const Metric *metrics[SIDE_COUNT], *times[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        metrics[side] = state_find_metric(row->states[side], name);
        if (!metrics[side] || metrics[side]->info->preference ||
            (metrics[side]->info->basis != BASIS_NOTHING && !metrics[side]->info->is_unsure))
            return;
        times[side] = state_main_metric(row->states[side]);
        if (is_inverse_in_repetitions(row->states[side], metrics[side])) {
            ballot->votes[DERIVED_INVERSELY]++;
            return;
        }
    }
    if (times[CMP] && times[CMP]->info->unit == UNIT_SECONDS)
        vote_by_change(ballot, log_change(metrics[REF], metrics[CMP]),
                       log_change(times[REF], times[CMP]));
}

static Derivation winner_of(const Ballot *ballot) {
    Derivation winner = NOT_DERIVED;
    for (Derivation other = 0; other < DERIVATION_COUNT; other++)
        winner = ballot->votes[other] > ballot->votes[winner] ? other : winner;
    return winner;
}

Derivation derivation_by_vote(const Group *const *groups, size_t group_count, const char *metric) {
    Ballot ballot = {{0}};
    for (size_t g = 0; g < group_count; g++)
        for (size_t r = 0; r < groups[g]->row_count; r++)
            vote(&ballot, &groups[g]->rows[r], metric);
    return winner_of(&ballot);
}

Derivation derivation_in_row(const Row *row, const char *metric) {
    Ballot ballot = {{0}};
    vote(&ballot, row, metric);
    return winner_of(&ballot);
}

MetricInfo metric_after_vote(const MetricInfo *info, Derivation derivation) {
    MetricInfo voted = *info;
    if (derivation == NOT_DERIVED)
        return voted;
    if (info->basis != BASIS_NOTHING) {
        voted.is_unsure &= (derivation == DERIVED_INVERSELY) != (info->direction == MORE_IS_BETTER);
        return voted;
    }
    voted.is_unsure = false;
    voted.basis = BASIS_TIMING;
    voted.derivation = derivation;
    voted.unit = UNIT_NONE;
    voted.is_tally = false;
    if (derivation == DERIVED_INVERSELY && !info->is_overridden)
        voted.direction = MORE_IS_BETTER;
    return voted;
}
