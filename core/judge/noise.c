#include "core/judge/noise.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/judge/launches.h"
#include "core/judge/measure.h"
#include "core/judge/spikes.h"

// The coarsest step of CUDA's event timers.
static const double GPU_TICK = 1.024e-6;
// A warm-up is a single launch with cold caches, so it is off by a share as well as by a tick.
static const double WARM_UP_ERROR = 0.1;
// For a normal distribution: the IQR over the standard deviation, and the standard error of the
// median over that of the mean.
static const double IQR_PER_STDEV = 1.349, MEDIAN_ERROR = 1.253;

// A row's runs that have a centre: REF's, and then CMP's. All are measured in the same way, since a
// mean and a median differ for no reason.
typedef struct {
    const Run **runs;
    RunFigures *figures;
    double *far; // by run: how many samples are several times as bad as its median; or NULL
    size_t ref_count, count;
    NoiseKind kind;
} RowRuns;

void group_prepare_noise(Group *group, Arena *arena) {
    group->noise =
        (NoiseGroup){arena_zeroed(arena, group->row_count, sizeof(Contrast)),
                     arena_zeroed(arena, group->row_count, sizeof(Change)), group->row_count};
    for (size_t i = 0; i < group->row_count; i++) {
        group->noise.contrasts[i].kind = NOISE_UNMEASURED;
        group->rows[i].log_change = &group->noise.changes[i];
        group->rows[i].judgement.centers[REF] = group->rows[i].judgement.centers[CMP] = NAN;
    }
}

// NVBench also records the host's time around each launch, which has the host's noise.
static NoiseKind kind_of(const Row *row) {
    Side side = row->metrics[CMP] ? CMP : REF;
    const MetricInfo *judged =
        row_is_derived(row) && row->metrics[side] ? row->metrics[side]->info : row->info;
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
    if (metric->info->columns && count > 1) // calls in a table's summary have different inputs
        spread = lesser(spread, MOST_SPREAD * level);
    if (metric_has(metric, STAT_ERROR))
        error = metric_stat(metric, STAT_ERROR);
    return (RunFigures){level, spread / level, error / level, NAN};
}

static bool use_summaries(const RowRuns *all, const Row *row, bool by_mean) {
    bool are_good = true;
    for (size_t i = 0; i < all->count; i++) {
        RunFigures *figures = &all->figures[i];
        *figures = row_sums_launches(row) ? launch_figures(all->runs[i]->metric)
                                          : by_summaries(all->runs[i]->metric, by_mean, all->kind);
        if (series_state(row->series, all->runs[i]->number)->is_too_fast &&
            metric_is_lone(all->runs[i]->metric))
            figures->error = hypot(GPU_TICK / figures->level, WARM_UP_ERROR);
        are_good &= is_good(figures->level);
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

bool level_is_outside(double level, double min, double max) {
    static const double ROUNDING = 1.001;
    return level * ROUNDING < min || level > max * ROUNDING;
}

// The samples of another run, which overwrote this one's sidecar, could hide any change.
static bool fits_summaries(double level, const Metric *metric) {
    return !level_is_outside(level, metric_stat(metric, STAT_MIN), metric_stat(metric, STAT_MAX));
}

static char *describe_foreign_samples(const Run *run, const Sidecar *times) {
    return text_printf_clean("%s: the samples lie outside the minimum and maximum that %s "
                             "records, so they are another run's",
                             times->path ? times->path : run->result->path,
                             path_name(run->result->path));
}

// If two runs with different summaries have one sidecar, the later overwrote the earlier's samples.
static bool share_a_sidecar(const RowRuns *all, size_t run, const Sidecar *own, struct stat *last) {
    bool is_shared = run && own->path && same_file(&own->file, last) &&
                     islessgreater(metric_mean_or_value(all->runs[run]->metric),
                                   metric_mean_or_value(all->runs[run - 1]->metric));
    *last = own->file;
    return is_shared;
}

static double far_limit(double level, double sign) {
    return sign > 0 ? level * SEVERAL_TIMES : level / SEVERAL_TIMES;
}

static double count_far(const Distribution *samples, double sign) {
    size_t below = distribution_rank(samples, far_limit(samples->values[samples->count / 2], sign));
    return (double)(sign > 0 ? samples->count - below : below);
}

// Every run is read, even after one has failed, so that no damage goes unreported. The trimmed mean
// would leave out launches that an application pays for.
static bool use_samples(const RowRuns *all, Row *row, Samples *samples, Arena *arena) {
    if (row_sums_launches(row) || !row_declares_samples(row))
        return false;
    bool all_have_samples = true;
    struct stat last_file = {0};
    for (size_t i = 0; i < all->count; i++) {
        Side side = i < all->ref_count ? REF : CMP;
        Samples of_run = {0}, *own = runs_decide(row) || !samples ? &of_run : samples;
        if (own == &of_run)
            samples_init_run(&of_run, all->runs[i], side);
        const Sidecar *times = &own->sides[side].sidecars[SAMPLE_TIMES];
        bool has_samples = samples_load(own, SCALE_TIME, side);
        if (has_samples)
            all->figures[i] = run_figures(&own->sorted[SCALE_TIME][side]);
        if (has_samples && all->far)
            all->far[i] = count_far(&own->sorted[SCALE_TIME][side], row_measured_sign(row));
        if (!row->damage && times->state == SAMPLES_UNUSABLE)
            row->damage = arena_string(arena, own->sides[side].problem);
        bool is_foreign =
            has_samples && !fits_summaries(all->figures[i].level, all->runs[i]->metric);
        if (!row->damage && is_foreign)
            row->damage = arena_take(arena, describe_foreign_samples(all->runs[i], times));
        has_samples &= !share_a_sidecar(all, i, times, &last_file) && !is_foreign;
        all_have_samples &= has_samples && is_good(all->figures[i].level);
        samples_release(&of_run);
    }
    return all_have_samples;
}

static bool use_best_summaries(const RowRuns *all, const Row *row) {
    bool by_mean = prefers_means(all);
    return use_summaries(all, row, by_mean) || use_summaries(all, row, !by_mean);
}

// A timeline has measured every run already. Only the latest is read again, for its damage.
static bool use_timeline(const RowRuns *all, Row *row, Arena *arena) {
    RowRuns latest = {all->runs + all->ref_count, all->figures,
                      .count = all->count - all->ref_count, .kind = all->kind};
    if (!row->timeline->is_partial)
        use_samples(&latest, row, NULL, arena);
    bool are_good = true;
    for (size_t i = 0; i < all->count; i++) {
        RoundFigures kept = timeline_figures(row->timeline, all->runs[i]->number);
        all->figures[i] = (RunFigures){kept.level, kept.spread, kept.error, NAN};
        are_good &= is_good(kept.level);
    }
    return are_good;
}

// The samples of all of one side's runs.
typedef struct {
    double count, far; // of all the samples, and of those far worse than their run's level
    double log_mean;   // the mean over the runs of the logarithm of their plain means
    double worst;      // the logarithm of the worst run's level; of both, more is worse
} Tail;

// Without samples, the far ones are counted by the method of moments: if a share p lies d above the
// level, the mean exceeds the level by pd, and the mean square about the level is pd^2.
static Tail tail_of(const RowRuns *all, size_t start, size_t end, double sign) {
    Tail tail = {.worst = -INFINITY};
    for (size_t i = start; i < end; i++) {
        const Metric *metric = all->runs[i]->metric;
        double level = all->figures[i].level, mean = metric_mean_or_value(metric);
        double count = metric_stat(metric, STAT_SAMPLES), excess = mean - level;
        double distance = (square(stdev_of(metric)) + square(excess)) / excess;
        if (isnan(count) && metric_source(metric, SAMPLE_TIMES))
            count = (double)metric_source(metric, SAMPLE_TIMES)->count;
        tail.count += count;
        if (!isnan(all->far[i]))
            tail.far += all->far[i];
        else if (sign * (level + distance) >= sign * far_limit(level, sign))
            tail.far += count * excess / distance;
        tail.log_mean += sign * log(mean) / (double)(end - start);
        tail.worst = greater(tail.worst, sign * log(level));
    }
    return tail;
}

// The shares of far samples are compared by a z test for two proportions. On the host they come in
// bursts, so it takes more to make a share clear, unless it doubles the mean.
static Outliers outliers_of(const RowRuns *all, double sign) {
    Tail ref = tail_of(all, 0, all->ref_count, sign);
    Tail cmp = tail_of(all, all->ref_count, all->count, sign);
    Outliers outliers = {0};
    if (cmp.worst - ref.worst >= log(SEVERAL_TIMES))
        outliers.run = (float)(cmp.worst - ref.worst);
    double share = (ref.far + cmp.far) / (ref.count + cmp.count);
    double error = sqrt(share * (1 - share) * (1 / ref.count + 1 / cmp.count));
    double clear_z = all->kind == NOISE_GPU_TIME || cmp.log_mean - ref.log_mean >= M_LN2 ? 2 : 3;
    if (cmp.far / cmp.count - ref.far / ref.count > clear_z * error)
        outliers.mean = (float)(cmp.log_mean - ref.log_mean);
    return outliers;
}

// With a rerun, a history's latest run is only as much worse as the better of its two rounds says.
// Their number still narrows its interval. But that round may just have been on a faster machine.
static void keep_better_round(RowRuns *all, const Row *row) {
    const Run **runs = all->runs + all->ref_count;
    if (!row->timeline || !row->group->has_reruns || all->count != all->ref_count + 2 ||
        !timeline_rounds_are_alike(row->timeline, runs[0]->number, runs[1]->number))
        return;
    RunFigures *rounds = all->figures + all->ref_count;
    double sign = row_measured_sign(row), excess = (rounds[0].level + rounds[1].level) / 2;
    for (size_t i = 0; i < all->ref_count; i++)
        excess -= all->figures[i].level / (double)all->ref_count;
    if (!(excess * sign > 0))
        return;
    if ((rounds[0].level - rounds[1].level) * sign > 0) {
        rounds[0] = rounds[1];
        runs[0] = runs[1];
        all->far[all->ref_count] = all->far[all->ref_count + 1];
    }
    all->count--;
}

static Contrast exact_contrast(double ref, double cmp) {
    return (Contrast){NOISE_EXACT, .change = ref == cmp ? 0 : log(cmp) - log(ref),
                      .levels = {ref, cmp}};
}

// For runs of which some have a mean of zero, which has no logarithm. If a whole side is zero, the
// change is infinite. Otherwise a zero counts as half the least of the other levels.
static Contrast contrast_with_zeros(RowRuns *all, const Row *row) {
    double means[SIDE_COUNT] = {0}, least = INFINITY;
    use_summaries(all, row, true);
    keep_better_round(all, row);
    for (size_t i = 0; i < all->count; i++) {
        double level = all->figures[i].level;
        if (!(level >= 0) || isinf(level))
            return (Contrast){.kind = NOISE_UNMEASURED};
        Side side = i < all->ref_count ? REF : CMP;
        means[side] += level / (double)(side == REF ? all->ref_count : all->count - all->ref_count);
        least = level > 0 ? lesser(least, level) : least;
    }
    if (means[CMP] == 0 && !row_may_be_zero(row))
        return (Contrast){.kind = NOISE_UNMEASURED};
    if (means[REF] == 0 || means[CMP] == 0)
        return exact_contrast(means[REF], means[CMP]);
    for (size_t i = 0; i < all->count; i++)
        all->figures[i].level = greater(all->figures[i].level, least / 2);
    return contrast_of(all->kind, all->figures, all->ref_count, all->count);
}

// Half of the step that one side's values were rounded to, as a logarithm. Samples or runs that
// scatter over several steps average it out.
static double rounding_of(const RowRuns *all, size_t start, size_t end) {
    double step = 0, low = INFINITY, high = 0;
    for (size_t i = start; i < end; i++) {
        double own = metric_stat(all->runs[i]->metric, STAT_STEP);
        bool is_sampled = metric_has(all->runs[i]->metric, STAT_MIN);
        if (isnan(own) || (is_sampled && 2 * stdev_of(all->runs[i]->metric) >= own))
            return 0;
        step = greater(step, own);
        low = lesser(low, all->figures[i].level);
        high = greater(high, all->figures[i].level);
    }
    return high - low > 1.5 * step ? 0 : atanh(lesser(step / high, 1) / 2);
}

static Contrast contrast_of_runs(RowRuns *all, Row *row, Samples *samples, Arena *arena) {
    if (!(row->timeline && row->timeline->stored_figures && use_timeline(all, row, arena)) &&
        !use_samples(all, row, samples, arena) && !use_best_summaries(all, row))
        return contrast_with_zeros(all, row);
    size_t cmp_count = all->count - all->ref_count;
    keep_better_round(all, row);
    for (size_t i = 0; i < all->count; i++)
        all->figures[i].clock = metric_stat(all->runs[i]->metric, STAT_CLOCK);
    if (row_sums_launches(row) && !row->timeline)
        launch_figures_compare(row, all->figures, all->count);
    Contrast contrast = contrast_of(all->kind, all->figures, all->ref_count, all->count);
    if (row->group->matches->is_application)
        contrast_set_traced(&contrast);
    contrast.rounding =
        rounding_of(all, 0, all->ref_count) + rounding_of(all, all->ref_count, all->count);
    contrast.weight = 1 / (double)all->ref_count + 1 / (double)cmp_count;
    for (size_t i = 0; i < all->count; i++)
        contrast.is_sequential |= all->runs[i]->result->is_sequential;
    if (!row_sums_launches(row)) // whose level is a plain mean, and leaves nothing out
        row->outliers = outliers_of(all, row_measured_sign(row));
    return contrast;
}

// A side with no usable run is represented by its first.
static void add_runs(RowRuns *all, const Row *row, Side side) {
    const RunList *runs = &row->runs[side];
    size_t before = all->count;
    for (const Run *run = runs->items; run < vec_end(runs); run++)
        if (is_good(run->center) || (run->center == 0 && row_may_be_zero(row)))
            all->runs[all->count++] = run;
    if (all->count == before)
        all->runs[all->count++] = runs->middle;
}

// The lists share one block, which starts at `figures`.
static RowRuns row_runs_new(size_t most, NoiseKind kind) {
    RowRuns all = {.kind = kind};
    all.figures = mem_resize(NULL, most, sizeof *all.figures + sizeof *all.far + sizeof(Run *));
    all.far = (double *)(all.figures + most);
    all.runs = (const Run **)(all.far + most);
    for (size_t i = 0; i < most; i++)
        all.far[i] = NAN;
    return all;
}

static Contrast measure_contrast(Row *row, Samples *samples, Arena *arena) {
    if (row_is_exact(row))
        return exact_contrast(exact_value(row->metrics[REF]), exact_value(row->metrics[CMP]));
    size_t most = row->runs[REF].count + row->runs[CMP].count;
    RowRuns all = row_runs_new(most, kind_of(row));
    row->is_gpu_time = all.kind == NOISE_GPU_TIME;
    add_runs(&all, row, REF);
    all.ref_count = all.count;
    add_runs(&all, row, CMP);
    Contrast contrast = contrast_of_runs(&all, row, samples, arena);
    free(all.figures);
    return contrast;
}

void row_measure_noise(Row *row, Samples *samples, Arena *arena) {
    if (row_lacks_data(row, true, &(Decision){0}) || !row->metrics[REF] || !row->metrics[CMP])
        return;
    row->is_too_fast = row->states[REF]->is_too_fast && row->states[CMP]->is_too_fast;
    Contrast *contrast = row_contrast(row);
    *contrast = measure_contrast(row, samples, arena);
    contrast->key = row->series->key;
    contrast->change *= row_measured_sign(row);
    contrast->clock *= row_measured_sign(row);
    if (row->timeline && row->timeline->stored_figures)
        row_weigh_latest(row, contrast);
    for (Side side = 0; side < SIDE_COUNT && contrast->kind != NOISE_UNMEASURED; side++) {
        double level = contrast->levels[side];
        row->judgement.centers[side] = row_as_shown(row, (Interval){level, level, level}).center;
    }
}

void row_measure_side(const Row *row, Side side, SideFigures *figures) {
    Row alone = *row;
    alone.states[other_side(side)] = row->states[side];
    alone.metrics[other_side(side)] = row->metrics[side];
    alone.runs[other_side(side)] = row->runs[side];
    figures->kind = NOISE_EXACT;
    if (row_is_exact(row->metrics[other_side(side)] ? row : &alone))
        return;
    RowRuns all = row_runs_new(row->runs[side].count, kind_of(row));
    Arena damage = {0}; // which the row's own measurement reports
    add_runs(&all, row, side);
    all.ref_count = side == REF ? all.count : 0;
    figures->kind = all.kind;
    if (use_samples(&all, &alone, NULL, &damage) || use_best_summaries(&all, row)) {
        for (size_t i = 0; i < all.count; i++) {
            figures->runs[i] = all.figures[i];
            figures->runs[i].clock = metric_stat(all.runs[i]->metric, STAT_CLOCK);
        }
        figures->count = (uint32_t)all.count;
        figures->rounding = (float)rounding_of(&all, 0, all.count);
    }
    arena_release(&damage);
    free(all.figures);
}

Contrast contrast_of_sides(const SideFigures *earlier, const SideFigures *later) {
    if (!earlier->count || !later->count)
        return (Contrast){.kind = NOISE_EXACT};
    size_t count = earlier->count + later->count;
    RunFigures *runs = mem_resize(NULL, count, sizeof *runs);
    memcpy(runs, earlier->runs, earlier->count * sizeof *runs);
    memcpy(runs + earlier->count, later->runs, later->count * sizeof *runs);
    Contrast contrast = contrast_of(later->kind, runs, earlier->count, count);
    contrast.rounding = earlier->rounding + later->rounding;
    free(runs);
    return contrast;
}

NoiseKind row_measure_rounds(Row *row, bool with_samples, RoundFigures *figures, Arena *arena) {
    size_t most = row->runs[REF].count + row->runs[CMP].count;
    if (!most)
        return NOISE_UNMEASURED;
    RowRuns all = row_runs_new(most, kind_of(row));
    all.far = NULL;
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < row->runs[side].count; i++)
            if (is_good(row->runs[side].items[i].center))
                all.runs[all.count++] = &row->runs[side].items[i];
    if (!with_samples || !use_samples(&all, row, NULL, arena))
        use_best_summaries(&all, row);
    for (size_t i = 0; i < all.count; i++)
        figures[all.runs[i]->number - row->series->span.first] = (RoundFigures){
            (float)all.figures[i].level, (float)all.figures[i].spread, (float)all.figures[i].error};
    free(all.figures);
    return all.kind;
}
