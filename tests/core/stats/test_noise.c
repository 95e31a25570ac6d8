#include "core/base/number.h"
#include "core/stats/noise.h"
#include "tests/support/support.h"

#include <math.h>

enum { MOST_RUNS = 16, STATES = 600, STATES_A_BENCHMARK = 10 };

static Contrast contrast_from(NoiseKind kind, const double *levels, size_t earlier, size_t count) {
    RunFigures runs[MOST_RUNS];
    for (size_t i = 0; i < count; i++)
        runs[i] = (RunFigures){levels[i], 0.01, 0, NAN};
    return contrast_of(kind, runs, earlier, count);
}

// By the prior alone, as the one state of a suite.
static Change by_prior(Contrast contrast) {
    NoiseModel model = {{{1, 1, 1, 1}, {1, 1, 1, 1}}, .tests = 1, .benchmarks = 1};
    Change change;
    noise_apply(&model, &(NoiseGroup){&contrast, &change, 1});
    return change;
}

static bool stands_out(Change change) {
    return fabs(change.estimate - change.clock) >= change.margin;
}

// Winsorised, the samples are 2, 2, 3 ... 8, 9, 9, whose variance is 66.5 / 9.
Test(noise, a_run_is_its_trimmed_mean) {
    double values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1000};
    RunFigures run = run_figures(&(Distribution){values, COUNT_OF(values)});
    cr_expect_float_eq(run.level, 5.5, 1e-12);
    cr_expect_float_eq(run.spread, sqrt(66.5 / 9) / 0.8 / 5.5, 1e-12);
    cr_expect_float_eq(run.error, run.spread / sqrt(10), 1e-12);
    run = run_figures(&(Distribution){values, 2});
    cr_expect(run.level == 1.5 && isnan(run.spread) && isnan(run.error));
}

// A run's variance is 0.01^2 + (0.4 * 0.01)^2, and t for 3 degrees of freedom is 3.182.
Test(noise, single_runs_have_the_variance_of_the_model) {
    Change change = by_prior(contrast_from(NOISE_OTHER, (double[]){100, 110}, 1, 2));
    cr_expect_float_eq(change.estimate, log(1.1), 1e-12);
    cr_expect_float_eq(change.own + change.shared, 2 * 1.16e-4, 1e-12);
    cr_expect_float_eq(change.high - change.estimate, 3.182 * sqrt(2 * 1.16e-4), 1e-5);
    cr_expect_float_eq(change.estimate - change.low, change.high - change.estimate, 1e-12);
}

// The runs' own squares sum to 4 * 0.02^2, with 2 degrees of freedom against the prior's 2.5.
Test(noise, repeated_runs_moderate_it) {
    double levels[] = {exp(-0.02), exp(0.02), exp(0.08), exp(0.12)};
    Change change = by_prior(contrast_from(NOISE_OTHER, levels, 2, 4));
    cr_expect_float_eq(change.estimate, 0.1, 1e-12);
    cr_expect_float_eq(change.freedom, 4.5, 1e-12);
    cr_expect_float_eq(change.own + change.shared, (2.5 * 1.16e-4 + 16e-4) / 4.5, 1e-12);
}

Test(noise, one_bad_round_on_either_side_hides_no_change) {
    for (size_t bad = 0; bad < 8; bad++) {
        for (int doublings = 0; doublings < 8; doublings++) {
            double levels[] = {100, 100, 100, 100, 120, 120, 120, 120};
            levels[bad] = ldexp(140, doublings);
            Change change = by_prior(contrast_from(NOISE_OTHER, levels, 4, 8));
            cr_expect(stands_out(change));
            cr_expect(change.low < log(1.2) && log(1.2) < change.high);
        }
    }
}

Test(noise, two_levels_that_both_sides_take_are_no_change) {
    double levels[] = {100, 100, 100, 120, 120, 120, 120, 100};
    cr_expect_not(stands_out(by_prior(contrast_from(NOISE_OTHER, levels, 4, 8))));
}

static Change with_clock(double time, double clock) {
    RunFigures runs[] = {{1e-3, 0.001, 0, 1e9}, {time * 1e-3, 0.001, 0, clock * 1e9}};
    return by_prior(contrast_of(NOISE_GPU_TIME, runs, 1, 2));
}

Test(noise, the_interval_spans_time_and_cycles) {
    Change pure = with_clock(1.25, 0.8), part = with_clock(1.5, 0.8), masked = with_clock(1, 1.25);
    cr_expect_float_eq(pure.clock, log(1.25), 1e-12);
    cr_expect(!stands_out(pure) && pure.low < 0 && pure.high > log(1.25));
    cr_expect_float_eq(part.estimate - part.clock, log(1.2), 1e-12);
    cr_expect(stands_out(part));
    cr_expect(masked.clock == 0 && masked.low < 0 && masked.high > log(1.25));
    cr_expect_eq(with_clock(1.25, 0.998).clock, 0);
}

// A synthetic suite of GPU times from 5 us to 5 ms.

typedef struct {
    size_t runs;             // a side
    double time, share;      // the standard deviations of its normal noise
    double (*truth)(size_t); // each state's change
} Recipe;

typedef struct {
    double covered, standing_out, reach; // shares of the states, and their mean half-width
} Outcome;

// Box and Muller's transform of a linear congruential generator.
static double normal(uint64_t *seed) {
    double uniform[2];
    for (size_t i = 0; i < 2; i++) {
        *seed = *seed * 6364136223846793005U + 1442695040888963407U;
        uniform[i] = ((double)(*seed >> 33) + 0.5) / 0x1p31;
    }
    return sqrt(-2 * log(uniform[0])) * cos(2 * M_PI * uniform[1]);
}

static Contrast draw_state(Recipe recipe, size_t state, uint64_t *seed) {
    double levels[MOST_RUNS], time = 5e-6 * pow(1000, (double)(state % 10) / 9);
    for (size_t i = 0; i < 2 * recipe.runs; i++) {
        double level = time * exp(i < recipe.runs ? 0 : recipe.truth(state));
        levels[i] = level + hypot(recipe.time, recipe.share * level) * normal(seed);
    }
    return contrast_from(NOISE_GPU_TIME, levels, recipe.runs, 2 * recipe.runs);
}

static Outcome simulate(Recipe recipe) {
    Contrast contrasts[STATES];
    Change changes[STATES];
    NoiseGroup groups[STATES / STATES_A_BENCHMARK];
    uint64_t seed = 1;
    for (size_t i = 0; i < STATES; i++)
        contrasts[i] = draw_state(recipe, i, &seed);
    for (size_t i = 0; i < STATES; i += STATES_A_BENCHMARK)
        groups[i / STATES_A_BENCHMARK] =
            (NoiseGroup){contrasts + i, changes + i, STATES_A_BENCHMARK};
    NoiseModel model = noise_fit(groups, COUNT_OF(groups));
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        noise_apply(&model, &groups[i]);
    Outcome sum = {0};
    for (size_t i = 0; i < STATES; i++) {
        sum.covered += changes[i].low <= recipe.truth(i) && recipe.truth(i) <= changes[i].high;
        sum.standing_out += stands_out(changes[i]);
        sum.reach += changes[i].high - changes[i].estimate;
    }
    return (Outcome){sum.covered / STATES, sum.standing_out / STATES, sum.reach / STATES};
}

static double unchanged(size_t state) {
    (void)state;
    return 0;
}

static double all_slower(size_t state) {
    return 0.01 + 0.3 * (double)(state % 97) / 97;
}

static double both_ways(size_t state) {
    return state % 2 ? all_slower(state) : -all_slower(state);
}

Test(noise, the_scale_is_learned_from_the_suite) {
    const Recipe recipes[] = {{1, 0.07e-6, 0.001, unchanged}, {1, 0.4e-6, 0.001, unchanged},
                              {1, 0.05e-6, 0.007, unchanged}, {2, 0.4e-6, 0.02, unchanged},
                              {4, 0.01e-6, 0.03, unchanged},  {4, 0.4e-6, 0.001, unchanged}};
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        Outcome outcome = simulate(recipes[i]);
        cr_expect(outcome.covered > 0.92 && outcome.covered < 0.995, "%zu: %g", i, outcome.covered);
        cr_expect_eq(outcome.standing_out, 0, "%zu", i);
    }
}

Test(noise, a_suite_in_which_everything_changed_is_not_taken_for_noisy) {
    double usual = simulate((Recipe){1, 0.07e-6, 0.001, unchanged}).reach;
    for (int i = 0; i < 2; i++) {
        Outcome outcome = simulate((Recipe){1, 0.07e-6, 0.001, i ? both_ways : all_slower});
        cr_expect_lt(outcome.reach, 2 * usual, "%d: %g for %g", i, outcome.reach, usual);
        cr_expect_gt(outcome.standing_out, 0.85, "%d: %g", i, outcome.standing_out);
    }
}
