#include "core/judge/measure.h"

#include "core/base/text.h"

#define BIT(stat) (1U << (stat))
#define RELATIVE_STATS (BIT(STAT_STDEV_RELATIVE) | BIT(STAT_IQR_RELATIVE))
#define SPREAD_STATS (BIT(STAT_STDEV) | BIT(STAT_IQR) | RELATIVE_STATS)
#define QUARTILE_STATS \
    (BIT(STAT_Q1) | BIT(STAT_MEDIAN) | BIT(STAT_Q3) | BIT(STAT_IQR) | BIT(STAT_IQR_RELATIVE))

// A state's metric in the form that the rules judge. It borrows from the result and from an arena.
typedef struct {
    const MetricInfo *info; // of what is shown; NULL if the state lacks the metric
    const Metric *metric;   // what is judged: for a rate, the time that it was derived from
    double amount;          // for a rate, the work that it divides by that time; else 0
} Choice;

bool metric_is_main(const char *name) {
    return !name || text_equal(name, "gpu");
}

// The main time of two states, either of which may be NULL. For NVBench that is GPU time, or CPU
// time where neither state has any.
static const MetricInfo *metric_main(const State *const states[SIDE_COUNT]) {
    const MetricInfo *best = NULL;
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; states[side] && i < states[side]->metric_count; i++)
            if (states[side]->metrics[i].info->preference > (best ? best->preference : 0))
                best = states[side]->metrics[i].info;
    return best;
}

// A copy with only the `kept` statistics, multiplied by the factor. Its samples are not.
static Metric *copy_with(const Metric *metric, unsigned kept, double factor, Arena *arena) {
    double stats[STAT_COUNT];
    size_t count = 0;
    for (Stat stat = 0; stat < STAT_COUNT; stat++) {
        bool scales = stat < STAT_CLOCK && !(BIT(stat) & RELATIVE_STATS);
        if (metric_has(metric, stat) && (kept & BIT(stat)))
            stats[count++] = metric_stat(metric, stat) * (scales ? factor : 1);
    }
    Metric *copy = arena_copy(arena, metric, 1, sizeof *copy);
    copy->recorded &= (uint16_t)kept;
    copy->stats = arena_copy(arena, stats, count, sizeof *stats);
    return copy;
}

static const Metric *lone(const MetricInfo *info, double value, Arena *arena) {
    Metric metric = {info, arena_copy(arena, &value, 1, sizeof value), .recorded = BIT(STAT_VALUE)};
    return arena_copy(arena, &metric, 1, sizeof metric);
}

static double only_number(const Metric *metric) {
    return metric_stat(metric, metric_has(metric, STAT_MEAN) ? STAT_MEAN : STAT_VALUE);
}

static Choice as_recorded(const State *state, const Metric *metric, Arena *arena) {
    const MetricInfo *info = metric->info;
    if ((metric->recorded & SPREAD_STATS) || metric->sources || info->preference)
        return (Choice){info, metric, 0};
    const Metric *timing = info->timing ? state_metric(state, info->timing) : NULL;
    double amount = only_number(metric) * only_number(timing);
    if (is_good(amount))
        return (Choice){info, timing, amount};
    bool is_bare_mean = metric_has(metric, STAT_MEAN) && !metric_has(metric, STAT_MEDIAN);
    return (Choice){info, is_bare_mean ? lone(info, only_number(metric), arena) : metric, 0};
}

// The median or the mean keeps the spread that goes with it; any other statistic is a lone number.
static Choice one_statistic(const State *state, const Metric *metric, Stat stat, const char *tag,
                            Arena *arena) {
    MetricInfo named = {arena_string(arena, tag), .unit = metric->info->unit,
                        .direction = metric->info->direction};
    if (stat_is_dispersion(stat))
        named.direction = LESS_IS_BETTER;
    if (BIT(stat) & RELATIVE_STATS)
        named.unit = UNIT_FRACTION;
    const MetricInfo *info = arena_copy(arena, &named, 1, sizeof named);
    if (stat == STAT_MEDIAN)
        return (Choice){info, metric, 0};
    if (stat != STAT_MEAN)
        return (Choice){info, lone(info, metric_stat(metric, stat), arena), 0};
    Metric *mean = copy_with(metric, ~QUARTILE_STATS, 1, arena);
    mean->sources = NULL;
    Choice choice = as_recorded(state, mean, arena);
    return (Choice){info, choice.metric, choice.amount};
}

static const Metric *find_named(const State *state, const char *name, size_t length) {
    const Metric *by_short_name = NULL, *by_last_part = NULL;
    size_t last_parts = 0;
    for (size_t i = 0; i < state->metric_count; i++) {
        const MetricInfo *info = state->metrics[i].info;
        if (strncmp(info->name, name, length) == 0 && !info->name[length])
            return &state->metrics[i];
        if (!by_short_name && text_equal(info->short_name, name))
            by_short_name = &state->metrics[i];
        const char *slash = strrchr(info->name, '/');
        if (slash && text_equal(slash + 1, name) && last_parts++ == 0)
            by_last_part = &state->metrics[i];
    }
    return by_short_name ? by_short_name : last_parts == 1 ? by_last_part : NULL;
}

static Choice metric_choose(const State *state, const char *name, Arena *arena) {
    const Metric *metric = find_named(state, name, strlen(name));
    if (metric)
        return as_recorded(state, metric, arena);
    TagParts parts = tag_split(name);
    metric = find_named(state, name, parts.name_length);
    const MetricInfo *timing = metric ? NULL : metric_main((const State *[]){state, NULL});
    if (timing && (parts = tag_split(label_printf("/%s", name).text)).name_length == 0)
        metric = state_metric(state, timing->name); // "min" alone is that of the main time
    return metric_has(metric, parts.stat) ? one_statistic(state, metric, parts.stat, name, arena)
                                          : (Choice){0};
}

// NULL if the row has no time that counts.
static const char *main_name(const Row *row) {
    const MetricInfo *info = metric_main(row->states);
    bool counts =
        info && (!row->group->conventions.only_gpu_time || text_equal(info->short_name, "gpu"));
    return counts ? info->name : NULL;
}

// Rates for different amounts of work are compared as the times that one amount would take.
static double scale_for(Row *row, Choice choice) {
    if (row->amount == 0)
        row->amount = choice.amount;
    double scale = choice.amount != 0 ? row->amount / choice.amount : 1;
    return fabs(scale - 1) < 1e-6 ? 1 : scale; // a smaller difference is rounding in the file
}

// A rate that is judged by its time cannot be compared with one that is a plain number, so a run of
// the other kind than the row's first is left out.
static bool measure_run(Row *row, const State *state, const char *name, Run *run, Arena *arena) {
    if (!name || !state || (state->skip_reason && !row->group->conventions.judges_skipped))
        return false;
    Choice choice = metric_choose(state, name, arena);
    if (!choice.metric || (row->info && (row->amount == 0) != (choice.amount == 0)))
        return false;
    row->info = choice.info;
    run->scale = scale_for(row, choice);
    run->metric =
        run->scale == 1 ? choice.metric : copy_with(choice.metric, ~0U, run->scale, arena);
    return true;
}

static RunList measure_side(Row *row, Side side, const char *name, Arena *arena) {
    size_t first = group_first_run(row->group, side), end = group_end_run(row->group, side);
    RunList runs = {arena_zeroed(arena, end - first, sizeof(Run)),
                    .total = row_possible_runs(row, side)};
    for (size_t run = first; run < end; run++) {
        runs.items[runs.count].result = row->group->matches->runs[run];
        runs.count +=
            measure_run(row, row->series->states[run], name, &runs.items[runs.count], arena);
    }
    return runs;
}

static double median_of_samples(const Run *run) {
    Sidecar sidecar;
    Error ignored; // the means are then used
    sidecar_find(&sidecar, run->result->path, metric_source(run->metric, SAMPLE_TIMES), &ignored);
    double *values = sidecar.state == SAMPLES_PRESENT ? sidecar_read(&sidecar, &ignored) : NULL;
    double median = NAN;
    if (values)
        median = value_at_rank(values, (size_t)sidecar.source->count,
                               (size_t)sidecar.source->count / 2) *
                 run->scale;
    free(values);
    sidecar_release(&sidecar);
    return median;
}

// A sidecar is worth reading for this only where there are runs to compare with each other.
static double run_median(const Row *row, const Run *run) {
    if (metric_is_lone(run->metric))
        return metric_stat(run->metric, STAT_VALUE);
    return metric_has(run->metric, STAT_MEDIAN) || !row_has_repeats(row)
               ? metric_stat(run->metric, STAT_MEDIAN)
               : median_of_samples(run);
}

// One run's mean would differ from another's median for no reason, so all the centres of a row are
// of one kind. Returns whether they are medians.
static bool find_centers(Row *row) {
    bool medians = true;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < row->runs[side].count && medians; i++) {
            Run *run = &row->runs[side].items[i];
            run->center = run_median(row, run);
            medians = !isnan(run->center) || !is_good(metric_stat(run->metric, STAT_MEAN));
        }
    }
    for (Side side = 0; side < SIDE_COUNT && !medians; side++)
        for (size_t i = 0; i < row->runs[side].count; i++)
            row->runs[side].items[i].center = only_number(row->runs[side].items[i].metric);
    return medians;
}

// Sets `usable` and `middle`. Returns the median of the centres, between the lowest and the
// highest.
static Interval rank_runs(RunList *runs) {
    double *centers = mem_zeroed(runs->count, sizeof *centers);
    for (size_t i = 0; i < runs->count; i++)
        if (is_good(runs->items[i].center))
            centers[runs->usable++] = runs->items[i].center;
    sort_positive(centers, runs->usable);
    runs->middle = runs->count ? runs->items : NULL;
    Interval range = NO_INTERVAL;
    if (runs->middle && runs->usable) {
        size_t last = runs->usable - 1;
        range = (Interval){centers[0], centers[last / 2] / 2 + centers[runs->usable / 2] / 2,
                           centers[last]};
        while (runs->middle->center != centers[last / 2])
            runs->middle++;
    }
    free(centers);
    return range;
}

// The standard deviation of the logarithms of the runs' centres; NAN for one run.
static double scatter_of(const RunList *runs) {
    double count = 0, mean = 0, squares = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (!is_good(runs->items[i].center))
            continue;
        double value = log(runs->items[i].center), step = value - mean;
        mean += step / ++count;
        squares += step * (value - mean);
    }
    return count > 1 ? sqrt(squares / (count - 1)) : NAN;
}

void row_measure(Row *row, const char *name, Arena *arena) {
    name = metric_is_main(name) ? main_name(row) : name;
    for (Side side = 0; side < SIDE_COUNT; side++)
        row->runs[side] = measure_side(row, side, name, arena);
    bool medians = find_centers(row);
    RunStats stats;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        stats.sides[side] = (Estimate){rank_runs(&row->runs[side]), NAN, true, medians};
        row->metrics[side] = row->runs[side].middle ? row->runs[side].middle->metric : NULL;
    }
    uint32_t ref = row->runs[REF].usable, cmp = row->runs[CMP].usable;
    if (ref && cmp && ref + cmp > 2) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            stats.sides[side].noise = scatter_of(&row->runs[side]);
        row->run_stats = arena_copy(arena, &stats, 1, sizeof stats);
    }
}
