#include "core/judge/noise.h"

#include "core/base/file.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/judge/rule.h"

#include <math.h>
#include <string.h>

// The coarsest step of CUDA's event timers.
static const double GPU_TICK = 1.024e-6;
// For a normal distribution: the IQR over the standard deviation, and the standard error of the
// median over that of the mean.
static const double IQR_PER_STDEV = 1.349, MEDIAN_ERROR = 1.253;

// A row's runs that have a centre: REF's, and then CMP's.
typedef struct {
    const Run **runs;
    RunFigures *figures;
    size_t ref_count, count;
    NoiseKind kind;
    bool skips_samples;
} RowRuns;

static Contrast *contrast_for(const Row *row) {
    return &row->group->noise.contrasts[row - row->group->rows];
}

void group_prepare_noise(Group *group, Arena *arena) {
    group->noise =
        (NoiseGroup){arena_zeroed(arena, group->row_count, sizeof(Contrast)),
                     arena_zeroed(arena, group->row_count, sizeof(Change)), group->row_count};
    for (size_t i = 0; i < group->row_count; i++) {
        group->noise.contrasts[i].kind = NOISE_UNMEASURED;
        group->rows[i].noise = &group->noise.changes[i];
    }
}

// NVBench also records the host's time around each launch, which has the host's noise.
static NoiseKind kind_of(const Row *row) {
    Side side = row->metrics[CMP] ? CMP : REF;
    const MetricInfo *judged = row_is_derived(row) ? row->metrics[side]->info : row->info;
    bool is_on_gpu = group_device_id(row->group, side) != NO_DEVICE &&
                     !strstr(judged->name, "cpu") && !strstr(judged->name, "walltime");
    return is_on_gpu && judged->unit == UNIT_SECONDS ? NOISE_GPU_TIME : NOISE_OTHER;
}

static double stdev_of(const Metric *metric) {
    if (metric_has(metric, STAT_STDEV))
        return metric_stat(metric, STAT_STDEV);
    return metric_stat(metric, STAT_STDEV_RELATIVE) * metric_stat(metric, STAT_MEAN);
}

static double iqr_of(const Metric *metric) {
    if (metric_has(metric, STAT_IQR))
        return metric_stat(metric, STAT_IQR);
    if (metric_has(metric, STAT_IQR_RELATIVE))
        return metric_stat(metric, STAT_IQR_RELATIVE) * metric_stat(metric, STAT_MEDIAN);
    return metric_stat(metric, STAT_Q3) - metric_stat(metric, STAT_Q1);
}

// The standard deviation counts outliers, and a coarse timer can make the IQR zero or a whole tick.
// `spread` is the smaller of the two that is of use. NAN from fewer than three samples.
static RunFigures by_summaries(const Metric *metric, bool by_mean, NoiseKind kind) {
    double count = metric_stat(metric, STAT_SAMPLES), iqr = iqr_of(metric);
    double stdev = isfinite(stdev_of(metric)) && !(count < 3) ? stdev_of(metric) : NAN;
    double spread = is_good(iqr) && !(count < 3) ? fmin(stdev, iqr / IQR_PER_STDEV) : stdev;
    Stat stat = metric_is_lone(metric) ? STAT_VALUE : by_mean ? STAT_MEAN : STAT_MEDIAN;
    double level = metric_stat(metric, stat);
    double error = (by_mean ? stdev : MEDIAN_ERROR * spread) / sqrt(count);
    if (stat == STAT_MEDIAN && kind == NOISE_GPU_TIME) // a median is rounded to the timer's tick
        error = sqrt(fmax(square(error), square(GPU_TICK) / 12));
    return (RunFigures){level, spread / level, error / level, NAN};
}

static bool use_summaries(const RowRuns *all, bool by_mean) {
    bool are_good = true;
    for (size_t i = 0; i < all->count; i++) {
        all->figures[i] = by_summaries(all->runs[i]->metric, by_mean, all->kind);
        are_good &= is_good(all->figures[i].level);
    }
    return are_good;
}

// The median of a GPU time jumps by whole ticks, so the mean is better unless outliers move it.
static bool prefers_means(const RowRuns *all) {
    for (size_t i = 0; i < all->count; i++) {
        const Metric *metric = all->runs[i]->metric;
        if (stdev_of(metric) > 3 * greater(GPU_TICK, iqr_of(metric)))
            return false;
    }
    return all->kind == NOISE_GPU_TIME;
}

// The samples of another run, which overwrote this one's sidecar, could hide any change.
static bool fits_summaries(double level, const Metric *metric) {
    static const double ROUNDING = 1.001;
    return !(level * ROUNDING < metric_stat(metric, STAT_MIN)) &&
           !(level > metric_stat(metric, STAT_MAX) * ROUNDING);
}

static void note_foreign_samples(Row *row, const Run *run, const SideSamples *samples,
                                 Arena *arena) {
    const char *path = samples->sidecars[SAMPLE_TIMES].path;
    char *text = text_printf_clean("%s: the samples lie outside the minimum and maximum that %s "
                                   "records, so they are another run's",
                                   path ? path : run->result->path, path_name(run->result->path));
    row->damage = row->damage ? row->damage : arena_string(arena, text);
    free(text);
}

// Every run is read, even after one has failed, so that no damage goes unreported.
static bool use_samples(const RowRuns *all, Row *row, Samples *samples, Arena *arena) {
    bool all_have_samples = true;
    for (size_t i = 0; i < all->count; i++) {
        Side side = i < all->ref_count ? REF : CMP;
        Samples of_run = {0}, *own = runs_decide(row) || !samples ? &of_run : samples;
        if (own == &of_run)
            samples_init_run(&of_run, all->runs[i], side);
        bool has_samples = samples_load(own, SCALE_TIME, side);
        if (has_samples)
            all->figures[i] = run_figures(&own->sorted[SCALE_TIME][side]);
        else if (!row->damage && own->sides[side].sidecars[SAMPLE_TIMES].state == SAMPLES_UNUSABLE)
            row->damage = arena_string(arena, own->sides[side].problem);
        if (has_samples && !fits_summaries(all->figures[i].level, all->runs[i]->metric)) {
            note_foreign_samples(row, all->runs[i], &own->sides[side], arena);
            has_samples = false;
        }
        all_have_samples &= has_samples && is_good(all->figures[i].level);
        samples_release(&of_run);
    }
    return all_have_samples;
}

// All the runs of a row are measured in the same way, since a mean and a median differ for no
// reason.
static bool measure_figures(const RowRuns *all, Row *row, Samples *samples, Arena *arena) {
    if (!all->skips_samples && use_samples(all, row, samples, arena))
        return true;
    bool by_mean = prefers_means(all);
    return use_summaries(all, by_mean) || use_summaries(all, !by_mean);
}

// A timeline has measured every run already. Only the latest is read again, for its damage.
static bool use_timeline(const RowRuns *all, Row *row, Arena *arena) {
    RowRuns latest = {all->runs + all->ref_count, all->figures,
                      .count = all->count - all->ref_count, .kind = all->kind};
    if (!row->timeline->is_partial)
        use_samples(&latest, row, NULL, arena);
    bool are_good = true;
    for (size_t i = 0; i < all->count; i++) {
        RoundFigures kept = row->timeline->figures[all->runs[i]->number];
        all->figures[i] = (RunFigures){kept.level, kept.spread, kept.error, NAN};
        are_good &= is_good(kept.level);
    }
    return are_good;
}

static Contrast contrast_of_runs(const RowRuns *all, Row *row, Samples *samples, Arena *arena) {
    if (!(row->timeline && use_timeline(all, row, arena)) &&
        !measure_figures(all, row, samples, arena))
        return (Contrast){.kind = NOISE_UNMEASURED};
    for (size_t i = 0; i < all->count; i++)
        all->figures[i].clock = metric_stat(all->runs[i]->metric, STAT_CLOCK);
    Contrast contrast = contrast_of(all->kind, all->figures, all->ref_count, all->count);
    for (size_t i = 0; i < all->count; i++)
        contrast.is_sequential |= all->runs[i]->result->is_sequential;
    if (row->amount != 0) { // a rate falls as its time rises
        contrast.change = -contrast.change;
        contrast.clock = -contrast.clock;
    }
    return contrast;
}

static void add_runs(RowRuns *all, const Row *row, Side side) {
    const RunList *runs = &row->runs[side];
    for (const Run *run = runs->items; run < vec_end(runs); run++)
        if (runs_decide(row) ? is_good(run->center) : run == runs->middle)
            all->runs[all->count++] = run;
}

// A change from or to zero is infinite.
static Contrast exact_contrast(const Row *row) {
    double ref = exact_value(row->metrics[REF]), cmp = exact_value(row->metrics[CMP]);
    double change = ref == cmp ? 0 : log(cmp) - log(ref);
    return (Contrast){NOISE_EXACT, .change = change};
}

void row_measure_noise(Row *row, Samples *samples, Arena *arena) {
    if (row_lacks_data(row, NULL) || !row->metrics[REF] || !row->metrics[CMP])
        return;
    if (row_is_exact(row)) {
        *contrast_for(row) = exact_contrast(row);
        return;
    }
    size_t most = row->runs[REF].count + row->runs[CMP].count;
    RowRuns all = {mem_to_fill(most, sizeof(Run *)), mem_to_fill(most, sizeof(RunFigures)),
                   .kind = kind_of(row)};
    add_runs(&all, row, REF);
    all.ref_count = all.count;
    add_runs(&all, row, CMP);
    *contrast_for(row) = contrast_of_runs(&all, row, samples, arena);
    free(all.figures);
    free(all.runs);
}

NoiseKind row_measure_rounds(Row *row, bool with_samples, RoundFigures *by_number, Arena *arena) {
    size_t most = row->runs[REF].count + row->runs[CMP].count;
    if (!most)
        return NOISE_UNMEASURED;
    RowRuns all = {mem_to_fill(most, sizeof(Run *)), mem_to_fill(most, sizeof(RunFigures)),
                   .kind = kind_of(row), .skips_samples = !with_samples};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < row->runs[side].count; i++)
            if (is_good(row->runs[side].items[i].center))
                all.runs[all.count++] = &row->runs[side].items[i];
    measure_figures(&all, row, NULL, arena);
    for (size_t i = 0; i < all.count; i++)
        by_number[all.runs[i]->number] = (RoundFigures){
            (float)all.figures[i].level, (float)all.figures[i].spread, (float)all.figures[i].error};
    free(all.figures);
    free(all.runs);
    return all.kind;
}

void group_apply_noise(Group *group, NoiseModel *model) {
    noise_apply(model, &group->noise);
    group->tolerance = NAN;
    for (size_t i = 0; i < group->row_count; i++) {
        const Change *logs = &group->noise.changes[i];
        rows_prefetch(group, i, offsetof(Row, group));
        Interval change = {expm1(logs->low), expm1(logs->estimate), expm1(logs->high)};
        group->rows[i].change = isfinite(change.high) ? change : NO_INTERVAL;
    }
}

void group_apply_tolerance(Group *group, double fraction, double gpu_time) {
    if (group->tolerance == fraction && group->gpu_time_tolerance == gpu_time)
        return;
    group->tolerance = fraction;
    group->gpu_time_tolerance = gpu_time;
    for (size_t i = 0; i < group->row_count; i++) {
        const Contrast *contrast = &group->noise.contrasts[i];
        Row *row = &group->rows[i];
        rows_prefetch(group, i, offsetof(Row, evidence));
        row->tolerance = contrast->kind == NOISE_GPU_TIME
                             ? greater(gpu_time / contrast->baseline, fraction)
                             : fraction;
        row->by_interval = status_by_interval(row);
    }
}
