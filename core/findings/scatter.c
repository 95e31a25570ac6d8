#include "core/findings/scatter.h"

#include "core/base/quantile.h"

#include <math.h>

enum { LONGEST_STRIDE = 8, FEWEST_PAIRS = 3 };

static const double MEDIAN_DEVIATION = 0.6745; // of a standard normal variable
static const double LEAST_FACTOR = 0.5;
// Neighbours share some of their drift, but not enough to agree this many times better.
static const double NEIGHBOURLINESS = 4;
// Steady rows that differ by more than this differ because the code does.
static const double MOST_SCATTER = 0.1;

static RowKind kind_of(const Observation *observation, double least_drift) {
    return observation->expected > square(3 * least_drift) ? ROWS_NOISY : ROWS_STEADY;
}

typedef struct {
    const Observation *observations;
    size_t count;
    double least_drift;
    RowKind kind;
    double *values;
} Sample;

// Each of these three fills the values from the rows of one kind.
static size_t gather_changes(const Sample *sample, double *weight) {
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const Observation *observation = &sample->observations[i];
        if (kind_of(observation, sample->least_drift) == sample->kind) {
            sample->values[count++] = observation->change;
            *weight += 1 / observation->expected;
        }
    }
    return count;
}

static size_t gather_deviations(const Sample *sample, double center) {
    size_t count = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const Observation *observation = &sample->observations[i];
        if (kind_of(observation, sample->least_drift) == sample->kind)
            sample->values[count++] = square(observation->change - center) / observation->expected;
    }
    return count;
}

static size_t gather_steps(const Sample *sample, size_t stride) {
    size_t count = 0;
    for (size_t i = stride; i < sample->count; i++) {
        const Observation *a = &sample->observations[i - stride], *b = &sample->observations[i];
        if (kind_of(a, sample->least_drift) == sample->kind &&
            kind_of(b, sample->least_drift) == sample->kind)
            sample->values[count++] = square(a->change - b->change) / (a->expected + b->expected);
    }
    return count;
}

// Where most rows changed, and not alike, only rows that lie in one region agree. They are next to
// each other, or as far apart as the last axis is long.
static double least_step(const Sample *sample) {
    double least = INFINITY;
    for (size_t stride = 1; stride <= LONGEST_STRIDE; stride++) {
        size_t count = gather_steps(sample, stride);
        if (count >= FEWEST_PAIRS)
            least = lesser(least, value_at_rank(sample->values, count, count / 2));
    }
    return least;
}

// The median is one of the rows, so its own deviation is passed over.
static double factor_of(const Sample *sample, double median) {
    size_t count = gather_deviations(sample, median);
    double seen = value_at_rank(sample->values, count, count / 2);
    if (seen > 1)
        seen = lesser(seen, median_of(sample->values, gather_deviations(sample, 0)));
    if (seen > square(NEIGHBOURLINESS * LEAST_FACTOR))
        seen = lesser(seen, square(NEIGHBOURLINESS) * least_step(sample));
    return greater(sqrt(seen) / MEDIAN_DEVIATION, LEAST_FACTOR);
}

Scatter scatter_of(const Observation *observations, size_t count, double least_drift,
                   double *spare) {
    Scatter scatter = {least_drift, .factors = {1, 1}};
    double total_weight = 0;
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        Sample sample = {observations, count, least_drift, kind, spare};
        double weight = 0;
        size_t size = gather_changes(&sample, &weight);
        if (!size)
            continue;
        double median = median_of(spare, size);
        scatter.factors[kind] = factor_of(&sample, median);
        scatter.evidence[kind] = size - 1;
        total_weight += weight;
        scatter.center += (median - scatter.center) * weight / total_weight;
    }
    return scatter;
}

double blend(double seen, double times, double assumed, double assumed_times) {
    return assumed * pow(seen / assumed, times / (times + assumed_times));
}

// A few rows can agree by luck, so it takes more of them to show quiet than to show noise.
Scatter scatter_with_borrowed(Scatter scatter, const double borrowed[ROW_KINDS]) {
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        double own = scatter.factors[kind], rows = (double)scatter.evidence[kind];
        scatter.factors[kind] = blend(own, rows, borrowed[kind], own > borrowed[kind] ? 1 : 12);
    }
    return scatter;
}

double scatter_variance(const Scatter *scatter, const Observation *observation) {
    double factor = scatter->factors[kind_of(observation, scatter->least_drift)];
    return clamp(square(factor) * observation->expected, observation->least,
                 4 * observation->expected + square(MOST_SCATTER));
}
