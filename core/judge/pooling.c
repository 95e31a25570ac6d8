#include "core/judge/pooling.h"

#include "core/judge/judgement.h"
#include "core/stats/student.h"

void pooled_add(PooledNoise *pooled, const DeviceMatch *benchmark, const Uncertainty *noise) {
    if (benchmark != pooled->benchmark) {
        pooled->shared.variance += square(pooled->shared.current);
        pooled->unsteady.variance += square(pooled->unsteady.current);
        pooled->shared.current = pooled->unsteady.current = 0;
        pooled->benchmark = benchmark;
    }
    pooled->margin += noise->margin;
    pooled->own += noise->own;
    pooled->shared.current += noise->shared;
    pooled->unsteady.current += noise->unsteady;
}

Criticals criticals_for(const Standing *const *standings, size_t count, size_t tests) {
    double freedom = 0, noisy = 0;
    bool has_repeats = true;
    for (size_t i = 0; i < count; i++) {
        const Entry *best = standings[i]->best;
        if (!best || best->noise.freedom == 0)
            continue;
        freedom += best->noise.freedom;
        noisy++;
        has_repeats &= best->noise.unsteady == 0 && best->figures.count > 1;
    }
    if (noisy == 0)
        return (Criticals){0};
    double alpha = (has_repeats ? REPEATED_ALPHA : SINGLE_ALPHA) / (double)tests;
    return (Criticals){student_critical(alpha, freedom / noisy), noise_unsteady_critical(tests),
                       student_critical(0.05, freedom / noisy)};
}

// Each variant's noise is that of its difference from the best, so two variants' difference has the
// mean of their variances.
static double variance_of(const Difference *difference, bool is_unsteady) {
    double sum = 0;
    for (const PooledNoise *each = difference->noise; each < difference->noise + 2; each++) {
        sum += each->own + each->shared.variance + square(each->shared.current);
        if (is_unsteady)
            sum += each->unsteady.variance + square(each->unsteady.current);
    }
    return sum / 2 / square(difference->count);
}

// States that are each beyond their own margins need no pooling.
bool difference_is_clear(const Difference *difference, const Criticals *criticals) {
    double count = difference->count;
    double margin = (difference->noise[0].margin + difference->noise[1].margin) / 2 / count;
    double steady = variance_of(difference, false), unsteady = variance_of(difference, true);
    if (count > 1)
        margin =
            lesser(margin, greater(criticals->steady * sqrt(steady),
                                   unsteady > steady ? criticals->unsteady * sqrt(unsteady) : 0));
    return change_is_clear(difference->gain / count, margin, difference->tolerance / count);
}

double difference_reach(const Difference *difference, const Criticals *criticals) {
    return fabs(difference->gain) / difference->count +
           criticals->interval * sqrt(variance_of(difference, false));
}
