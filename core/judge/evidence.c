#include "core/judge/evidence.h"

#include "core/judge/estimate.h"
#include "core/judge/rule.h"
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

bool evidence_has(const Evidence *evidence, SampleKind kind, SampleState least) {
    return evidence->sides[REF].states[kind] >= least && evidence->sides[CMP].states[kind] >= least;
}

bool evidence_has_cycle_files(const Evidence *evidence) {
    return evidence_has(evidence, SAMPLE_TIMES, SAMPLES_UNUSABLE) &&
           evidence_has(evidence, SAMPLE_CLOCKS, SAMPLES_UNUSABLE);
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
    rule_robust.estimate(row, sides);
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
