#include "core/judge/samples.h"
#include "core/stats/distribution.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

enum { COUNT = 300, TRIALS = 200 };

static double bell(Random *random) {
    return sqrt(-2 * log(1 - random_real(random))) * cos(2 * M_PI * random_real(random));
}

static Measurement steady(Random *random, double noise) {
    Measurement made = {.count = COUNT};
    for (size_t i = 0; i < COUNT; i++)
        made.times[i] = 1e-4 * exp(noise * bell(random));
    return made;
}

static void stretch(Measurement *made, size_t from, size_t to, double factor) {
    for (size_t i = from; i < to; i++)
        made->times[i] *= factor;
}

// `clocks` may be NULL.
static Symptoms symptoms_of(const Measurement *made, const double *clocks) {
    Judged judged = judged_new(made, made, (Criteria){.rule = &rule_gap});
    Samples samples;
    samples_init(&samples, judged.row);
    samples_load_both(&samples, SCALE_TIME);
    if (clocks)
        samples.sides[CMP].values[SAMPLE_CLOCKS] =
            memcpy(mem_zeroed(COUNT, sizeof *clocks), clocks, COUNT * sizeof *clocks);
    Symptoms found = symptoms_find(&samples, CMP, timer_tick(samples.sorted[SCALE_TIME]));
    samples_release(&samples);
    judged_release(&judged);
    return found;
}

static size_t count_of(Symptoms found) {
    Strings phrases = {0};
    symptoms_describe(&found, UNIT_SECONDS, &phrases);
    size_t count = phrases.count;
    strings_release(&phrases);
    return count;
}

Test(symptoms, steady_samples_have_none_however_noisy_or_skewed) {
    Random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        Measurement made = steady(&random, 0.001 * (1 + trial));
        cr_expect_eq(count_of(symptoms_of(&made, NULL)), 0, "trial %d", trial);
    }
}

Test(symptoms, two_modes) {
    Random random = {2};
    Measurement made = steady(&random, 0.005);
    for (size_t i = 0; i < COUNT; i += 4)
        made.times[i] *= 1.1;
    Symptoms found = symptoms_of(&made, NULL);
    cr_expect(count_of(found) == 1 && fabs(found.upper_share - 0.25) < 0.04);
    cr_expect_float_eq(found.modes[1] / found.modes[0], 1.1, 0.01);
}

Test(symptoms, drift_and_warm_up) {
    Random random = {3};
    Measurement drifting = steady(&random, 0.003), cold = drifting;
    for (size_t i = 0; i < COUNT; i++)
        drifting.times[i] *= 1 + 0.05 * (double)i / COUNT;
    stretch(&cold, 0, 12, 1.2);
    Symptoms drift = symptoms_of(&drifting, NULL), warm_up = symptoms_of(&cold, NULL);
    cr_expect(count_of(drift) == 1 && fabs(drift.drift - 0.04) < 0.005);
    cr_expect(count_of(warm_up) == 1 && fabs(warm_up.warm_up - 0.2) < 0.02);
}

Test(symptoms, a_clock_that_falls_is_throttled_and_one_that_rises_is_not) {
    Random random = {4};
    Measurement made = steady(&random, 0.003);
    double falling[COUNT], rising[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        falling[i] = i < 200 ? 2e9 : 1.5e9;
        rising[i] = i < 100 ? 1.5e9 : 2e9;
    }
    Symptoms found = symptoms_of(&made, falling);
    cr_expect(found.clocks[0] == 2e9 && found.clocks[1] == 1.5e9);
    cr_expect_float_eq(found.throttled_share, 1 / 3.0, 1e-9);
    cr_expect_eq(count_of(symptoms_of(&made, rising)), 0);
}

Test(symptoms, a_clock_that_is_only_measured_badly_is_not_throttled) {
    Random random = {4};
    Measurement made = steady(&random, 0.003);
    double jittery[COUNT], dipping[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        jittery[i] = 1.8e9 * (1 + 0.15 * (random_real(&random) - random_real(&random)));
        dipping[i] = random_real(&random) < 0.4 ? 1.5e9 : 2e9;
    }
    cr_expect_eq(count_of(symptoms_of(&made, jittery)), 0);
    cr_expect_float_eq(symptoms_of(&made, dipping).throttled_share, 0.4, 0.1);
}

Test(symptoms, neighbouring_ticks_are_a_coarse_timer_and_not_two_modes) {
    Measurement made = {.count = COUNT};
    for (size_t i = 0; i < COUNT; i++)
        made.times[i] = 1.024e-6 * (i % 3 ? 4 : 5);
    Symptoms found = symptoms_of(&made, NULL);
    cr_expect(count_of(found) == 1 && fabs(found.coarseness - 0.25) < 1e-6);
    made.count = 7;
    cr_expect_eq(symptoms_of(&made, NULL).few, 7);
}
