// The judgement of the mean difference between two variants over several states. It pools their
// noise as a finding does: a state's own part shrinks with their number, and the part that a
// benchmark's states share does not. Plain values.
#pragma once

#include "core/judge/standing.h"

// The noise of one variant, summed over states. All zeros is that of none.
typedef struct {
    double margin, own;
    struct {
        double current;  // the standard errors in the benchmark that was added last
        double variance; // of the sums in those before it
    } shared, unsteady;
    const DeviceMatch *benchmark;
} PooledNoise;

// The states of one benchmark should be added together.
void pooled_add(PooledNoise *pooled, const DeviceMatch *benchmark, const Uncertainty *noise);

// How many standard errors a difference must be.
typedef struct {
    double steady, unsteady; // see noise_unsteady_critical
    double interval;         // the half-width of a 95% interval
} Criticals;

// For differences among these states, of which so many are tested at once.
Criticals criticals_for(const Standing *const *standings, size_t count, size_t tests);

// Sums over the states in which two variants are compared.
typedef struct {
    double count, tolerance;
    double gain; // of the first over the second, by their net losses
    PooledNoise noise[2];
} Difference;

// Whether the first is better by the tolerance on average, and beyond the noise.
bool difference_is_clear(const Difference *difference, const Criticals *criticals);
// The end of the mean gain's 95% interval that is farther from zero, as a logarithm.
double difference_reach(const Difference *difference, const Criticals *criticals);
