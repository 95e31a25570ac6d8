#include "core/judge/baseline.h"

#include "core/judge/pair.h"

// The run before `end` that has a value; SIZE_MAX if there is none.
static size_t previous_value(const Timeline *timeline, size_t end) {
    RunRange runs = run_range_overlap(timeline->series.span, (RunRange){0, end});
    for (size_t run = runs.end; run-- > runs.first;)
        if (!isnan(series_value(&timeline->series, run)))
            return run;
    return SIZE_MAX;
}

// The level that the runs before the latest have established. If the run just before the latest
// left that level, nothing but the latest could confirm it, and a run must not vouch for itself.
// But a new machine explains it.
static RunRange baseline_span(const Timeline *timeline) {
    const TimeSeries *series = &timeline->series;
    size_t latest = timeline->run_count - 1, last = previous_value(timeline, latest);
    if (last == SIZE_MAX || !series->level_count)
        return (RunRange){0, latest};
    size_t level = series_level_at(series, last), second = previous_value(timeline, last);
    bool starts_level = level && second < series->levels[level].start;
    if (!starts_level && !series_outlier_at(series, last))
        return (RunRange){series->levels[level].start, latest};
    if (second == SIZE_MAX ||
        (timeline_machine_change(timeline, last) && !timeline_machine_change(timeline, latest)))
        return (RunRange){last, latest};
    return (RunRange){series->levels[level - starts_level].start, last};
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

// A count of zero has no logarithm, so it is in no level. The baseline starts no earlier than the
// last change from or to zero.
static RunRange since_zero(const Row *row, RunRange span) {
    size_t latest = row->timeline->run_count - 1, since = latest;
    RunRange runs = run_range_overlap(row->timeline->series.span, (RunRange){0, latest});
    for (size_t run = runs.end; run-- > runs.first;) {
        size_t round = row_first_round(row, run);
        if (round == row_first_round(row, run + 1) ||
            isnan(timeline_figures(row->timeline, round).level))
            continue;
        if (since < latest &&
            (timeline_figures(row->timeline, round).level == 0) !=
                (timeline_figures(row->timeline, row_first_round(row, since)).level == 0))
            return since > span.first ? (RunRange){since, latest} : span;
        since = run;
    }
    return span;
}

static bool is_spike(const TimeSeries *series, size_t run) {
    const Outlier *outlier = series_outlier_at(series, run);
    return outlier && outlier->is_significant;
}

// A rare spike is left out, or it would hide a later regression of its own size. Frequent ones are
// part of the noise.
static void choose_runs(const Row *row, Timeline *timeline, GpuCheck *checks, Arena *arena) {
    enum { RUNS_PER_RARE_SPIKE = 10 };
    RunRange span = baseline_span(timeline);
    size_t from = since_other_gpu(row, span.first, checks);
    span = since_zero(row, since_round(row, span, from));
    RunRange runs = run_range_overlap(span, timeline->series.span);
    size_t spikes = 0, measured = 0;
    for (size_t run = runs.first; run < runs.end; run++) {
        spikes += is_spike(&timeline->series, run);
        measured += isnan(series_value(&timeline->series, run)) ? 0 : 1;
    }
    bool are_rare = measured > 2 && spikes <= 1 + measured / RUNS_PER_RARE_SPIKE;
    bool *is_baseline = arena_alloc(arena, run_range_length(timeline->rounds));
    timeline->stored_is_baseline = is_baseline;
    for (size_t i = timeline->rounds.first; i < timeline->rounds.end; i++) {
        size_t run = row->group->matches->source_of[i];
        *is_baseline++ = run_range_has(span, run) && i >= from &&
                         (!are_rare || !is_spike(&timeline->series, run));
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

void baseline_choose(Row *row, Timeline *timeline, const HistoryRuns *runs, GpuCheck *checks,
                     Arena *arena) {
    choose_runs(row, timeline, checks, arena);
    choose_reference(row, timeline, runs);
}
