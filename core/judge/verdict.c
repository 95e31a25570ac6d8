#include "core/judge/verdict.h"

static const struct {
    const char *word, *key;
} statuses[] = {
#define X(name, word, key) {word, key},
    STATUSES(X)
#undef X
};

static const ReasonInfo reasons[REASON_COUNT] = {
    [REASON_STATE_SKIPPED] = {"state_skipped", "state-skip", "a side skipped this state"},
    [REASON_SUMMARIES_MISSING] = {"gpu_timing_summaries_missing", "summ-miss",
                                  "a side recorded no summaries"},
    [REASON_CENTER_MISSING] = {"timing_center_missing", "center-miss",
                               "a side did not record what is compared"},
    [REASON_CENTER_NONFINITE] = {"timing_center_nonfinite", "center-nonfin",
                                 "a side's figure is not a finite number"},
    [REASON_CENTER_NONPOSITIVE] = {"timing_center_nonpositive", "center-nonpos",
                                   "a side's figure is zero or negative"},
    [REASON_GAP_BY_BULK_CYCLES] = {"clear_gap_confirmed_by_bulk_cycles", "bc-gap",
                                   "the samples are clearly apart, in time and in cycles"},
    [REASON_GAP_BY_SUMMARY_CYCLES] = {"clear_gap_confirmed_by_summary_cycles", "sc-gap",
                                      "the sides are clearly apart, in time and in cycles"},
    [REASON_GAP_WITHOUT_CLOCK] = {"clear_gap_without_clock", "gap-no-clk",
                                  "the change is too large to come from the clock"},
    [REASON_BULK_GAP_UNCONFIRMED] = {"bulk_cycle_gap_not_confirmed", "bc-gap-miss",
                                     "the samples are apart in time but not in cycles, so the "
                                     "clock may have changed"},
    [REASON_SUMMARY_GAP_UNCONFIRMED] = {"summary_cycle_gap_not_confirmed", "sc-gap-miss",
                                        "the sides are apart in time but not in cycles, so the "
                                        "clock may have changed"},
    [REASON_CLOCK_MISSING] = {"missing_clock_rate", "clk-miss",
                              "no clock was recorded, and a change of clock could explain this"},
    [REASON_CLOCK_INVALID] = {"invalid_clock_rate", "clk-bad",
                              "a recorded clock rate is not a positive number"},
    [REASON_CYCLES_UNUSABLE] = {"bulk_cycle_data_unusable", "bc-bad",
                                "the sidecars that would give cycles are unusable"},
    [REASON_NOISE_UNAVAILABLE] = {"noise_unavailable", "noise-miss", "a side has no usable noise"},
    [REASON_INTERVAL_MISSING] = {"missing_interval", "int-miss",
                                 "the summaries give no spreads to compare"},
    [REASON_CENTERS_APART] = {"centers_not_close", "centers-far",
                              "the centres differ, but the spreads are not clearly apart"},
    [REASON_WEAK_OVERLAP] = {"weak_interval_overlap", "weak-overlap",
                             "the centres are close, but the spreads overlap too little"},
    [REASON_NOISE_TOO_HIGH] = {"noise_too_high", "noise-high",
                               "too noisy to call the same without samples"},
    [REASON_TIMES_UNUSABLE] = {"bulk_time_data_unusable", "bt-bad",
                               "the sidecars of sample times are unusable"},
    [REASON_TIMES_MISMATCH] = {"bulk_time_support_mismatch", "bt-sup-miss",
                               "some of one side's sample times are far from any of the other's"},
    [REASON_CYCLES_MISMATCH] = {"bulk_cycle_support_mismatch", "bc-sup-miss",
                                "the times agree, but the samples' cycles do not"},
    [REASON_SAME_UNCONFIRMED] = {"cycle_same_not_confirmed", "sc-same-miss",
                                 "the times agree, but cycles at the mean clock do not"},
    [REASON_SAME_WITHOUT_CLOCK] = {"same_without_clock_rate", "same-no-clk",
                                   "the sides agree; no clock was recorded"},
    [REASON_SAME_BY_CYCLES] = {"same_confirmed_by_cycles", "sc-same",
                               "the sides agree in time and in cycles"},
    [REASON_TIMES_SAME_WITHOUT_CLOCK] = {"bulk_time_same_without_cycles", "bt-same-no-cyc",
                                         "the sample times agree; no clock was recorded"},
    [REASON_TIMES_SAME_BY_CYCLES] = {"bulk_time_same_confirmed_by_summary_cycles", "bt-same-sc",
                                     "the sample times agree, and so do cycles at the mean clock"},
    [REASON_BULK_SAME] = {"bulk_same", "bulk-same", "the samples agree in time and in cycles"},
    [REASON_SINGLE_MEASUREMENT] = {"single_measurement", "single",
                                   "a side was measured only once, so only a wide change counts"},
    [REASON_EXACT_VALUE] = {"exact_value", "exact", "the metric is exact, so it has no noise"},
    [REASON_RUNS_DIFFER] = {"runs_differ", "runs-differ",
                            "the change is larger than the noise between runs"},
    [REASON_RUNS_AGREE] = {"runs_agree", "runs-agree",
                           "the runs agree closely enough to rule out a change"},
    [REASON_RUNS_INCONCLUSIVE] = {"runs_inconclusive", "runs-unclear",
                                  "the runs neither show a change nor rule one out"},
    [REASON_BEYOND_TOLERANCE] = {"beyond_tolerance", "beyond-tol",
                                 "the change is at least the tolerance, and too large for noise"},
    [REASON_WITHIN_TOLERANCE] = {"within_tolerance", "within-tol",
                                 "the whole interval is within the tolerance"},
    [REASON_INTERVAL_UNDECIDED] = {"interval_undecided", "undecided",
                                   "the change may be beyond the tolerance, or may be noise"},
    [REASON_CLOCK_CHANGED] = {"clock_changed", "clk-changed",
                              "a change of clock explains too much of the change"},
};

const char *status_word(Status status) {
    return statuses[status].word;
}

const char *status_key(Status status) {
    return statuses[status].key;
}

Reason centers_problem(const Estimate sides[SIDE_COUNT]) {
    double ref = sides[REF].interval.center, cmp = sides[CMP].interval.center;
    if (!sides[REF].has_center || !sides[CMP].has_center)
        return REASON_CENTER_MISSING;
    if (!isfinite(ref) || !isfinite(cmp))
        return REASON_CENTER_NONFINITE;
    return ref <= 0 || cmp <= 0 ? REASON_CENTER_NONPOSITIVE : REASON_NONE;
}

const ReasonInfo *reason_info(Reason reason) {
    return &reasons[reason];
}
