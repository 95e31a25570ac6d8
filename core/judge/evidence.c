#include "core/judge/evidence.h"

#include "core/judge/estimate.h"
#include "core/stats/tick.h"

Evidence evidence_none(void) {
    Evidence evidence = {.time_coverage = {NAN, NAN}, .cycle_coverage = {NAN, NAN}};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        evidence.sides[side].times = NO_ESTIMATE;
        evidence.sides[side].cycles = NO_INTERVAL;
    }
    return evidence;
}

CoverageRule coverage_rule(const Thresholds *thresholds) {
    return (CoverageRule){threshold(thresholds, LIMIT_CENTERS),
                          threshold(thresholds, LIMIT_RARE_SHARE),
                          threshold(thresholds, LIMIT_RARE_TOTAL)};
}

static Coverage mutual_coverage(const Distribution sides[SIDE_COUNT], CoverageRule rule) {
    Coverage ref = distribution_coverage(&sides[REF], &sides[CMP], rule);
    Coverage cmp = distribution_coverage(&sides[CMP], &sides[REF], rule);
    return (Coverage){fmin(ref.samples, cmp.samples), fmin(ref.support, cmp.support)};
}

static void gather_quartiles(Row *row, Samples *samples) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!interval_is_valid(estimate_by_quartiles(row->metrics[side]).interval) &&
            samples_load(samples, SCALE_TIME, side))
            row->evidence.sides[side].times =
                estimate_by_samples(&samples->sorted[SCALE_TIME][side]);
}

static void gather_cycles(Evidence *evidence, Samples *samples) {
    if (samples_load_both(samples, SCALE_CYCLES))
        for (Side side = 0; side < SIDE_COUNT; side++)
            evidence->sides[side].cycles =
                estimate_by_samples(&samples->sorted[SCALE_CYCLES][side]).interval;
}

static void gather_coverage(Evidence *evidence, Samples *samples, CoverageRule rule) {
    if (samples_load_both(samples, SCALE_TIME))
        evidence->time_coverage = mutual_coverage(samples->sorted[SCALE_TIME], rule);
    if (samples_load_both(samples, SCALE_CYCLES))
        evidence->cycle_coverage = mutual_coverage(samples->sorted[SCALE_CYCLES], rule);
}

// Reads no file: it looks only at samples that the other evidence has needed.
static void gather_tick(Evidence *evidence, Samples *samples, const Estimate sides[SIDE_COUNT]) {
    if (!sides[REF].is_median || !samples->sides[REF].values[SAMPLE_TIMES] ||
        !samples->sides[CMP].values[SAMPLE_TIMES] || !samples_load_both(samples, SCALE_TIME))
        return;
    double tick = timer_tick(samples->sorted[SCALE_TIME]);
    if (one_tick_apart(sides[REF].interval.center, sides[CMP].interval.center, tick))
        evidence->tick = tick;
}

static void record_states(Evidence *evidence, const Samples *samples) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
            evidence->sides[side].states[kind] = samples->sides[side].sidecars[kind].state;
        evidence->sides[side].problem = samples->sides[side].problem;
        evidence->has_problem |= samples->sides[side].problem != NULL;
    }
}

void evidence_gather(Row *row, Samples *samples, CoverageRule rule, Gathering gathering) {
    Evidence *evidence = &row->evidence;
    *evidence = evidence_none();
    if (!runs_decide(row))
        gather_quartiles(row, samples);
    if (runs_decide(row) || gathering == GATHER_SPREADS) {
        record_states(evidence, samples);
        return;
    }
    Estimate sides[SIDE_COUNT];
    estimate_robustly(row, sides);
    Interval ref = sides[REF].interval, cmp = sides[CMP].interval;
    // A threshold may later be moved so that any gap is clear, or any overlap enough. So the
    // evidence is gathered for both cases now.
    bool apart = interval_gap(ref, cmp) > 0 || interval_gap(cmp, ref) > 0;
    bool close = fabs(symmetric_diff(ref.center, cmp.center)) <= rule.nearness;
    if (apart || gathering == GATHER_EVERYTHING)
        gather_cycles(evidence, samples);
    if (close || gathering == GATHER_EVERYTHING)
        gather_coverage(evidence, samples, rule);
    if (!close && !row->group->conventions.ignores_ticks)
        gather_tick(evidence, samples, sides);
    record_states(evidence, samples);
}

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

static bool both_valid(Interval ref, Interval cmp) {
    return interval_is_valid(ref) && interval_is_valid(cmp);
}

void estimate_robustly(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sides[side] = estimate_by_quartiles(row->metrics[side]);
        if (!interval_is_valid(sides[side].interval))
            sides[side] = row->evidence.sides[side].times;
    }
    if (both_valid(sides[REF].interval, sides[CMP].interval))
        return;
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = estimate_by_mean(row->metrics[side]);
    if (!both_valid(sides[REF].interval, sides[CMP].interval))
        estimate_centers(row->metrics, true, sides);
}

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

Decision decide_robustly(const Row *row, const Thresholds *thresholds, Checks *checks) {
    const Estimate *sides = row->verdict.sides;
    Interval ref = sides[REF].interval, cmp = sides[CMP].interval;
    Case c = {&row->evidence, thresholds, checks, sides, row->metrics, gap_direction(ref, cmp)};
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
