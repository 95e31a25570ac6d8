// What must hold for any pair of measurements, tried on seeded random ones.
#include "tests/support/support.h"

#include <math.h>

enum { ROUNDS = 3000 };

static bool chance(Random *random, double probability) {
    return random_real(random) < probability;
}

static Measurement random_measurement(Random *random, double center, double spread) {
    Measurement made = {.count = 5 + random_below(random, 200), .clock = 1e9};
    for (size_t i = 0; i < made.count; i++)
        made.times[i] = round(center * (1 + spread * pow(random_real(random), 2)) / 32e-9) * 32e-9;
    made.clock *= chance(random, 0.1) ? 0.9 : 1;
    made.sample_clock = chance(random, 0.8) ? made.clock : chance(random, 0.8) ? 0 : -1;
    made.hides_times = chance(random, 0.2);
    for (Stat stat = STAT_MIN; stat <= STAT_CLOCK; stat++) {
        made.omitted |= (unsigned)chance(random, 0.05) << stat;
        if (chance(random, 0.01))
            measurement_set(&made, stat, chance(random, 0.5) ? NAN : 0);
    }
    return made;
}

static void random_pair(Random *random, Measurement sides[SIDE_COUNT]) {
    static const double shifts[] = {0, 0, 0.002, 0.01, -0.03, 0.3, -0.5};
    double center = pow(10, -5 + 4 * random_real(random)),
           spread = pow(10, -3.5 + 2.5 * random_real(random));
    sides[REF] = random_measurement(random, center, spread);
    center *= 1 + shifts[random_below(random, COUNT_OF(shifts))];
    sides[CMP] = random_measurement(random, center, spread);
}

static Thresholds random_thresholds(Random *random) {
    Thresholds thresholds = {.preset = (Preset)random_below(random, PRESET_COUNT)};
    Error error;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (chance(random, 0.2))
            cr_assert(thresholds_set(
                &thresholds, limit, chance(random, 0.3) ? 0 : pow(random_real(random), 4), &error));
    return thresholds;
}

static Status mirrored(Status status) {
    return status == STATUS_FAST ? STATUS_SLOW : status == STATUS_SLOW ? STATUS_FAST : status;
}

Test(property, swapping_the_sides_swaps_fast_and_slow) {
    Random random = {5};
    size_t seen[STATUS_COUNT] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Measurement sides[SIDE_COUNT];
        random_pair(&random, sides);
        Thresholds thresholds = random_thresholds(&random);
        const Rule *rule = rule_at(round % RULE_COUNT);
        Verdict forth = judge(&sides[REF], &sides[CMP], rule, thresholds);
        Verdict back = judge(&sides[CMP], &sides[REF], rule, thresholds);
        seen[forth.status]++;
        // The noise rule divides by REF, so a change about as large as the noise counts one way
        // only.
        double noise = fmin(forth.sides[REF].noise, forth.sides[CMP].noise);
        if (rule == &rule_noise && (fabs(forth.diff) <= noise) != (fabs(back.diff) <= noise))
            continue;
        cr_assert(back.status == mirrored(forth.status) && back.reason == forth.reason, "round %d",
                  round);
    }
    for (Status status = STATUS_SLOW; status <= STATUS_UNKNOWN; status++)
        cr_expect_gt(seen[status], 20, "%s was hardly tried", status_word(status));
}

Test(property, a_result_against_itself_is_never_fast_or_slow) {
    Random random = {6};
    for (int round = 0; round < ROUNDS; round++) {
        Measurement sides[SIDE_COUNT];
        random_pair(&random, sides);
        Verdict verdict = judge(&sides[REF], &sides[REF], rule_at(round % RULE_COUNT),
                                random_thresholds(&random));
        cr_assert(!status_is_change(verdict.status), "round %d", round);
    }
}

// This is what lets the explorer move a threshold without reading a file.
Test(property, judging_again_from_kept_evidence_equals_judging_afresh) {
    Random random = {7};
    int served = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Measurement sides[SIDE_COUNT];
        random_pair(&random, sides);
        Criteria later = {.rule = rule_at(round % RULE_COUNT),
                          .thresholds = random_thresholds(&random)};
        Criteria first = {.rule = &rule_robust, .thresholds.preset = later.thresholds.preset};
        Judged judged = judged_new(&sides[REF], &sides[CMP], first);
        if (criteria_suffice(&judged.rows->made_for, &later)) {
            file_rows_judge(judged.rows, &later);
            Verdict afresh = judge(&sides[REF], &sides[CMP], later.rule, later.thresholds);
            cr_assert(judged.row->verdict.status == afresh.status &&
                          judged.row->verdict.reason == afresh.reason,
                      "round %d", round);
            served += later.rule == &rule_robust;
        }
        judged_release(&judged);
    }
    cr_expect_gt(served, ROUNDS / 10);
}
