#include "core/compare/samples.h"

#include <inttypes.h>
#include <math.h>

static void note_problem(SideSamples *side, const Error *problem) {
    if (!side->problem)
        side->problem = mem_string(problem->text);
}

static void find_side(SideSamples *side, const Result *result, const Metric *metric) {
    const SampleSource *times = metric_source(metric, SERIES_TIMES);
    const SampleSource *clocks = metric_source(metric, SERIES_CLOCKS);
    Error problem;
    if (times && clocks && times->count != clocks->count) {
        error_set(&problem,
                  "%s declares sidecars of %" PRId64 " times and %" PRId64
                  " clocks, so neither is used",
                  result->path, times->count, clocks->count);
        note_problem(side, &problem);
        return;
    }
    for (Series series = 0; series < SERIES_COUNT; series++) {
        Sidecar *sidecar = &side->sidecars[series];
        sidecar_find(sidecar, result->path, metric_source(metric, series), &problem);
        if (sidecar->state == SAMPLES_ABSENT || sidecar->state == SAMPLES_UNUSABLE)
            note_problem(side, &problem);
    }
}

// One file behind two different measurements: a later run overwrote an earlier one's samples.
static void check_sharing(Samples *samples, const Row *row) {
    const Sidecar *ref = &samples->sides[REF].sidecars[SERIES_TIMES];
    const Sidecar *cmp = &samples->sides[CMP].sidecars[SERIES_TIMES];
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
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (row->metrics[side])
            find_side(&samples->sides[side], row->group->results[side], row->metrics[side]);
    check_sharing(samples, row);
}

static const double *series_values(SideSamples *side, Series series) {
    if (!side->values[series] && side->sidecars[series].state == SAMPLES_PRESENT) {
        Error problem;
        side->values[series] = sidecar_read(&side->sidecars[series], &problem);
        if (!side->values[series])
            note_problem(side, &problem);
    }
    return side->values[series];
}

bool samples_load(Samples *samples, Scale scale, Side side) {
    if (samples->sorted[scale][side].count)
        return true;
    SideSamples *from = &samples->sides[side];
    const double *times = series_values(from, SERIES_TIMES);
    const double *clocks = scale == SCALE_CYCLES ? series_values(from, SERIES_CLOCKS) : NULL;
    if (!times || (scale == SCALE_CYCLES && !clocks))
        return false;
    size_t count = (size_t)from->sidecars[SERIES_TIMES].source->count;
    double *values = mem_resize(NULL, count, sizeof *values);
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
        for (Series series = 0; series < SERIES_COUNT; series++) {
            sidecar_release(&samples->sides[side].sidecars[series]);
            free(samples->sides[side].values[series]);
        }
        for (Scale scale = 0; scale < SCALE_COUNT; scale++)
            distribution_release(&samples->sorted[scale][side]);
        free(samples->sides[side].problem);
    }
    *samples = (Samples){0};
}
