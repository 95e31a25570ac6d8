#include "core/timeline/baseline.h"

#include "core/judge/pair.h"
#include "core/stats/distribution.h"

// The run before `end` that has a value; SIZE_MAX if there is none.
static size_t previous_value(const Timeline *timeline, size_t end) {
    RunRange runs = run_range_overlap(timeline->series.span, (RunRange){0, end});
    for (size_t run = runs.end; run-- > runs.first;)
        if (!isnan(series_value(&timeline->series, run)))
            return run;
    return SIZE_MAX;
}

// Whether the run is far from the others of its level before it. Segmentation cannot tell in a
// short history, nor if the latest run is as far off.
static bool leaves_level(const TimeSeries *series, size_t first, size_t run) {
    static const double DEVIATIONS = 3;
    RunRange others = run_range_overlap(series->span, (RunRange){first, run});
    double count = 0, sum = 0, squares = 0;
    for (size_t other = others.first; other < others.end; other++) {
        double offset = series_value(series, other) - series_value(series, run);
        if (isnan(offset) || (count > 0 && series_has_spike_at(series, other)))
            continue;
        count++;
        sum += offset;
        squares += square(offset);
    }
    return count > 0 && square(sum / count) >
                            square(DEVIATIONS) * (1 + 1 / count) *
                                series_moderated(series, squares - square(sum) / count, count - 1);
}

// The level that the runs before the latest have established. If the run just before the latest
// left that level, nothing but the latest could confirm it, and a run must not vouch for itself.
// But a new machine explains it, and of just two runs the worse is the likelier spike.
static RunRange level_before_latest(const Timeline *timeline) {
    const TimeSeries *series = &timeline->series;
    size_t latest = timeline->run_count - 1, last = previous_value(timeline, latest);
    if (last == SIZE_MAX || !series->level_count)
        return (RunRange){0, latest};
    size_t level = series_level_at(series, last), second = previous_value(timeline, last);
    size_t start = series->levels[level].start;
    bool starts_level = level && second < start;
    if (!starts_level && !series_outlier_at(series, last) && !leaves_level(series, start, last))
        return (RunRange){start, latest};
    bool is_gain = (series_value(series, last) - series_value(series, second)) * series->sign < 0;
    bool is_gain_on_first = is_gain && previous_value(timeline, second) == SIZE_MAX;
    if (second == SIZE_MAX || is_gain_on_first ||
        (timeline_machine_change(timeline, last) && !timeline_machine_change(timeline, latest)))
        return (RunRange){last, latest};
    // A new machine's two runs are like a history's first two.
    if (timeline_machine_change(timeline, second) && !timeline_machine_change(timeline, last) &&
        series_outlier_at(series, second))
        return is_gain ? (RunRange){last, latest} : (RunRange){second, last};
    // Nor does the first of two quick steps establish a level, or a gain's lucky first run.
    if (level && second == start && !timeline_machine_change(timeline, second)) {
        if ((series_value(series, second) - series->levels[level - 1].mean) * series->sign > 0)
            return (RunRange){series->levels[level - 1].start, second};
        if (series_outlier_at(series, second))
            return (RunRange){last, latest};
    }
    return (RunRange){series->levels[level - starts_level].start, last};
}

// Its first run, and those before it that are at the same level.
static RunRange runs_before_creep(const TimeSeries *series, size_t start) {
    static const double DEVIATIONS = 4;
    RunRange runs = {start, start + 1};
    size_t earliest = series->levels[series_level_at(series, start)].start;
    while (runs.first > earliest &&
           !(fabsf(series_value(series, runs.first - 1) - series_value(series, start)) >
             DEVIATIONS * series->deviation))
        runs.first--;
    return runs;
}

// A baseline that followed a creep would hide it, so it ends where the creep starts. The creep must
// show without the latest run too, which could be a spike. Any other slope would pass for noise, so
// the baseline is only the runs at its end.
static RunRange span_beside_trend(Timeline *timeline, double family) {
    static const double CREEP_ALPHA = 0.001;
    const TimeSeries *series = &timeline->series;
    Trend creep = trend_ongoing(series, timeline->run_count, CREEP_ALPHA / family);
    Trend before = trend_ongoing(series, timeline->run_count - 1, SLOPE_ALPHA / family);
    timeline->creeps = creep.slope * series->sign > 0 && before.slope * series->sign > 0;
    if (timeline->creeps) {
        timeline->trend = creep;
        return runs_before_creep(series, creep.start);
    }
    RunRange span = before.slope * series->sign < 0
                        ? (RunRange){before.start, timeline->run_count - 1}
                        : level_before_latest(timeline);
    timeline->trend = trend_ended(series, span, SLOPE_ALPHA / family);
    return timeline->trend.slope != 0 ? (RunRange){timeline->trend.start, span.end} : span;
}

// The round of the row's first value since it was last on another model of GPU than in its latest
// run. 0 if it was on no other from run `first` on, or has no such value before the latest run.
static size_t since_other_gpu(const Row *row, size_t first, GpuCheck *by_round) {
    const Matches *matches = row->group->matches;
    size_t end = row_first_round(row, matches->source_count - 1), since = 0;
    const Device *latest = NULL;
    size_t i = row_first_round(row, matches->source_count);
    while (!latest && i > end)
        latest = series_device(matches, row->series, --i);
    while (latest && latest->id != NO_DEVICE && i-- > row_first_round(row, first)) {
        const Device *gpu = series_device(matches, row->series, i);
        if (by_round[i].earlier != gpu || by_round[i].latest != latest)
            by_round[i] = (GpuCheck){gpu, latest, gpu && devices_are_different_models(gpu, latest)};
        if (by_round[i].differ)
            return since;
        if (i < end && !isnan(timeline_figures(row->timeline, i).level))
            since = i;
    }
    return 0;
}

// A slower GPU in the baseline would hide a slowdown, and may have too few runs to be a level.
static RunRange since_round(const Row *row, RunRange span, size_t round) {
    while (round && row_first_round(row, span.first + 1) <= round)
        span.first++;
    return span.first < span.end ? span : (RunRange){span.first, row->timeline->run_count - 1};
}

// A count of zero has no logarithm, so it is in no level. The plateau that two runs before the
// latest have established says whether the baseline is at zero, and from when.
static RunRange since_zero(const Row *row, RunRange span, bool *is_zero) {
    const Timeline *timeline = row->timeline;
    size_t latest = timeline->run_count - 1, last = row_previous_run(row, latest);
    size_t second = last == SIZE_MAX ? last : row_previous_run(row, last);
    if (last == SIZE_MAX)
        return span;
    const SeriesLevel *plateau =
        timeline->plateaus + levels_search(timeline->plateaus, timeline->plateau_count,
                                           second == SIZE_MAX ? last : second);
    *is_zero = isinf(plateau->mean);
    size_t end = *is_zero == (isinf(row_value_in_run(row, last)) != 0) ? latest : last;
    while (plateau > timeline->plateaus && !*is_zero && !isinf(plateau[-1].mean))
        plateau--;
    bool follows_change = *is_zero || (plateau > timeline->plateaus && plateau->start > span.first);
    return follows_change ? (RunRange){plateau->start, end} : span;
}

// What a run must be like to be in the baseline.
typedef struct {
    bool is_zero;
    bool keeps_spikes;
    Range values; // signed so that more is worse
} Typical;

// Hampel's identifier, for the runs' values with more as worse; all if they are too few.
// It is wider for few runs, whose deviation is less sure.
static Range inlier_range(const Timeline *timeline, RunRange runs) {
    enum { FEWEST_RUNS = 3 };
    static const double DEVIATIONS = 6, STDEV_PER_MAD = 1.483, LEAST_DEVIATION = 0.005;
    size_t count;
    double *values = series_copy_values(&timeline->series, runs, &count);
    Range range = {-INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++)
        values[i] *= timeline->series.sign;
    if (count >= FEWEST_RUNS) {
        double median = median_of(values, count);
        for (size_t i = 0; i < count; i++)
            values[i] = fabs(values[i] - median);
        double deviation = greater(STDEV_PER_MAD * median_of(values, count), LEAST_DEVIATION);
        double reach = DEVIATIONS * (1 + FEWEST_RUNS / (double)count) * deviation;
        range = (Range){median - reach, median + reach};
    }
    free(values);
    return range;
}

// Whether the latest run has jumped to a level that the row has gone to for two runs, and come back
// from. If the run before it is there too, one such visit is no mode: it may have been a
// regression that was reverted, and has landed again.
static bool is_in_second_mode(const Timeline *timeline, size_t end, Range typical) {
    static const double DEVIATIONS = 4;
    double latest =
        series_value(&timeline->series, timeline->run_count - 1) * timeline->series.sign;
    double median = (typical.low + typical.high) / 2, limit = (median + latest) / 2;
    if (!(latest - median > DEVIATIONS * timeline->series.deviation || latest > typical.high))
        return false;
    double sum = 0, count = 0;
    size_t visits = 0, last = previous_value(timeline, timeline->run_count - 1);
    bool has_held = false, has_been_lower = false;
    for (size_t run = timeline->series.span.first; run < end; run++) {
        double value = series_value(&timeline->series, run) * timeline->series.sign;
        has_been_lower |= value <= limit;
        if (value > limit && has_been_lower) {
            sum += value;
            count++;
        } else if (value <= limit && count > 0) {
            has_held |= count > 1 && fabs(latest - sum / count) < (sum / count - median) / 3;
            visits++;
            sum = count = 0;
        }
    }
    return has_held &&
           (visits > 1 || !(series_value(&timeline->series, last) * timeline->series.sign > limit));
}

// A spike is left out, or it would hide a later regression of its own size. Frequent ones, or one
// among few runs, inflate the noise by which segmentation knows them, so any run outside the range
// is one too. But they are a second mode if the latest run is in one.
static bool is_typical(const Row *row, size_t run, Typical typical) {
    const Timeline *timeline = row->timeline;
    float value = row_value_in_run(row, run);
    if (typical.is_zero || !isfinite(value))
        return typical.is_zero && isinf(value);
    const Outlier *outlier = series_outlier_at(&timeline->series, run);
    if (outlier && outlier->is_between)
        return false;
    value *= timeline->series.sign;
    return typical.keeps_spikes || (value >= typical.values.low && value <= typical.values.high &&
                                    !(outlier && outlier->is_significant));
}

static void choose_runs(Row *row, Timeline *timeline, double family, GpuCheck *checks,
                        Arena *arena) {
    Typical typical = {0};
    RunRange span = since_zero(row, span_beside_trend(timeline, family), &typical.is_zero);
    size_t from = since_other_gpu(row, span.first, checks);
    span = since_round(row, span, from);
    RunRange runs = run_range_overlap(span, timeline->series.span);
    typical.values = inlier_range(timeline, runs);
    typical.keeps_spikes = is_in_second_mode(timeline, runs.end, typical.values);
    bool has_typical = false;
    for (size_t run = runs.first; run < runs.end && !has_typical; run++)
        has_typical = is_typical(row, run, typical);
    bool *is_baseline = arena_alloc(arena, run_range_length(timeline->rounds));
    timeline->stored_is_baseline = is_baseline;
    for (size_t i = timeline->rounds.first; i < timeline->rounds.end; i++) {
        size_t run = row->group->matches->source_of[i];
        *is_baseline++ = run_range_has(span, run) && i >= from &&
                         (!has_typical || (is_typical(row, run, typical) &&
                                           !isnan(timeline_figures(timeline, i).level)));
    }
    timeline->baseline_start = (uint32_t)span.first;
    timeline->baseline_end = (uint32_t)span.end;
}

static bool was_measured(const State *state) {
    return state && !state_was_skipped(state) && state->metric_count;
}

static void choose_reference(Row *row, Timeline *timeline, const HistoryRuns *runs) {
    const State *measured = NULL, *newest = NULL;
    RunRange past = run_range_overlap(timeline->series.span, (RunRange){0, runs->count - 1});
    size_t since = 0; // the first run after its last measurement
    for (size_t run = past.end; !measured && run-- > past.first;) {
        for (size_t i = row_first_round(row, run); i < row_first_round(row, run + 1); i++) {
            const State *state = series_state(row->series, i);
            measured = was_measured(state) ? state : measured;
            newest = newest ? newest : state;
        }
        since = measured ? run + 1 : 0;
    }
    timeline->is_retired = since < runs->confirming_end && !was_measured(row->states[CMP]);
    bool stays_skipped = timeline->is_retired && row->states[CMP];
    row->states[REF] = measured && !stays_skipped ? measured : newest;
}

void baseline_choose(Row *row, Timeline *timeline, const HistoryRuns *runs, double family,
                     GpuCheck *checks, Arena *arena) {
    choose_runs(row, timeline, family, checks, arena);
    choose_reference(row, timeline, runs);
}
