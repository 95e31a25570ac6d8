// One hand-made row for each reason code, and the edges of the other two rules.
#include "tests/support/support.h"

#include <math.h>

#define QUARTILES \
    (1U << STAT_Q1 | 1U << STAT_MEDIAN | 1U << STAT_Q3 | 1U << STAT_IQR | 1U << STAT_IQR_RELATIVE)

static Measurement ref, cmp;
static Thresholds thresholds;

static void start(double shift, double spread) {
    ref = measurement(1e-3, spread);
    cmp = measurement(1e-3 * (1 + shift), spread);
    thresholds = (Thresholds){0};
}

static void without_samples(void) {
    ref.hides_times = true;
    ref.sample_clock = 0;
}

static void expect_robust(Status status, const char *code) {
    Verdict verdict = judge(&ref, &cmp, &rule_robust, thresholds);
    cr_expect_str_eq(reason_info(verdict.reason)->code, code);
    cr_expect_eq(verdict.status, status, "%s is %s", code, status_word(verdict.status));
}

static Status status_by(const Rule *rule) {
    return judge(&ref, &cmp, rule, thresholds).status;
}

Test(robust, no_data) {
    start(0, 0.001);
    cmp.hides_times = true;
    measurement_set(&cmp, STAT_MEAN, 0);
    measurement_set(&cmp, STAT_MEDIAN, 0);
    expect_robust(STATUS_UNKNOWN, "timing_center_nonpositive");
    measurement_set(&cmp, STAT_MEDIAN, NAN);
    expect_robust(STATUS_UNKNOWN, "timing_center_nonfinite");
    cmp.overridden = 0;
    cmp.omitted = 1U << STAT_MEAN | 1U << STAT_MEDIAN;
    expect_robust(STATUS_UNKNOWN, "timing_center_missing");
    cmp.count = 0;
    expect_robust(STATUS_UNKNOWN, "gpu_timing_summaries_missing");
    ref.skip_reason = "";
    expect_robust(STATUS_UNKNOWN, "state_skipped");
    cmp.skip_reason = "too";
    expect_robust(STATUS_SKIP, "state_skipped");
}

Test(robust, a_gap_must_show_in_the_samples_cycles) {
    start(0.1, 0.001);
    expect_robust(STATUS_SLOW, "clear_gap_confirmed_by_bulk_cycles");
    cmp.sample_clock = 1e9 / 1.1;
    expect_robust(STATUS_AMBG, "bulk_cycle_gap_not_confirmed");
    cmp.sample_clock = 0.5e9;
    expect_robust(STATUS_AMBG, "bulk_cycle_gap_not_confirmed");
    cmp.sample_clock = -1;
    expect_robust(STATUS_AMBG, "bulk_cycle_data_unusable");
}

Test(robust, a_gap_without_samples) {
    start(-0.04, 0.001);
    without_samples();
    expect_robust(STATUS_FAST, "clear_gap_confirmed_by_summary_cycles");
    cmp.clock = 1.04e9;
    expect_robust(STATUS_AMBG, "summary_cycle_gap_not_confirmed");
    cmp.clock = -1;
    expect_robust(STATUS_AMBG, "invalid_clock_rate");
    cmp.clock = 0;
    expect_robust(STATUS_AMBG, "missing_clock_rate");
    thresholds.preset = PRESET_PERMISSIVE;
    expect_robust(STATUS_FAST, "clear_gap_without_clock");
}

Test(robust, intervals_that_are_not_alike) {
    start(0.006, 0.02);
    expect_robust(STATUS_AMBG, "centers_not_close");
    start(0.003, 0.001);
    expect_robust(STATUS_AMBG, "weak_interval_overlap");
    measurement_set(&cmp, STAT_IQR_RELATIVE, INFINITY);
    expect_robust(STATUS_AMBG, "noise_unavailable");
    start(0, 0.001);
    cmp.hides_times = true;
    measurement_set(&cmp, STAT_MIN, 1);
    expect_robust(STATUS_AMBG, "missing_interval");
}

Test(robust, the_same_by_summaries) {
    start(0, 0.03);
    without_samples();
    expect_robust(STATUS_AMBG, "noise_too_high");
    start(0, 0.005);
    without_samples();
    expect_robust(STATUS_SAME, "same_confirmed_by_cycles");
    cmp.clock = 1.1e9;
    expect_robust(STATUS_AMBG, "cycle_same_not_confirmed");
    cmp.clock = 0;
    expect_robust(STATUS_SAME, "same_without_clock_rate");
}

Test(robust, the_same_by_samples) {
    start(0, 0.03);
    expect_robust(STATUS_SAME, "bulk_same");
    cmp.sample_clock = 1.1e9;
    expect_robust(STATUS_AMBG, "bulk_cycle_support_mismatch");
    cmp.sample_clock = NAN;
    expect_robust(STATUS_AMBG, "bulk_cycle_data_unusable");
    cmp.sample_clock = 0;
    expect_robust(STATUS_SAME, "bulk_time_same_confirmed_by_summary_cycles");
    cmp.clock = 0;
    expect_robust(STATUS_SAME, "bulk_time_same_without_cycles");
    for (size_t i = 90; i < cmp.count; i++)
        cmp.times[i] *= 1.5;
    expect_robust(STATUS_AMBG, "bulk_time_support_mismatch");
    cmp.times[100] = INFINITY;
    expect_robust(STATUS_AMBG, "bulk_time_data_unusable");
}

Test(robust, quartiles_come_from_samples_before_the_mean_form_is_used) {
    start(0, 0.01);
    cmp.omitted = QUARTILES;
    Estimate estimate = judge(&ref, &cmp, &rule_robust, thresholds).sides[CMP];
    cr_expect(estimate.is_median && estimate.interval.high == cmp.times[75]);
    cmp.hides_times = true;
    Verdict verdict = judge(&ref, &cmp, &rule_robust, thresholds);
    cr_expect(!verdict.sides[REF].is_median && !verdict.sides[CMP].is_median);
}

Test(gap, needs_a_clock_and_never_says_same) {
    start(0, 0.001);
    cr_expect_eq(status_by(&rule_gap), STATUS_AMBG);
    start(1, 0.001);
    cmp.sample_clock = -1;
    cr_expect_eq(status_by(&rule_gap), STATUS_SLOW, "sidecars play no part");
    cmp.omitted = QUARTILES | 1U << STAT_STDEV;
    cr_expect_eq(status_by(&rule_gap), STATUS_AMBG, "a stdev is never derived");
    cmp.omitted = 1U << STAT_CLOCK;
    cr_expect_eq(status_by(&rule_gap), STATUS_AMBG);
}

Test(noise, takes_the_smaller_noise) {
    start(0.02, 0.001);
    measurement_set(&ref, STAT_STDEV_RELATIVE, 0.5);
    cr_expect_eq(status_by(&rule_noise), STATUS_SLOW);
    measurement_set(&cmp, STAT_STDEV_RELATIVE, 0.021);
    cr_expect_eq(status_by(&rule_noise), STATUS_SAME);
    measurement_set(&cmp, STAT_STDEV_RELATIVE, 0);
    cr_expect_eq(status_by(&rule_noise), STATUS_UNKNOWN);
}
