#include "core/judge/measure.h"

#include "core/base/text.h"
#include "core/judge/timeline.h"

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
    double rounding;        // the share by which that may be off, if the rate is an integer
    double factor;          // for a multiple of the time, what that is multiplied by; else 0
} Choice;

bool metric_is_main(const char *name) {
    return !name || text_equal(name, "gpu");
}

// The main time of two states, either of which may be NULL. For NVBench that is GPU time, or CPU
// time where neither state has any.
static const MetricInfo *metric_main(const State *const states[SIDE_COUNT]) {
    const Metric *ref = state_main_metric(states[REF]), *cmp = state_main_metric(states[CMP]);
    const Metric *best = !ref || (cmp && cmp->info->preference > ref->info->preference) ? cmp : ref;
    return best ? best->info : NULL;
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

static Choice as_recorded(const State *state, const Metric *metric, Arena *arena) {
    const MetricInfo *info = metric->info;
    if ((metric->recorded & SPREAD_STATS) || metric->sources || info->preference)
        return (Choice){info, metric, .amount = 0};
    const Metric *timing = info->timing ? state_metric(state, info->timing) : NULL;
    double amount = metric_mean_or_value(metric) * metric_mean_or_value(timing);
    if (is_good(amount))
        return (Choice){info, timing, .amount = amount};
    bool is_bare_mean = metric_has(metric, STAT_MEAN) && !metric_has(metric, STAT_MEDIAN);
    return (Choice){info, is_bare_mean ? lone(info, metric_mean_or_value(metric), arena) : metric,
                    .amount = 0};
}

// The median or the mean keeps the spread that goes with it; any other statistic is a lone number.
static Choice one_statistic(const State *state, const Metric *metric, Stat stat, const char *tag,
                            Arena *arena) {
    MetricInfo named = {arena_string(arena, tag),
                        .unit = metric->info->unit,
                        .direction = metric->info->direction,
                        .basis = metric->info->basis,
                        .is_overridden = metric->info->is_overridden,
                        .is_unsure = metric->info->is_unsure};
    if (stat_is_dispersion(stat))
        named.direction = LESS_IS_BETTER;
    if (BIT(stat) & RELATIVE_STATS)
        named.unit = UNIT_FRACTION;
    const MetricInfo *info = arena_copy(arena, &named, 1, sizeof named);
    if (stat == STAT_MEDIAN)
        return (Choice){info, metric, .amount = 0};
    if (stat != STAT_MEAN)
        return (Choice){info, lone(info, metric_stat(metric, stat), arena), .amount = 0};
    Metric *mean = copy_with(metric, ~QUARTILE_STATS, 1, arena);
    mean->sources = NULL;
    Choice choice = as_recorded(state, mean, arena);
    return (Choice){info, choice.metric, .amount = choice.amount};
}

static Choice metric_choose(const State *state, const char *name, Arena *arena) {
    const Metric *metric = state_find_metric(state, name);
    if (metric)
        return as_recorded(state, metric, arena);
    TagParts parts = tag_split(name);
    char *stem = string_printf("%.*s", (int)parts.name_length, name);
    metric = state_find_metric(state, stem);
    free(stem);
    if (!metric && (parts = tag_split(label_printf("/%s", name).text)).name_length == 0)
        metric = state_main_metric(state); // "min" alone is that of the main time
    return metric_has(metric, parts.stat) ? one_statistic(state, metric, parts.stat, name, arena)
                                          : (Choice){0};
}

// A metric follows the time if it leaves at most this share of the time's variation unexplained.
// Two independent noisy numbers do so by chance, so a small variation must be explained closely.
static const double LOOSE_FIT = 0.1, CLOSE_FIT = 1e-3, LARGE_VARIATION = 0.02;
static const double LEAST_VARIATION = 1e-4; // of the time, below which all is rounding
enum { LEAST_REPETITIONS = 4 };

// The vote of a row that shows nothing either way.
#define ABSTAINS DERIVATION_COUNT

// The spread of the logarithms of value * time^power over the repetitions; NAN if one is not
// positive. Without `values`, that of the times alone.
static double log_spread(const double *values, const SampleSource *times, int power) {
    double mean = 0, squares = 0;
    for (int64_t i = 0; i < times->count; i++) {
        double x = (values ? log(values[i]) : 0) + power * log(times->values[i]), step = x - mean;
        mean += step / (double)(i + 1);
        squares += step * (x - mean);
    }
    return sqrt(squares / (double)times->count);
}

// Google Benchmark divides a rate by the CPU time or the real time, so each time is tried.
static bool is_inverse_in_repetitions(const State *state, const Metric *metric) {
    const SampleSource *own = metric_source(metric, SAMPLE_TIMES);
    if (!own || !own->values || own->count < LEAST_REPETITIONS)
        return false;
    for (size_t i = 0; i < state->metric_count; i++) {
        const SampleSource *times = metric_source(&state->metrics[i], SAMPLE_TIMES);
        if (state->metrics[i].info->unit != UNIT_SECONDS || !times || !times->values ||
            times->count != own->count)
            continue;
        double variation = log_spread(NULL, times, 1);
        if (variation > LEAST_VARIATION &&
            log_spread(own->values, times, 1) < LOOSE_FIT * variation)
            return true;
    }
    return false;
}

static double log_change(const Metric *ref, const Metric *cmp) {
    return log(metric_mean_or_value(cmp) / metric_mean_or_value(ref));
}

static Derivation vote_by_change(double change, double time_change) {
    double size = fabs(time_change);
    if (!(size > LEAST_VARIATION))
        return ABSTAINS;
    if (fabs(change + time_change) <= size * (size >= LARGE_VARIATION ? LOOSE_FIT : CLOSE_FIT))
        return DERIVED_INVERSELY;
    if (fabs(change - time_change) <= size * CLOSE_FIT)
        return DERIVED_PROPORTIONALLY;
    return size >= LARGE_VARIATION ? NOT_DERIVED : ABSTAINS;
}

static Derivation vote(const Row *row, const char *name) {
    const Metric *metrics[SIDE_COUNT], *times[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        metrics[side] = state_find_metric(row->states[side], name);
        if (!metrics[side] || metrics[side]->info->preference ||
            (metrics[side]->info->basis != BASIS_NOTHING && !metrics[side]->info->is_unsure))
            return ABSTAINS;
        times[side] = state_main_metric(row->states[side]);
        if (is_inverse_in_repetitions(row->states[side], metrics[side]))
            return DERIVED_INVERSELY;
    }
    if (!times[CMP] || times[CMP]->info->unit != UNIT_SECONDS)
        return ABSTAINS;
    return vote_by_change(log_change(metrics[REF], metrics[CMP]),
                          log_change(times[REF], times[CMP]));
}

Derivation derivation_by_vote(const Group *const *groups, size_t group_count, const char *metric) {
    size_t votes[ABSTAINS + 1] = {0};
    for (size_t g = 0; g < group_count; g++)
        for (size_t r = 0; r < groups[g]->row_count; r++)
            votes[vote(&groups[g]->rows[r], metric)]++;
    Derivation winner = NOT_DERIVED;
    for (Derivation other = 0; other < DERIVATION_COUNT; other++)
        winner = votes[other] > votes[winner] ? other : winner;
    return winner;
}

Derivation derivation_in_row(const Row *row, const char *metric) {
    Derivation derivation = vote(row, metric);
    return derivation == ABSTAINS ? NOT_DERIVED : derivation;
}

MetricInfo metric_after_vote(const MetricInfo *info, Derivation derivation) {
    MetricInfo voted = *info;
    if (derivation == NOT_DERIVED)
        return voted;
    if (info->basis != BASIS_NOTHING) {
        voted.is_unsure &= (derivation == DERIVED_INVERSELY) != (info->direction == MORE_IS_BETTER);
        return voted;
    }
    voted.is_unsure = false;
    voted.basis = BASIS_TIMING;
    voted.derivation = derivation;
    voted.unit = UNIT_NONE;
    voted.is_tally = false;
    if (derivation == DERIVED_INVERSELY && !info->is_overridden)
        voted.direction = MORE_IS_BETTER;
    return voted;
}

// What row_measure is to take from each run of a row.
typedef struct {
    const char *name;
    bool may_derive; // every run has a time that a lone number can have been derived from
    Arena *arena;
} Request;

static const Metric *time_behind(const State *state, Choice choice) {
    const Metric *timing = state_main_metric(state);
    bool fits = timing && timing->info->unit == UNIT_SECONDS && metric_is_lone(choice.metric) &&
                is_good(metric_mean_or_value(choice.metric) * metric_mean_or_value(timing));
    return fits ? timing : NULL;
}

static bool may_derive(const Row *row, const char *name, Arena *arena) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        RunRange span = row_span(row, side);
        for (size_t run = span.first; run < span.end; run++) {
            const State *state = series_state(row->series, run);
            Choice choice = state ? metric_choose(state, name, arena) : (Choice){0};
            if (choice.metric && !time_behind(state, choice))
                return false;
        }
    }
    return true;
}

// A lone number that was derived from the time is judged by that time's spread and samples.
static Choice choose_for_run(const Row *row, const State *state, const Request *request) {
    Choice choice = metric_choose(state, request->name, request->arena);
    if (choice.info && row->group->derivation) {
        MetricInfo voted = metric_after_vote(choice.info, row->group->derivation);
        choice.info = arena_copy(request->arena, &voted, 1, sizeof voted);
    }
    if (!choice.info || !choice.info->derivation || !request->may_derive)
        return choice;
    const Metric *timing = time_behind(state, choice);
    double value = metric_mean_or_value(choice.metric), time = metric_mean_or_value(timing);
    if (choice.info->derivation == DERIVED_PROPORTIONALLY)
        return (Choice){choice.info, timing, .factor = value / time};
    return (Choice){choice.info, timing, value * time,
                    .rounding = choice.info->is_integer ? 1 / value : 0};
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
    if (!row_is_derived(row)) {
        row->amount = choice.amount;
        row->factor = choice.factor;
    }
    double scale = choice.amount != 0   ? row->amount / choice.amount
                   : choice.factor != 0 ? choice.factor / row->factor
                                        : 1;
    bool is_rounding = fabs(scale - 1) < greater(choice.rounding, 1e-6);
    return is_rounding ? 1 : scale;
}

// Only a table may leave its unit unsaid.
static bool have_one_unit(const MetricInfo *a, const MetricInfo *b) {
    return !a->stated_unit || !b->stated_unit || text_equal(a->stated_unit, b->stated_unit);
}

// A rate that is judged by its time cannot be compared with one that is a plain number, so a run of
// the other kind than the row's first is left out.
static bool measure_run(Row *row, const State *state, const Request *request, Run *run) {
    if (!request->name || !state ||
        (state_was_skipped(state) && !row->group->conventions.judges_skipped))
        return false;
    Choice choice = choose_for_run(row, state, request);
    bool is_same_kind =
        (row->amount == 0) == (choice.amount == 0) && (row->factor == 0) == (choice.factor == 0);
    if (choice.metric && row->info && !have_one_unit(row->info, choice.info))
        row->other_unit = choice.info->stated_unit;
    if (!choice.metric || (row->info && !is_same_kind) || row->other_unit)
        return false;
    row->info = choice.info;
    run->scale = scale_for(row, choice);
    run->metric =
        run->scale == 1 ? choice.metric : copy_with(choice.metric, ~0U, run->scale, request->arena);
    return true;
}

static RunList measure_side(Row *row, Side side, const Request *request) {
    RunRange span = row_span(row, side);
    RunList runs = {.items = arena_zeroed(request->arena, run_range_length(span), sizeof(Run))};
    for (size_t run = span.first; run < span.end; run++) {
        if (row_leaves_out_run(row, side, run))
            continue;
        runs.items[runs.count] = (Run){row->group->matches->runs[run], .number = run};
        runs.count +=
            measure_run(row, series_state(row->series, run), request, &runs.items[runs.count]);
    }
    // A history's earlier runs may lack any row.
    runs.total =
        group_side_is_past(row->group, side) ? runs.count : (uint32_t)row_count_expected(row, side);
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
    if (exact_value(run->metric) == 0) // repetitions of zero keep no samples
        return 0;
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
            row->runs[side].items[i].center = metric_mean_or_value(row->runs[side].items[i].metric);
    return medians;
}

// Sets `usable` and `middle`. Returns the median of the centres, between the lowest and the
// highest.
static Interval rank_runs(RunList *runs) {
    double *centers = mem_resize(NULL, runs->count, sizeof *centers);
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
    Request request = metric_is_main(name) ? (Request){main_name(row), false, arena}
                                           : (Request){name, may_derive(row, name, arena), arena};
    for (Side side = 0; side < SIDE_COUNT; side++)
        row->runs[side] = measure_side(row, side, &request);
    bool medians = find_centers(row);
    Estimate stats[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        stats[side] = (Estimate){rank_runs(&row->runs[side]), NAN, true, medians};
        row->metrics[side] = row->runs[side].middle ? row->runs[side].middle->metric : NULL;
    }
    uint32_t ref = row->runs[REF].usable, cmp = row->runs[CMP].usable;
    if (ref && cmp && ref + cmp > 2) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            stats[side].noise = scatter_of(&row->runs[side]);
        row->run_stats = arena_copy(arena, stats, SIDE_COUNT, sizeof *stats);
    }
}

const MetricInfo *row_find_metric(const Row *row, const char *name, Arena *arena) {
    if (metric_is_main(name))
        return metric_main(row->states);
    const MetricInfo *info = NULL;
    for (Side side = 0; side < SIDE_COUNT && !info; side++)
        info = row->states[side] ? metric_choose(row->states[side], name, arena).info : NULL;
    return info;
}

bool row_has_main_metric(const Row *row) {
    const MetricInfo *main = metric_main(row->states);
    const Metric *judged = row->metrics[row->metrics[CMP] ? CMP : REF];
    return metric_is_main(row->group->metric) ||
           (main && judged && text_equal(judged->info->name, main->name));
}

double exact_value(const Metric *metric) {
    if (metric_is_lone(metric))
        return metric_stat(metric, STAT_VALUE);
    if (!metric_has(metric, STAT_MIN) && metric_stat(metric, STAT_STDEV) == 0)
        return metric_stat(metric, STAT_MEAN); // Google Benchmark's aggregates have no extremes
    double min = metric_stat(metric, STAT_MIN);
    return min == metric_stat(metric, STAT_MAX) ? min : NAN;
}

// For a metric that is not known to be a count: whether a side's one value is more than a single
// measurement. A whole number is if its name says that it counts, or if either side has zero.
static bool is_shown_exact(const Row *row, Side side, double value) {
    const MetricInfo *judged = row->metrics[side]->info;
    if (judged->unit == UNIT_SECONDS || row_is_kernel(row))
        return false;
    bool is_whole = value == floor(value);
    bool has_zero = value == 0 || exact_value(row->metrics[other_side(side)]) == 0;
    // A main metric may be a rounded time or rate, which can repeat by chance, and whose zero is a
    // failed measurement. So a --value column is exact only if its name is not that of either.
    if (judged->preference)
        return judged->columns && is_whole &&
               (judged->is_tally || (has_zero && judged->basis == BASIS_NOTHING));
    bool is_repeated = !metric_is_lone(row->metrics[side]) || row->runs[side].count > 1;
    return is_repeated || row->info->is_peak || (is_whole && (row->info->is_tally || has_zero));
}

bool row_is_exact(const Row *row) {
    const MetricInfo *info = row_metric(row);
    bool is_count = info->unit == UNIT_COUNT || info->unit == UNIT_BYTES;
    bool is_exact = info->unit != UNIT_SECONDS;
    for (Side side = 0; side < SIDE_COUNT && is_exact; side++) {
        double value = exact_value(row->metrics[side]);
        is_exact = value >= 0 && isfinite(value) && (is_count || is_shown_exact(row, side, value));
        for (size_t i = 0; i < row->runs[side].count; i++)
            is_exact &= exact_value(row->runs[side].items[i].metric) == value;
    }
    return is_exact;
}

// Whether REF holds a fraction, and never zero.
static bool ref_is_continuous(const Row *row) {
    bool has_fraction = false;
    for (const Run *run = row->runs[REF].items; run < vec_end(&row->runs[REF]); run++) {
        double least =
            metric_stat(run->metric, metric_is_lone(run->metric) ? STAT_VALUE : STAT_MIN);
        if (least == 0)
            return false;
        has_fraction |= fmod(least, 1) > 0 || fmod(metric_stat(run->metric, STAT_MAX), 1) > 0;
    }
    return has_fraction;
}

// A --value column that is no count, by its unit, its name or its values.
static bool is_measured_column(const Row *row) {
    const MetricInfo *info = row_metric(row);
    return info->columns && info->preference && !info->is_tally && info->unit != UNIT_BYTES &&
           (info->basis != BASIS_NOTHING || ref_is_continuous(row));
}

// A trace's timer is too coarse for the shortest kernels.
bool row_may_be_zero(const Row *row) {
    const MetricInfo *info = row_metric(row);
    if (info->unit == UNIT_SECONDS)
        return row_result(row, row->states[CMP] ? CMP : REF)->is_application;
    return !row_is_derived(row) && !is_measured_column(row);
}

bool row_lacks_data(const Row *row, bool accepts_warm_ups, Decision *decision) {
    const State *ref = row->states[REF], *cmp = row->states[CMP];
    if (!ref || !cmp) {
        *decision = (Decision){ref ? STATUS_REMOVED : STATUS_ADDED, REASON_NONE};
        return true;
    }
    if (!ref->skip_reason && !cmp->skip_reason) {
        *decision = (Decision){STATUS_UNKNOWN, REASON_SUMMARIES_MISSING};
        return !ref->has_summaries || !cmp->has_summaries;
    }
    bool is_routine =
        ref->skip_reason && cmp->skip_reason && !row->group->conventions.judges_skipped;
    *decision = (Decision){is_routine ? STATUS_SKIP : STATUS_UNKNOWN, REASON_STATE_SKIPPED};
    return !accepts_warm_ups || !row->metrics[REF] || !row->metrics[CMP];
}
