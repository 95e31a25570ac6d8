#include "core/judge/rule.h"

#include "core/judge/evidence.h"
#include "core/judge/judgement.h"
#include "core/judge/measure.h"

// The rule of nvbench-compare-robust. FAST, SLOW or SAME needs strong evidence, and every row gets
// a reason. nvtui-verdicts(7) has the steps.

// Whether that kind of sample is at least in this state on both sides.
static bool evidence_has(const Evidence *evidence, SampleKind kind, SampleState least) {
    return evidence->sides[REF].states[kind] >= least && evidence->sides[CMP].states[kind] >= least;
}

typedef struct {
    const Evidence *evidence;
    const Thresholds *thresholds;
    Checks *checks;
    const Estimate *sides;
    const Metric *const *metrics;
    Status direction;
} Case;

static bool has_clocks(const Case *c) {
    return metric_has(c->metrics[REF], STAT_CLOCK) && metric_has(c->metrics[CMP], STAT_CLOCK);
}

// The times at the side's mean clock.
static Interval mean_cycles(const Case *c, Side side) {
    return interval_scaled(c->sides[side].interval, metric_stat(c->metrics[side], STAT_CLOCK));
}

// NAN unless both are usable.
static double larger_noise(const Case *c) {
    double ref = c->sides[REF].noise, cmp = c->sides[CMP].noise;
    return ref >= 0 && cmp >= 0 && isfinite(ref) && isfinite(cmp) ? greater(ref, cmp) : NAN;
}

static Decision ambiguous(Reason reason) {
    return (Decision){STATUS_AMBG, reason};
}

static bool run(const Case *c, CheckId id, double value) {
    return check(c->checks, id, value, c->thresholds);
}

static bool run_gap(const Case *c, CheckId id, Interval ref, Interval cmp) {
    return run(c, id, gap_towards(c->direction, ref, cmp));
}

// The decision for a row whose intervals have a gap in time. The gap must show in cycles too, or a
// change of clock could be mistaken for a change of code.
static Decision decide_by_gap(const Case *c) {
    if (evidence_has(c->evidence, SAMPLE_TIMES, SAMPLES_UNUSABLE) &&
        evidence_has(c->evidence, SAMPLE_CLOCKS, SAMPLES_UNUSABLE)) {
        Interval ref = c->evidence->sides[REF].cycles, cmp = c->evidence->sides[CMP].cycles;
        if (run_gap(c, CHECK_CYCLE_GAP, ref, cmp))
            return (Decision){c->direction, REASON_GAP_BY_BULK_CYCLES};
        return ambiguous(both_valid(ref, cmp) ? REASON_BULK_GAP_UNCONFIRMED
                                              : REASON_CYCLES_UNUSABLE);
    }
    if (!has_clocks(c))
        return run_gap(c, CHECK_GAP_WITHOUT_CLOCK, c->sides[REF].interval, c->sides[CMP].interval)
                   ? (Decision){c->direction, REASON_GAP_WITHOUT_CLOCK}
                   : ambiguous(REASON_CLOCK_MISSING);
    Interval cycles[] = {mean_cycles(c, REF), mean_cycles(c, CMP)};
    if (run_gap(c, CHECK_CYCLE_GAP, cycles[REF], cycles[CMP]))
        return (Decision){c->direction, REASON_GAP_BY_SUMMARY_CYCLES};
    return ambiguous(both_valid(cycles[REF], cycles[CMP]) ? REASON_SUMMARY_GAP_UNCONFIRMED
                                                          : REASON_CLOCK_INVALID);
}

// The checks for SAME are all run, so that the explorer can show them. The first to fail is the
// reason.

static inline Reason dissimilarity(const Case *c, Interval ref, Interval cmp, CheckId centers,
                                   CheckId overlap) {
    bool close = run(c, centers, fabs(symmetric_diff(ref.center, cmp.center)));
    bool overlapping = run(c, overlap, interval_overlap(ref, cmp));
    if (!close)
        return REASON_CENTERS_APART;
    return overlapping ? REASON_NONE : REASON_WEAK_OVERLAP;
}

static bool covers(const Case *c, Coverage coverage, CheckId samples, CheckId support) {
    bool enough_samples = run(c, samples, coverage.samples);
    return run(c, support, coverage.support) && enough_samples;
}

static Decision decide_by_mean_cycles(const Case *c, Reason without_clock, Reason confirmed) {
    if (!has_clocks(c))
        return (Decision){STATUS_SAME, without_clock};
    Interval cycles[] = {mean_cycles(c, REF), mean_cycles(c, CMP)};
    if (!dissimilarity(c, cycles[REF], cycles[CMP], CHECK_CYCLE_CENTERS, CHECK_CYCLE_OVERLAP))
        return (Decision){STATUS_SAME, confirmed};
    return ambiguous(both_valid(cycles[REF], cycles[CMP]) ? REASON_SAME_UNCONFIRMED
                                                          : REASON_CLOCK_INVALID);
}

static Decision decide_by_sample_cycles(const Case *c) {
    if (!evidence_has(c->evidence, SAMPLE_CLOCKS, SAMPLES_ABSENT))
        return decide_by_mean_cycles(c, REASON_TIMES_SAME_WITHOUT_CLOCK,
                                     REASON_TIMES_SAME_BY_CYCLES);
    Coverage coverage = c->evidence->cycle_coverage;
    if (covers(c, coverage, CHECK_CYCLE_SAMPLES, CHECK_CYCLE_SUPPORT))
        return (Decision){STATUS_SAME, REASON_BULK_SAME};
    return ambiguous(isnan(coverage.samples) ? REASON_CYCLES_UNUSABLE : REASON_CYCLES_MISMATCH);
}

// The decision for a row whose intervals have close centres and overlap enough.
static Decision decide_by_similarity(const Case *c) {
    if (!evidence_has(c->evidence, SAMPLE_TIMES, SAMPLES_ABSENT)) {
        Decision by_clock =
            decide_by_mean_cycles(c, REASON_SAME_WITHOUT_CLOCK, REASON_SAME_BY_CYCLES);
        return run(c, CHECK_NOISE, larger_noise(c)) ? by_clock : ambiguous(REASON_NOISE_TOO_HIGH);
    }
    Coverage coverage = c->evidence->time_coverage;
    Decision by_cycles = decide_by_sample_cycles(c);
    if (covers(c, coverage, CHECK_TIME_SAMPLES, CHECK_TIME_SUPPORT))
        return by_cycles;
    return ambiguous(isnan(coverage.samples) ? REASON_TIMES_UNUSABLE : REASON_TIMES_MISMATCH);
}

static Decision decide_robustly(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Estimate *sides = row->verdict.sides;
    Interval ref = sides[REF].interval, cmp = sides[CMP].interval;
    Case c = {row->evidence, thresholds, checks, sides, row->metrics, gap_direction(ref, cmp)};
    if (checks) { // those that do not decide are shown too
        decide_by_gap(&c);
        decide_by_similarity(&c);
        dissimilarity(&c, ref, cmp, CHECK_CENTERS, CHECK_OVERLAP);
    }
    if (run_gap(&c, CHECK_GAP, ref, cmp))
        return decide_by_gap(&c);
    if (isnan(larger_noise(&c)))
        return ambiguous(REASON_NOISE_UNAVAILABLE);
    if (!both_valid(ref, cmp))
        return ambiguous(REASON_INTERVAL_MISSING);
    Reason unlike = dissimilarity(&c, ref, cmp, CHECK_CENTERS, CHECK_OVERLAP);
    return unlike ? ambiguous(unlike) : decide_by_similarity(&c);
}

// The two simpler rules of NVBench's scripts. `gap` says FAST or SLOW on a clear gap between the
// sides' intervals, both in time and in cycles at the mean clock, and never says SAME. `noise`
// compares the change in the mean with the smaller relative standard deviation, and decides every
// row.

// Unlike the robust rule, each side chooses between quartiles and mean for itself, and the standard
// deviation is never derived from the relative one.
static inline Interval own_interval(const Metric *metric) {
    Interval quartiles = quartile_interval(metric);
    if (interval_is_valid(quartiles))
        return quartiles;
    double min = metric_stat(metric, STAT_MIN), max = metric_stat(metric, STAT_MAX);
    double mean = metric_stat(metric, STAT_MEAN), stdev = metric_stat(metric, STAT_STDEV);
    if (!interval_is_valid((Interval){min, mean, max}) || !is_good(stdev))
        return NO_INTERVAL;
    return interval_checked(greater(min, mean - stdev), mean, lesser(max, mean + stdev));
}

static void estimate_gap(const Row *row, Estimate sides[SIDE_COUNT]) {
    estimate_centers(row->metrics, false, sides);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval own = own_interval(row->metrics[side]);
        sides[side].interval.low = own.low;
        sides[side].interval.high = own.high;
    }
}

static Decision decide_gap(const Row *row, const Thresholds *thresholds, Checks *checks) {
    Interval ref = own_interval(row->metrics[REF]), cmp = own_interval(row->metrics[CMP]);
    Status direction = gap_direction(ref, cmp);
    bool in_time = check(checks, CHECK_GAP, gap_towards(direction, ref, cmp), thresholds);
    ref = interval_scaled(ref, metric_stat(row->metrics[REF], STAT_CLOCK));
    cmp = interval_scaled(cmp, metric_stat(row->metrics[CMP], STAT_CLOCK));
    bool in_cycles = check(checks, CHECK_CYCLE_GAP, gap_towards(direction, ref, cmp), thresholds);
    return (Decision){in_time && in_cycles ? direction : STATUS_AMBG, REASON_NONE};
}

static void estimate_noise(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Metric *metric = row->metrics[side];
        sides[side] = (Estimate){
            .interval = {NAN, metric_stat(metric, STAT_MEAN), NAN},
            .noise = metric_stat(metric, STAT_STDEV_RELATIVE),
            .has_center = metric_has(metric, STAT_MEAN),
        };
    }
}

static Decision decide_noise(const Row *row, const Thresholds *thresholds, Checks *checks) {
    (void)thresholds;
    const Verdict *figures = &row->verdict;
    double noise = NAN;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!metric_is_null(row->metrics[side], STAT_STDEV_RELATIVE)) // left out, not infinite
            noise = fmin(noise, figures->sides[side].noise);
    if (!(noise > 0))
        return (Decision){STATUS_UNKNOWN, REASON_NONE};
    if (check_against(checks, CHECK_WITHIN_NOISE, fabs(figures->diff), noise))
        return (Decision){STATUS_SAME, REASON_NONE};
    return (Decision){status_of_change(figures->diff), REASON_NONE};
}

// The rules that replace one of NVBench's where a row is not one run of samples a side.

static void estimate_exact(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] =
            (Estimate){{NAN, exact_value(row->metrics[side]), NAN}, 0, .has_center = true};
}

// A count or a size has no noise, so any change beyond the least gap is real.
static Decision decide_exact(const Row *row, const Thresholds *thresholds, Checks *checks) {
    double ref = row->verdict.sides[REF].interval.center,
           cmp = row->verdict.sides[CMP].interval.center;
    double change = ref == cmp ? 0 : fabs(symmetric_diff(cmp, ref));
    bool differ = check(checks, CHECK_EXACT_CHANGE, change, thresholds);
    return (Decision){differ ? status_of_change(cmp - ref) : STATUS_SAME, REASON_EXACT_VALUE};
}

// A lone number has no spread, so under every rule only a wide change counts.
static Decision decide_single(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Estimate *sides = row->verdict.sides;
    double change = symmetric_diff(sides[CMP].interval.center, sides[REF].interval.center);
    bool is_wide = check(checks, CHECK_LONE_CHANGE, fabs(change), thresholds);
    return (Decision){is_wide ? status_of_change(change) : STATUS_AMBG, REASON_SINGLE_MEASUREMENT};
}

static void estimate_runs(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = row->run_stats[side];
}

// Repeated runs are judged by the noise model's interval, against NVBench's thresholds. The least
// change is the nearer end of that interval, as the larger figure over the smaller.
static Decision decide_runs(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Change *logs = row->log_change;
    Interval change = row->judgement.change;
    bool differ = check_against(checks, CHECK_BEYOND_NOISE,
                                expm1(fabs(logs->estimate - logs->clock)), expm1(logs->margin));
    differ &= check(checks, CHECK_RUNS_GAP, expm1(logs->estimate > 0 ? logs->low : -logs->high),
                    thresholds);
    bool agree = check(checks, CHECK_RUNS_REACH, greater(change.high, -change.low), thresholds);
    if (differ)
        return (Decision){status_of_change(logs->estimate * row_measured_sign(row)),
                          REASON_RUNS_DIFFER};
    return agree ? (Decision){STATUS_SAME, REASON_RUNS_AGREE}
                 : (Decision){STATUS_AMBG, REASON_RUNS_INCONCLUSIVE};
}

// `interval` has neither step, and `single` only the second.
static const struct {
    void (*estimate)(const Row *row, Estimate sides[SIDE_COUNT]);
    // Called only when both centres are good; the row's verdict already has its figures.
    // SLOW here means that what is measured rose.
    Decision (*decide)(const Row *row, const Thresholds *thresholds, Checks *checks);
} steps[] = {
    [RULE_ROBUST] = {estimate_robustly, decide_robustly},
    [RULE_GAP] = {estimate_gap, decide_gap},
    [RULE_NOISE] = {estimate_noise, decide_noise},
    [RULE_SINGLE] = {NULL, decide_single},
    [RULE_EXACT] = {estimate_exact, decide_exact},
    [RULE_RUNS] = {estimate_runs, decide_runs},
};

// The figures that a side would have if it were compared with itself.
static Estimate estimate_alone(const Row *row, const Rule *rule, Side side) {
    Row mirrored = *row;
    mirrored.metrics[other_side(side)] = row->metrics[side];
    Evidence evidence = *row->evidence;
    evidence.sides[other_side(side)] = evidence.sides[side];
    mirrored.evidence = &evidence;
    Estimate sides[SIDE_COUNT];
    steps[rule->id].estimate(&mirrored, sides);
    return sides[side];
}

// Zero is a value like any other for an exact number.
static Decision decide(const Row *row, const Rule *rule, const Thresholds *thresholds,
                       Checks *checks) {
    Decision lacking;
    if (row_lacks_data(row, false, &lacking))
        return lacking;
    Reason problem = rule == &rule_exact ? REASON_NONE : centers_problem(row->verdict.sides);
    return problem ? (Decision){STATUS_UNKNOWN, problem}
                   : steps[rule->id].decide(row, thresholds, checks);
}

// The rule that is applied to the row when one of NVBench's is asked for.
static const Rule *rule_for(const Row *row, const Rule *asked) {
    if (row_is_exact(row))
        return &rule_exact;
    if (runs_decide(row))
        return &rule_runs;
    return metric_is_lone(row->metrics[REF]) || metric_is_lone(row->metrics[CMP]) ? &rule_single
                                                                                  : asked;
}

// A side that has a spread still shows it, but from samples only under a rule that uses them.
static Estimate estimate_single(const Row *row, const Rule *asked, Side side) {
    if (metric_is_lone(row->metrics[side]))
        return (Estimate){
            {NAN, metric_stat(row->metrics[side], STAT_VALUE), NAN}, NAN, .has_center = true};
    if (asked->uses_samples)
        return estimate_alone(row, &rule_robust, side);
    Row summarised = *row;
    summarised.evidence = &NO_EVIDENCE;
    return estimate_alone(&summarised, &rule_robust, side);
}

// Returns the rule that is applied. A side shows its figures even if the other has no measurement.
static const Rule *estimate_as(const Row *row, const Rule *asked, Estimate sides[SIDE_COUNT]) {
    const Rule *rule = rule_for(row, asked);
    bool is_one_sided = !row->metrics[REF] != !row->metrics[CMP];
    if (rule == &rule_single)
        for (Side side = 0; side < SIDE_COUNT; side++)
            sides[side] = estimate_single(row, asked, side);
    else if (is_one_sided && !row->group->conventions.needs_both_sides)
        for (Side side = 0; side < SIDE_COUNT; side++)
            sides[side] = estimate_alone(row, rule, side);
    else
        steps[rule->id].estimate(row, sides);
    return rule;
}

static void set_diff(Verdict *verdict) {
    double ref = verdict->sides[REF].interval.center, cmp = verdict->sides[CMP].interval.center;
    verdict->diff = is_good(ref) && is_good(cmp) ? (cmp - ref) / ref : NAN;
    verdict->log_ratio = isnan(verdict->diff) ? NAN : log(cmp) - log(ref);
}

// The rules work on what was measured, and call a rise in that SLOW.
static void present(Row *row, Decision decision) {
    Verdict *verdict = &row->verdict;
    verdict->status = decision.status;
    verdict->reason = decision.reason;
    if (row_is_derived(row)) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            verdict->sides[side].interval = row_as_shown(row, verdict->sides[side].interval);
        set_diff(verdict);
    }
    if (status_is_change(verdict->status) && row_measured_sign(row) < 0)
        verdict->status = status_opposite(verdict->status);
    if (verdict->reason == REASON_STATE_SKIPPED)
        verdict->diff = verdict->log_ratio = NAN;
}

static void show_decision(Row *row) {
    const Judgement *judgement = &row->judgement;
    row->verdict.status = judgement->status;
    row->verdict.reason = judgement->reason;
    row->verdict.diff = judgement->change.center;
    row->verdict.log_ratio =
        isnan(judgement->change.center) ? NAN : judgement->worsening * row_shown_sign(row);
}

// The centres are the judgement's. Around them the sides show the robust rule's spreads. A result
// that is shown alone has no change to estimate, and keeps its medians.
static void estimate_judged(const Row *row, Estimate sides[SIDE_COUNT]) {
    estimate_as(row, &rule_robust, sides);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Interval *shown = &sides[side].interval;
        double center = row->judgement.centers[side];
        *shown = row_as_shown(row, *shown);
        if (isnan(center) || row->states[REF] == row->states[CMP])
            continue;
        *shown = (Interval){lesser(center, shown->low), center, greater(center, shown->high)};
        sides[side].has_center = true;
    }
}

Estimate row_estimate(const Row *row, Side side) {
    Estimate sides[SIDE_COUNT];
    estimate_judged(row, sides);
    return sides[side];
}

void row_apply_rule(Row *row, const Rule *rule, const Thresholds *thresholds, Checks *checks) {
    if (checks)
        *checks = (Checks){0};
    if (rule == &rule_interval) {
        row->verdict.rule = rule;
        estimate_judged(row, row->verdict.sides);
        show_decision(row);
        if (checks)
            row_judged_by(row, &row->group->tolerance, checks);
        return;
    }
    row->verdict.rule = estimate_as(row, rule, row->verdict.sides);
    set_diff(&row->verdict);
    present(row, decide(row, row->verdict.rule, thresholds, checks));
}

// A threshold changes neither a row's figures nor its lack of data, so only the decision is made
// again. A rate starts afresh, because `present` has replaced the times that the rules work on.
void row_apply_rule_again(Row *row, const Rule *asked, const Thresholds *thresholds) {
    const Rule *rule = row->verdict.rule;
    if (rule == &rule_interval)
        show_decision(row);
    else if (row_is_derived(row))
        row_apply_rule(row, asked, thresholds, NULL);
    else if (row->verdict.status < STATUS_UNKNOWN)
        present(row, steps[rule->id].decide(row, thresholds, NULL));
}
