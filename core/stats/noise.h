// The noise model: how far a change that was measured between two sides may be from the true one.
// nvtui-verdicts(7) names the methods and says where they fail.
//
// It works in three steps. Each run is reduced to RunFigures, and each state's runs to a Contrast;
// both need nothing but that state. Then one NoiseModel is fitted to all the contrasts. Last, the
// model turns each benchmark's contrasts into Changes. Every change is the natural logarithm of
// the later side over the earlier one. The model treats a rise and a fall alike, and the order of
// the states does not matter to it. Nothing here owns a pointer.
#pragma once

#include "core/stats/distribution.h"

#include <stdbool.h>
#include <stdint.h>

// The chance that noise passes for a change anywhere in a suite, with one run a side and with many.
#define SINGLE_ALPHA 0.05
#define REPEATED_ALPHA 0.001

// Each kind has a prior and a fit of its own.
typedef enum {
    NOISE_GPU_TIME,
    NOISE_OTHER, // a time on the host, or any other figure that varies from run to run
    NOISE_FITTED_KINDS,
    NOISE_EXACT = NOISE_FITTED_KINDS, // a count or a size
    NOISE_UNMEASURED,
} NoiseKind;

// The variance components of the logarithm of one run's level.
typedef enum {
    TERM_FIXED,    // a fixed time, such as the latency of a launch
    TERM_LAUNCHES, // the same for each of many launches, so it grows with the time up to a limit
    TERM_SHARE,    // a share of the level
    TERM_SPREAD,   // a share of the spread of the run's own samples
    TERM_COUNT,
} NoiseTerm;

typedef struct {
    double level;  // positive; in seconds for a GPU time
    double spread; // a robust standard deviation of its samples, over the level; NAN if unknown
    double error;  // the level's standard error from sampling, over the level; NAN if unknown
    double clock;  // the mean clock rate, if the level is a time that may follow it; else NAN
} RunFigures;

// All that the model needs to know of one state's runs.
typedef struct {
    NoiseKind kind;
    uint32_t key; // a hash of the state, by which the fit draws its sample from a large suite
    double change;
    double clock;     // the change that the clocks alone would cause in a compute-bound time
    double rounding;  // the most of the change that the rounding of the levels may have caused
    double levels[2]; // of the two sides: the geometric means that `change` compares
    double weight;    // 1/m + 1/n for m and n runs: a run's variance times this is the change's
    double variance, freedom; // of the runs around their sides' means; 0 for one run a side
    double terms[TERM_COUNT]; // of one run, before the fit scales them
    bool is_sequential;       // how many runs there are depended on what the earlier ones showed
    bool is_traced;           // see contrast_set_traced
    double sampling;          // one run's variance from sampling, which no fit scales
} Contrast;

typedef struct {
    double estimate;  // NAN, like all the rest, for an unmeasured contrast
    double clock;     // the part of the estimate that a change of clock explains
    double low, high; // the 95% interval
    // The least size of `estimate - clock` that is too large for noise among this many states.
    double margin;
    // The same if the suite is no noisier than usual. Single runs cannot tell a noisy machine from
    // many real changes in both directions, so a change between the two margins may be either.
    double usual_margin;
    double drift;    // the half-width that the interval would have in an unsteady benchmark; or 0
    double own;      // the part of the estimate's variance that pooling states reduces
    double shared;   // the part that a benchmark's states have in common
    double unsteady; // what `shared` would gain if the benchmark drifted far more than most
    double freedom;  // of `own + shared`
} Change;

// The states of one benchmark.
typedef struct {
    Contrast *contrasts;
    Change *changes; // one for each contrast
    size_t count;
} NoiseGroup;

typedef struct {
    double tail, freedom, value;
} Quantile;

enum { CACHED_QUANTILES = 64 };

typedef struct {
    double scales[NOISE_FITTED_KINDS][TERM_COUNT]; // the fitted variances over the prior's
    double correlations[NOISE_FITTED_KINDS];       // between a benchmark's states, in single runs
    size_t tests, benchmarks;                      // how many can raise a false alarm
    Quantile quantiles[CACHED_QUANTILES];
} NoiseModel;

// The 10% trimmed mean, and its standard error by Tukey and McLaughlin. The clock is left NAN.
RunFigures run_figures(const Distribution *samples);

// The first `earlier_count` of the runs are the earlier side, and the rest the later. Each side
// needs at least one, and `kind` must be a fitted one.
Contrast contrast_of(NoiseKind kind, const RunFigures *runs, size_t earlier_count, size_t count);

// For times that a profiler took on the GPU itself. They lack the latency of a launch, which is
// most of a short benchmark's noise and of an unsteady one's drift.
void contrast_set_traced(Contrast *contrast);

NoiseModel noise_fit(const NoiseGroup *groups, size_t count);
// What several fits to pairs on one machine have in common: the lower quartile of each scale, since
// with single runs real differences inflate some. There must be one.
NoiseModel noise_model_common(const NoiseModel *models, size_t count);
// Takes the other's fit, and keeps its own cache.
void noise_model_adopt(NoiseModel *model, const NoiseModel *other);
// Equal for models that give the same changes.
uint64_t noise_model_hash(const NoiseModel *model);
// Fills the group's changes. It updates the model's cache, so threads cannot share a model.
void noise_apply(NoiseModel *model, const NoiseGroup *group);

// What the model expects of one run, before the state's own runs are seen.
typedef struct {
    double variance, freedom;
} RunPrior;

// Fills one for each of the group's contrasts. An exact number gets a variance near zero.
void noise_priors(const NoiseModel *model, const NoiseGroup *group, RunPrior *priors);

// How many times sqrt(own + shared + unsteady) a change must be, if it is not to pass for the drift
// of an unsteady one among this many benchmarks.
double noise_unsteady_critical(size_t benchmarks);

// Spiegelhalter's predictive power, by which a sequential trial stops for futility: the probability
// that, with `added` more runs a side, the change will be either within the allowance or clearly
// beyond the tolerance; both are fractions. `change` is what the model made of the contrast.
double predictive_power(const NoiseModel *model, const Contrast *contrast, const Change *change,
                        double tolerance, double allowance, double added);
