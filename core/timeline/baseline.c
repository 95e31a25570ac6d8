#include "core/timeline/baseline.h"

#include "core/stats/distribution.h"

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

// Whether a jump to this run needs no second one to confirm it: it came with an upgrade, or another
// machine went as far that way around then.
static bool is_explained(const Timeline *timeline, const MachineSeries *machine, size_t run) {
    const TimeSeries *series = &machine->series;
    double jump =
        (series_value(series, run) - series_value(series, series_previous_run(series, run))) *
        series->sign;
    size_t next = machine_next_run(machine, run + 1);
    size_t end = next < timeline->run_count ? next : timeline->run_count - 1;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        double moved = machine_moved_meanwhile(&timeline->by_machine[i], machine, run, end);
        if (moved * jump > 0 && jump - moved < machine_clear_distance(machine))
            return true;
    }
    return machine_is_upgraded_at(machine, run);
}

// The level that the runs before the latest have established. If the run just before the latest
// left that level, nothing but the latest could confirm it, and a run must not vouch for itself.
// But its jump may be explained, and of just two runs the worse is the likelier spike.
static RunRange level_before_latest(const Timeline *timeline, const MachineSeries *machine) {
    const TimeSeries *series = &machine->series;
    size_t latest = timeline->run_count - 1, last = series_previous_run(series, latest);
    if (last == SIZE_MAX || !series->level_count)
        return (RunRange){0, latest};
    size_t level = series_level_at(series, last), second = series_previous_run(series, last);
    size_t start = series->levels[level].start;
    bool starts_level = level && second < start;
    if (!starts_level && !series_outlier_at(series, last) && !leaves_level(series, start, last))
        return (RunRange){start, latest};
    bool is_gain = (series_value(series, last) - series_value(series, second)) * series->sign < 0;
    bool is_gain_on_first = is_gain && series_previous_run(series, second) == SIZE_MAX;
    bool is_last_explained = is_explained(timeline, machine, last);
    if (second == SIZE_MAX || is_gain_on_first ||
        (is_last_explained && !machine_is_upgraded_at(machine, latest)))
        return (RunRange){last, latest};
    // Two runs from an explained jump on are like a history's first two.
    bool is_second_explained = is_explained(timeline, machine, second);
    if (is_second_explained && !is_last_explained && series_outlier_at(series, second))
        return is_gain ? (RunRange){last, latest} : (RunRange){second, last};
    // Nor does the first of two quick steps establish a level, or a gain's lucky first run.
    if (level && second == start && !is_second_explained) {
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
static RunRange span_beside_trend(Timeline *timeline, const MachineSeries *machine, double family) {
    static const double CREEP_ALPHA = 0.001;
    const TimeSeries *series = &machine->series;
    Trend creep = trend_ongoing(series, timeline->run_count, CREEP_ALPHA / family);
    Trend before = trend_ongoing(series, timeline->run_count - 1, SLOPE_ALPHA / family);
    timeline->creeps = creep.slope * series->sign > 0 && before.slope * series->sign > 0;
    if (timeline->creeps) {
        timeline->trend = creep;
        return runs_before_creep(series, creep.start);
    }
    RunRange span = before.slope * series->sign < 0
                        ? (RunRange){before.start, timeline->run_count - 1}
                        : level_before_latest(timeline, machine);
    timeline->trend = trend_ended(series, span, SLOPE_ALPHA / family);
    return timeline->trend.slope != 0 ? (RunRange){timeline->trend.start, span.end} : span;
}

// A count of zero has no logarithm, so it is in no level. The plateau that two runs before the
// latest have established says whether the baseline is at zero, and from when.
static RunRange since_zero(const MachineSeries *machine, size_t latest, RunRange span,
                           bool *is_zero) {
    size_t last = machine_previous_run(machine, latest);
    if (last == SIZE_MAX)
        return span;
    size_t second = machine_previous_run(machine, last);
    const Plateau *plateau = machine_plateau_at(machine, second == SIZE_MAX ? last : second);
    *is_zero = isinf(plateau->level.mean);
    size_t end = *is_zero == (isinf(machine_value(machine, last)) != 0) ? latest : last;
    while (plateau > machine->plateaus && !*is_zero && !isinf(plateau[-1].level.mean))
        plateau--;
    bool follows_change =
        *is_zero || (plateau > machine->plateaus && plateau->level.start > span.first);
    return follows_change ? (RunRange){plateau->level.start, end} : span;
}

// What a run must be like to be in the baseline.
typedef struct {
    bool is_zero;
    bool keeps_spikes;
    Range values; // signed so that more is worse
} Typical;

// Hampel's identifier, for the runs' values with more as worse; all if they are too few.
// It is wider for few runs, whose deviation is less sure.
static Range inlier_range(const TimeSeries *series, RunRange runs) {
    enum { FEWEST_RUNS = 3 };
    static const double DEVIATIONS = 6, STDEV_PER_MAD = 1.483, LEAST_DEVIATION = 0.005;
    size_t count;
    double *values = series_copy_values(series, runs, &count);
    Range range = {-INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++)
        values[i] *= series->sign;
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

// A value that the latest run has jumped to from the usual one. More is worse.
typedef struct {
    const TimeSeries *series;
    double usual, latest;
} Jump;

static bool is_past_halfway(Jump jump, size_t run) {
    return series_value(jump.series, run) * jump.series->sign > (jump.usual + jump.latest) / 2;
}

static bool ends_near(Jump jump, double value) {
    return fabs(jump.latest - value) < (value - jump.usual) / 3;
}

// Whether the row has gone there for two runs before `end`, and come back. If the run before the
// latest is there too, one such visit is no mode: it may have been a regression that was reverted,
// and has landed again.
static bool has_stayed_there(Jump jump, size_t end, size_t streak) {
    double sum = 0, count = 0;
    size_t visits = 0;
    bool has_held = false, has_been_lower = false;
    for (size_t run = jump.series->span.first; run < end; run++) {
        double value = series_value(jump.series, run) * jump.series->sign;
        bool is_lower = !isnan(value) && !is_past_halfway(jump, run);
        has_been_lower |= is_lower;
        if (is_past_halfway(jump, run) && has_been_lower) {
            sum += value;
            count++;
        } else if (is_lower && count > 0) {
            has_held |= count > 1 && ends_near(jump, sum / count);
            visits++;
            sum = count = 0;
        }
    }
    return has_held && (visits > 1 || streak == 1);
}

// Whether so many of the last runs before `end` jumped there that such a streak is no surprise, as
// in a pool of machines that the results do not tell apart. A fifth of them excuse one run, a third
// two, and half three.
static bool is_often_there(Jump jump, size_t end, size_t streak) {
    enum { MOST_RUNS = 16 };
    static const double LEAST_CHANCE = 0.035;
    const TimeSeries *series = jump.series;
    double count = 0, there = 0, sum = 0;
    for (size_t run = series_previous_run(series, end); run != SIZE_MAX && count < MOST_RUNS;
         run = series_previous_run(series, run)) {
        count++;
        if (is_past_halfway(jump, run) &&
            !is_past_halfway(jump, series_previous_run(series, run))) {
            there++;
            sum += series_value(series, run) * series->sign;
        }
    }
    return there > 1 && ends_near(jump, sum / there) &&
           pow(there / count, (double)streak + 1) >= LEAST_CHANCE;
}

// Whether the latest run has jumped to a level that the row is known to go to and come back from.
static bool is_in_second_mode(const TimeSeries *series, size_t latest, size_t end, Range typical) {
    static const double DEVIATIONS = 4;
    Jump jump = {series, (typical.low + typical.high) / 2,
                 series_value(series, latest) * series->sign};
    if (!(jump.latest - jump.usual > DEVIATIONS * series->deviation || jump.latest > typical.high))
        return false;
    size_t streak = 0, first = latest;
    for (; is_past_halfway(jump, first); first = series_previous_run(series, first))
        streak++;
    return has_stayed_there(jump, end, streak) ||
           (first != SIZE_MAX && is_often_there(jump, first + 1, streak));
}

// A spike is left out, or it would hide a later regression of its own size. Frequent ones, or one
// among few runs, inflate the noise by which segmentation knows them, so any run outside the range
// is one too. But they are a second mode if the latest run is in one.
static bool is_typical(const MachineSeries *machine, size_t run, Typical typical) {
    const TimeSeries *series = &machine->series;
    float value = machine_value(machine, run);
    if (typical.is_zero || !isfinite(value))
        return typical.is_zero && isinf(value);
    const Outlier *outlier = series_outlier_at(series, run);
    if (outlier && outlier->is_between)
        return false;
    value *= series->sign;
    return typical.keeps_spikes || (value >= typical.values.low && value <= typical.values.high &&
                                    !(outlier && outlier->is_significant));
}

// Makes the machine the judged one, and marks its baseline's rounds.
static void add_runs(Timeline *timeline, const MachineSeries *machine, const Matches *matches,
                     double family, bool *is_baseline) {
    const TimeSeries *series = &machine->series;
    size_t latest = timeline->run_count - 1;
    Typical typical = {0};
    RunRange span =
        since_zero(machine, latest, span_beside_trend(timeline, machine, family), &typical.is_zero);
    RunRange runs = run_range_overlap(span, series->span);
    typical.values = inlier_range(series, runs);
    typical.keeps_spikes = is_in_second_mode(series, latest, runs.end, typical.values);
    bool has_typical = false;
    for (size_t run = runs.first; run < runs.end && !has_typical; run++)
        has_typical = is_typical(machine, run, typical);
    for (size_t i = timeline->rounds.first; i < timeline->rounds.end; i++) {
        size_t run = matches->source_of[i];
        *is_baseline++ |= run_range_has(span, run) &&
                          (!machine->past_count || timeline_machine_of(timeline, i) == machine) &&
                          (!has_typical || (is_typical(machine, run, typical) &&
                                            !isnan(timeline_figures(timeline, i).level)));
    }
    timeline->judged = machine;
    timeline->baseline_start = (uint32_t)(timeline->machine_count > 1 ? runs : span).first;
    timeline->baseline_end = (uint32_t)span.end;
}

// A machine's own runs are too old if the row has gained meanwhile on the one that ran `before`,
// and the latest run has lost some of that: it is worse than the gain promises, and than that
// machine.
static bool is_out_of_date(const MachineSeries *own, const MachineSeries *before, size_t latest) {
    double gain = -machine_moved_meanwhile(before, own, latest, latest);
    double clear = greater(machine_clear_distance(own), machine_clear_distance(before));
    double value = series_value(&own->series, latest), sign = own->series.sign;
    double jump = (value - machine_value(own, machine_previous_run(own, latest))) * sign;
    return gain > 0 && jump + gain > clear + gain / 4 &&
           (value - machine_level_at(own, latest - 1)) * sign < clear &&
           (value - machine_level_at(before, latest - 1)) * sign > clear;
}

// The machine of the row's last value before the latest run, or else the first.
static const MachineSeries *machine_before(const Timeline *timeline) {
    const MachineSeries *before = timeline->by_machine;
    size_t last = 0;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        size_t run = machine_previous_run(&timeline->by_machine[i], timeline->run_count - 1);
        if (run != SIZE_MAX && run >= last) {
            before = &timeline->by_machine[i];
            last = run;
        }
    }
    return before;
}

// The latest run is judged against the earlier ones of its own machines. For a new one the nearest
// stands in, or else the machine that ran before it.
static void choose_runs(Row *row, Timeline *timeline, double family, Arena *arena) {
    size_t latest = timeline->run_count - 1;
    const MachineSeries *all = timeline->by_machine, *before = machine_before(timeline);
    bool *is_baseline = arena_zeroed(arena, run_range_length(timeline->rounds), sizeof(bool));
    timeline->stored_is_baseline = is_baseline;
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *own =
            all[i].past_count ? &all[i] : &all[timeline->machines->items[i].nearest];
        if (own->past_count && !isnan(machine_value(&all[i], latest)) &&
            (row->group->has_other_models || !is_out_of_date(own, before, latest)))
            add_runs(timeline, own, row->group->matches, family, is_baseline);
    }
    if (!timeline->judged)
        add_runs(timeline, before, row->group->matches, family, is_baseline);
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
                     Arena *arena) {
    choose_runs(row, timeline, family, arena);
    choose_reference(row, timeline, runs);
}
