#include "core/judge/samples.h"

#include "core/model/metric.h"

#include <inttypes.h>

static void note_problem(SideSamples *side, const char *problem) {
    if (problem && !side->problem)
        side->problem = mem_string(problem);
}

static void find_side(SideSamples *side, const Result *result, const Metric *metric) {
    const SampleSource *times = metric_source(metric, SAMPLE_TIMES);
    const SampleSource *clocks = metric_source(metric, SAMPLE_CLOCKS);
    Error problem;
    if (times && clocks && times->count != clocks->count) {
        error_set(&problem,
                  "%s declares sidecars of %" PRId64 " times and %" PRId64
                  " clocks, so neither is used",
                  result->path, times->count, clocks->count);
        note_problem(side, problem.text);
        return;
    }
    for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        Sidecar *sidecar = &side->sidecars[kind];
        sidecar_find(sidecar, result->path, metric_source(metric, kind), &problem);
        if (sidecar->state == SAMPLES_ABSENT || sidecar->state == SAMPLES_UNUSABLE)
            note_problem(side, problem.text);
    }
}

// If two different measurements name one file, a later run has overwritten an earlier one's
// samples.
static void check_sharing(Samples *samples, const Row *row) {
    const Sidecar *ref = &samples->sides[REF].sidecars[SAMPLE_TIMES];
    const Sidecar *cmp = &samples->sides[CMP].sidecars[SAMPLE_TIMES];
    if (ref->state < SAMPLES_UNUSABLE || cmp->state < SAMPLES_UNUSABLE || !ref->path ||
        !cmp->path || !same_file(&ref->file, &cmp->file))
        return;
    bool differ = false;
    for (Stat stat = 0; stat < STAT_COUNT; stat++)
        differ |= islessgreater(metric_stat(row->metrics[REF], stat),
                                metric_stat(row->metrics[CMP], stat));
    if (differ) {
        Error problem;
        error_set(&problem, "both sides resolve to the same sidecar, %s, but their results differ",
                  cmp->path);
        note_problem(&samples->sides[CMP], problem.text);
    }
}

bool row_declares_samples(const Row *row) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (const Run *run = row->runs[side].items; run < vec_end(&row->runs[side]); run++)
            if (run->metric->sources)
                return true;
    return false;
}

void samples_init(Samples *samples, const Row *row) {
    *samples = (Samples){0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        SideSamples *own = &samples->sides[side];
        own->scale = row_scale(row, side);
        own->pooled = runs_decide(row) ? row->runs[side] : (RunList){0};
        if (row->metrics[side])
            find_side(own, row_result(row, side), row->metrics[side]);
    }
    check_sharing(samples, row);
}

void samples_init_run(Samples *samples, const Run *run, Side side) {
    *samples = (Samples){0};
    samples->sides[side].scale = run->scale;
    find_side(&samples->sides[side], run->result, run->metric);
}

static void release_side(SideSamples *side) {
    for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        sidecar_release(&side->sidecars[kind]);
        free(side->values[kind]);
    }
    free(side->problem);
}

static void read_own(SideSamples *side, SampleKind kind) {
    Error problem;
    double *values = side->values[kind] = sidecar_read(&side->sidecars[kind], &problem);
    if (!values) {
        note_problem(side, problem.text);
        return;
    }
    side->count = (size_t)side->sidecars[kind].source->count;
    for (size_t i = 0; kind == SAMPLE_TIMES && side->scale != 1 && i < side->count; i++)
        values[i] *= side->scale;
}

static void append(double **values, size_t count, const double *more, size_t more_count) {
    *values = mem_resize(*values, count + more_count, sizeof **values);
    memcpy(*values + count, more, more_count * sizeof *more);
}

// A run that has just one number gives that as its sample. Clocks count only if every run has them.
static void read_pooled(SideSamples *side) {
    bool has_clocks = true;
    for (size_t i = 0; i < side->pooled.count; i++) {
        const Run *run = &side->pooled.items[i];
        SideSamples one = {.scale = run->scale};
        find_side(&one, run->result, run->metric);
        for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++)
            if (one.sidecars[kind].state == SAMPLES_PRESENT)
                read_own(&one, kind);
        bool is_lone = metric_is_lone(run->metric) && is_good(run->center);
        const double *times = is_lone ? &run->center : one.values[SAMPLE_TIMES];
        size_t count = is_lone ? 1 : times ? one.count : 0;
        has_clocks &= !count || one.values[SAMPLE_CLOCKS];
        if (count)
            append(&side->values[SAMPLE_TIMES], side->count, times, count);
        if (count && has_clocks)
            append(&side->values[SAMPLE_CLOCKS], side->count, one.values[SAMPLE_CLOCKS], count);
        side->count += count;
        note_problem(side, one.problem);
        release_side(&one);
    }
    if (!has_clocks) {
        free(side->values[SAMPLE_CLOCKS]);
        side->values[SAMPLE_CLOCKS] = NULL;
    }
}

// The side's `count` values, as they were measured; NULL if they are not usable.
static const double *samples_in_order(Samples *samples, SampleKind kind, Side which) {
    SideSamples *side = &samples->sides[which];
    if (side->pooled.count && !side->count)
        read_pooled(side);
    else if (!side->pooled.count && !side->values[kind] &&
             side->sidecars[kind].state == SAMPLES_PRESENT)
        read_own(side, kind);
    return side->values[kind];
}

bool samples_load(Samples *samples, Scale scale, Side side) {
    if (samples->sorted[scale][side].count)
        return true;

    const double *times = samples_in_order(samples, SAMPLE_TIMES, side);
    const double *clocks =
        scale == SCALE_CYCLES ? samples_in_order(samples, SAMPLE_CLOCKS, side) : NULL;
    if (!times || (scale == SCALE_CYCLES && !clocks))
        return false;
    size_t count = samples->sides[side].count;
    double *values = mem_to_fill(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = clocks ? times[i] * clocks[i] : times[i];
    samples->sorted[scale][side] = distribution_adopt(values, count);
    return true;
}

bool samples_load_both(Samples *samples, Scale scale) {
    bool has_ref = samples_load(samples, scale, REF);
    return samples_load(samples, scale, CMP) && has_ref;
}

void samples_release(Samples *samples) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        release_side(&samples->sides[side]);
        for (Scale scale = 0; scale < SCALE_COUNT; scale++)
            distribution_release(&samples->sorted[scale][side]);
    }
    *samples = (Samples){0};
}

enum {
    ENOUGH = 20,
    ENOUGH_FOR_SHAPE = 40,
    SUBSAMPLE_SIZE = 2000, // in one stretch of the run
    SPLITS = 50,
};

static const double COARSE = 0.02, LEAST_MODE_SHARE = 0.1, MODE_SEPARATION = 2, LEAST_SHIFT = 0.01;
static const double THROTTLED = 0.97, LEAST_THROTTLED = 0.05, JITTERS = 15;

typedef struct {
    double median, iqr;
} Quartiles;

static Quartiles quartiles_of(const double *sorted, size_t count) {
    Distribution part = {(double *)sorted, count};
    return (Quartiles){distribution_percentile(&part, 50),
                       distribution_percentile(&part, 75) - distribution_percentile(&part, 25)};
}

// The caller releases it.
static Distribution subsample(const double *values, size_t count) {
    size_t kept = count < SUBSAMPLE_SIZE ? count : SUBSAMPLE_SIZE;
    double *copy = mem_resize(NULL, kept, sizeof *copy);
    for (size_t i = 0; i < kept; i++)
        copy[i] = values[i * count / kept];
    return distribution_adopt(copy, kept);
}

static Quartiles quartiles_in_order(const double *values, size_t count) {
    Distribution sorted = subsample(values, count);
    Quartiles middle = quartiles_of(sorted.values, sorted.count);
    distribution_release(&sorted);
    return middle;
}

// Looks for two modes. Wherever a distribution with one mode is cut, the medians of the two parts
// are at most about as far apart as the sum of their IQRs.
static void find_modes(Symptoms *found, const Distribution *sorted, double tick) {
    double best = MODE_SEPARATION;
    for (size_t i = 1; i < SPLITS; i++) {
        size_t cut = distribution_rank(sorted, sorted->values[sorted->count * i / SPLITS]);
        double share = 1 - (double)cut / (double)sorted->count;
        if (fmin(share, 1 - share) < LEAST_MODE_SHARE)
            continue;
        Quartiles low = quartiles_of(sorted->values, cut),
                  high = quartiles_of(sorted->values + cut, sorted->count - cut);
        double least_width = fmax(tick, low.median * LEAST_SHIFT / 4);
        double separation =
            (high.median - low.median) / (fmax(low.iqr, least_width) + fmax(high.iqr, least_width));
        if (separation > best) {
            best = separation;
            found->modes[0] = low.median;
            found->modes[1] = high.median;
            found->upper_share =
                1 - (double)distribution_rank(sorted, (low.median + high.median) / 2) /
                        (double)sorted->count;
        }
    }
}

// The relative shift between two stretches of a run; 0 unless it exceeds their spread and the tick.
static double significant_shift(Quartiles from, Quartiles to, double tick) {
    double shift = to.median - from.median;
    double least = fmax(fmax(LEAST_SHIFT * from.median, 1.5 * tick), from.iqr + to.iqr);
    return fabs(shift) > least ? shift / from.median : 0;
}

static void find_trend(Symptoms *found, const double *times, size_t count, double tick) {
    size_t fifth = count / 5, first = count / 20 < 4 ? 4 : count / 20;
    Quartiles start = quartiles_in_order(times, first),
              rest = quartiles_in_order(times + first, count - first);
    found->drift = significant_shift(quartiles_in_order(times, fifth),
                                     quartiles_in_order(times + count - fifth, fifth), tick);
    // The first few samples scatter widely by chance, so they are given twice the IQR of the rest.
    if (found->drift == 0 && start.median > rest.median)
        found->warm_up = significant_shift(rest, (Quartiles){start.median, 2 * rest.iqr}, tick);
}

// A sample's clock rate is its cycles over its time, so it is measured badly for a short kernel.
// This estimates that error from the steps between consecutive samples, since the true rate seldom
// steps.
static double clock_jitter(const double *clocks, size_t count) {
    double steps[SUBSAMPLE_SIZE];
    size_t kept = count - 1 < SUBSAMPLE_SIZE ? count - 1 : SUBSAMPLE_SIZE;
    for (size_t i = 0; i < kept; i++) {
        size_t at = i * (count - 1) / kept;
        steps[i] = fabs(clocks[at + 1] - clocks[at]);
    }
    return value_at_rank(steps, kept, kept / 4);
}

// The usual rate is the 95th percentile, and a throttled clock is below it by many times its
// jitter. One that is still rising to that rate is not throttled.
static void find_throttling(Symptoms *found, const double *clocks, size_t count) {
    Distribution all = subsample(clocks, count);
    double usual = distribution_percentile(&all, 95);
    distribution_release(&all);
    double bound = fmin(THROTTLED * usual, usual - JITTERS * clock_jitter(clocks, count));
    size_t start = 0;
    while (clocks[start] < bound)
        start++;
    Distribution after = subsample(clocks + start, count - start);
    size_t low = distribution_rank(&after, bound);
    double share = (double)low / (double)after.count * (double)(count - start) / (double)count;
    if (share >= LEAST_THROTTLED) {
        found->clocks[0] = usual;
        found->clocks[1] = quartiles_of(after.values, low).median;
        found->throttled_share = share;
    }
    distribution_release(&after);
}

Symptoms symptoms_find(Samples *samples, Side side, double tick) {
    const Distribution *sorted = &samples->sorted[SCALE_TIME][side];
    bool is_few =
        sorted->count < ENOUGH && !samples->sides[side].pooled.count; // runs decide by centres
    Symptoms found = {.few = is_few ? sorted->count : 0};
    if (sorted->count && tick >= COARSE * distribution_percentile(sorted, 50))
        found.coarseness = tick / distribution_percentile(sorted, 50);
    if (sorted->count < ENOUGH_FOR_SHAPE)
        return found;
    find_modes(&found, sorted, tick);
    if (samples->sides[side].pooled.count) // the order is then that of several runs
        return found;
    find_trend(&found, samples_in_order(samples, SAMPLE_TIMES, side), sorted->count, tick);
    const double *clocks = samples_in_order(samples, SAMPLE_CLOCKS, side);
    if (clocks)
        find_throttling(&found, clocks, sorted->count);
    return found;
}

void symptoms_describe(const Symptoms *found, Unit unit, Strings *phrases) {
    if (found->few)
        vec_push(phrases, string_printf("too few samples (%zu)", found->few));
    if (found->throttled_share != 0)
        vec_push(phrases, string_printf("throttling (%.0f MHz, not %.0f, in %.0f%% of the samples)",
                                        found->clocks[1] / 1e6, found->clocks[0] / 1e6,
                                        found->throttled_share * 100));
    if (found->drift != 0)
        vec_push(phrases, string_printf("drift (%+.1f%% from start to end)", found->drift * 100));
    if (found->warm_up != 0)
        vec_push(phrases,
                 string_printf("warm-up (the first samples are %+.1f%%)", found->warm_up * 100));
    if (found->upper_share != 0)
        vec_push(phrases, string_printf("two modes (%s, and %.0f%% at %s)",
                                        quantity_format(unit, found->modes[0]).text,
                                        found->upper_share * 100,
                                        quantity_format(unit, found->modes[1]).text));
    if (found->coarseness != 0)
        vec_push(phrases, string_printf("a coarse timer (a tick is %.0f%% of the median)",
                                        found->coarseness * 100));
}
