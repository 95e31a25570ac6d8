#include "core/judge/samples.h"

#include <inttypes.h>

static void note_problem(SideSamples *side, const Error *problem) {
    if (!side->problem)
        side->problem = mem_string(problem->text);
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
        note_problem(side, &problem);
        return;
    }
    for (SampleKind kind = 0; kind < SAMPLE_KIND_COUNT; kind++) {
        Sidecar *sidecar = &side->sidecars[kind];
        sidecar_find(sidecar, result->path, metric_source(metric, kind), &problem);
        if (sidecar->state == SAMPLES_ABSENT || sidecar->state == SAMPLES_UNUSABLE)
            note_problem(side, &problem);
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
        note_problem(&samples->sides[CMP], &problem);
    }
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
        note_problem(side, &problem);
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
        if (one.problem && !side->problem)
            side->problem = mem_string(one.problem);
        release_side(&one);
    }
    if (!has_clocks) {
        free(side->values[SAMPLE_CLOCKS]);
        side->values[SAMPLE_CLOCKS] = NULL;
    }
}

const double *samples_in_order(Samples *samples, SampleKind kind, Side which) {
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
