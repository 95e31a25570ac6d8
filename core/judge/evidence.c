#include "core/judge/evidence.h"

#include "core/stats/distribution.h"

// No centre, no bounds and no noise.
#define NO_ESTIMATE ((Estimate){{NAN, NAN, NAN}, NAN, false, false})

// A centre, and the two ways to record the dispersion around it.
typedef struct {
    Stat center, absolute, relative;
} Form;

static const Form BY_MEDIAN = {STAT_MEDIAN, STAT_IQR, STAT_IQR_RELATIVE};
static const Form BY_MEAN = {STAT_MEAN, STAT_STDEV, STAT_STDEV_RELATIVE};

static double relative_to(double dispersion, double center) {
    return dispersion >= 0 && is_good(center) ? dispersion / center : NAN;
}

static inline bool has_form(const Metric *metric, Form form) {
    return metric_has(metric, form.center) &&
           (metric_has(metric, form.absolute) || metric_has(metric, form.relative));
}

static inline Estimate center_only(const Metric *metric, Form form) {
    double value = metric_stat(metric, form.center);
    double noise = metric_has(metric, form.relative)
                       ? metric_stat(metric, form.relative)
                       : relative_to(metric_stat(metric, form.absolute), value);
    return (Estimate){
        {NAN, value, NAN}, noise, metric_has(metric, form.center), form.center == STAT_MEDIAN};
}

static double stdev_or_derived(const Metric *metric) {
    if (metric_has(metric, STAT_STDEV))
        return metric_stat(metric, STAT_STDEV);
    double relative = metric_stat(metric, STAT_STDEV_RELATIVE);
    double mean = metric_stat(metric, STAT_MEAN);
    return relative >= 0 && isfinite(relative) && is_good(mean) ? relative * mean : NAN;
}

static Estimate estimate_by_quartiles(const Metric *metric) {
    if (!has_form(metric, BY_MEDIAN))
        return NO_ESTIMATE;
    Estimate estimate = center_only(metric, BY_MEDIAN);
    estimate.interval = quartile_interval(metric);
    return estimate;
}

Estimate estimate_by_mean(const Metric *metric) {
    double mean = metric_stat(metric, STAT_MEAN), stdev = stdev_or_derived(metric);
    if (!is_good(mean) || !(stdev >= 0) || !isfinite(stdev))
        return NO_ESTIMATE;
    double min = metric_stat(metric, STAT_MIN), max = metric_stat(metric, STAT_MAX);
    double low = fmax(mean - stdev, mean * 0.001), high = mean + stdev;
    Estimate estimate = center_only(metric, BY_MEAN);
    estimate.interval = interval_checked(is_good(min) ? fmax(low, min) : low, mean,
                                         is_good(max) ? fmin(high, max) : high);
    return estimate;
}

void estimate_centers(const Metric *const metrics[SIDE_COUNT], bool derive_stdev,
                      Estimate estimates[SIDE_COUNT]) {
    bool medians = has_form(metrics[REF], BY_MEDIAN) && has_form(metrics[CMP], BY_MEDIAN);
    bool stdevs = has_form(metrics[REF], BY_MEAN) && has_form(metrics[CMP], BY_MEAN);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Metric *metric = metrics[side];
        estimates[side] = medians ? center_only(metric, BY_MEDIAN) : center_only(metric, BY_MEAN);
        if (medians || stdevs)
            continue;
        double stdev = derive_stdev ? stdev_or_derived(metric) : metric_stat(metric, STAT_STDEV);
        estimates[side].noise = relative_to(stdev, metric_stat(metric, STAT_MEAN));
    }
}

Estimate estimate_by_samples(const Distribution *distribution) {
    double q1 = distribution_percentile(distribution, 25);
    double median = distribution_percentile(distribution, 50);
    double q3 = distribution_percentile(distribution, 75);
    return (Estimate){{distribution->values[0], median, q3}, (q3 - q1) / median, true, true};
}

void estimate_robustly(const Row *row, Estimate sides[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        sides[side] = estimate_by_quartiles(row->metrics[side]);
        if (!interval_is_valid(sides[side].interval))
            sides[side] = row->evidence->sides[side].times;
    }
    if (both_valid(sides[REF].interval, sides[CMP].interval))
        return;
    for (Side side = 0; side < SIDE_COUNT; side++)
        sides[side] = estimate_by_mean(row->metrics[side]);
    if (!both_valid(sides[REF].interval, sides[CMP].interval))
        estimate_centers(row->metrics, true, sides);
}

// NO_ESTIMATE and NO_INTERVAL are not constants.
const Evidence NO_EVIDENCE = {
    .sides = {{.times = {{NAN, NAN, NAN}, .noise = NAN}, .cycles = {NAN, NAN, NAN}},
              {.times = {{NAN, NAN, NAN}, .noise = NAN}, .cycles = {NAN, NAN, NAN}}},
    .time_coverage = {NAN, NAN},
    .cycle_coverage = {NAN, NAN},
};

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

static void gather_quartiles(const Row *row, Evidence *evidence, Samples *samples) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (!interval_is_valid(estimate_by_quartiles(row->metrics[side]).interval) &&
            samples_load(samples, SCALE_TIME, side))
            evidence->sides[side].times = estimate_by_samples(&samples->sorted[SCALE_TIME][side]);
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

// A threshold may later be moved so that any gap is clear, or any overlap enough. So the evidence
// is gathered for both cases.
static void gather_for_decision(const Row *row, Evidence *evidence, Samples *samples,
                                CoverageRule rule, bool everything) {
    Estimate sides[SIDE_COUNT];
    estimate_robustly(row, sides);
    Interval ref = sides[REF].interval, cmp = sides[CMP].interval;
    bool apart = interval_gap(ref, cmp) > 0 || interval_gap(cmp, ref) > 0;
    bool close = fabs(symmetric_diff(ref.center, cmp.center)) <= rule.nearness;
    if ((apart || everything) && samples_load_both(samples, SCALE_CYCLES))
        for (Side side = 0; side < SIDE_COUNT; side++)
            evidence->sides[side].cycles =
                estimate_by_samples(&samples->sorted[SCALE_CYCLES][side]).interval;
    if ((close || everything) && samples_load_both(samples, SCALE_TIME))
        evidence->time_coverage = mutual_coverage(samples->sorted[SCALE_TIME], rule);
    if ((close || everything) && samples_load_both(samples, SCALE_CYCLES))
        evidence->cycle_coverage = mutual_coverage(samples->sorted[SCALE_CYCLES], rule);
    if (!close && !row->group->conventions.ignores_ticks)
        gather_tick(evidence, samples, sides);
}

void evidence_gather(Row *row, Evidence *evidence, Samples *samples, CoverageRule rule,
                     Gathering gathering) {
    *evidence = NO_EVIDENCE;
    row->evidence = evidence;
    if (!runs_decide(row))
        gather_quartiles(row, evidence, samples);
    if (!runs_decide(row) && gathering != GATHER_SPREADS)
        gather_for_decision(row, evidence, samples, rule, gathering == GATHER_EVERYTHING);
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
            evidence->sides[side].states[kind] = samples->sides[side].sidecars[kind].state;
        evidence->sides[side].problem = samples->sides[side].problem;
        evidence->has_problem |= samples->sides[side].problem != NULL;
    }
}
