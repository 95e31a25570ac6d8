// A row's timeline: its value in each run of a history, the levels between its change points, and
// the baseline that its latest run is judged against. In a history a row's CMP is the latest run,
// and its REF is that baseline. Timelines live in the arena of their rows.
//
// A run of a history is one source of the matches, and may itself hold several rounds.
#pragma once

#include "core/judge/row.h"
#include "core/stats/movements.h"
#include "core/stats/trend.h"

// The GPU, the driver or the host differs from that of the run before, or between the run's rounds.
typedef struct {
    uint32_t run;
    const char *text;  // "GPU changed: NVIDIA A100 → NVIDIA H100"
    uint64_t from, to; // hashes of the two machines
    bool is_other_gpu; // they are different models of GPU
} MachineChange;

typedef struct {
    const MachineChange *items;
    size_t count;
} MachineChanges;

// What the noise model needs of one round, in half the room of RunFigures.
typedef struct {
    float level, spread, error;
} RoundFigures;

// A move to a worse level that no change of machine explains. Its figures are logarithms like
// `worsening`, and leave out what later changes of machine did.
typedef struct {
    uint32_t run, last_run; // of its first step and its last, which differ for a creep
    uint32_t end;           // the first run after the plateau that it leads to
    float step;             // as it was
    float size;             // as much of it as has lasted ever since
    float left, least_left; // how far the row now is above the level before it, and the least since
} Rise;

typedef struct Timeline {
    // Of the metric as it is shown. A run that was given as NEW is not one of the series, but its
    // value follows theirs.
    TimeSeries series;
    size_t run_count; // with NEW; a suite of a data.js may end before its history does
    const Movement *movements;
    size_t movement_count;
    const SeriesLevel *plateaus; // the levels, with those at zero, and cut where they miss a step
    const Rise *rises;
    size_t plateau_count, rise_count;
    // The largest moves for the worse that came back after one run and after two, as logarithms.
    float spikes[2];
    float spike_of_file;                   // the first of those, over all its rows
    uint32_t past_count;                   // the runs before the latest that have a value
    MachineChanges machine_changes;        // shared by the rows of a group
    uint32_t baseline_start, baseline_end; // the runs that the baseline is from
    Trend trend;                           // that the baseline was cut for, if any
    bool creeps;                           // that is for the worse, and still goes on
    bool is_retired;                       // the state had already gone before the latest run
    bool is_partial;    // shown while runs are still being read; from summaries, to be quick
    const char *damage; // what is wrong with some run's sidecar; or NULL
    RunRange rounds;    // among the matches' runs: the span that the next two are stored for
    const bool *stored_is_baseline;     // use row_leaves_out_run
    const RoundFigures *stored_figures; // use timeline_figures
} Timeline;

// The number, among the matches' runs, of the first round of one of the history's runs.
static inline size_t row_first_round(const Row *row, size_t run) {
    return matches_first_run(row->group->matches, run);
}

// Whether one of a side's runs, numbered as in group_first_run, is left out of the row's baseline.
static inline bool row_leaves_out_run(const Row *row, Side side, size_t run) {
    const Timeline *timeline = row->timeline;
    return side == REF && timeline &&
           !(run_range_has(timeline->rounds, run) &&
             timeline->stored_is_baseline[run - timeline->rounds.first]);
}

// The level is 0 for a count of zero, and NAN for a round that has no value.
static inline RoundFigures timeline_figures(const Timeline *timeline, size_t round) {
    return run_range_has(timeline->rounds, round)
               ? timeline->stored_figures[round - timeline->rounds.first]
               : (RoundFigures){NAN, NAN, NAN};
}

// As series_value, but minus infinity for a count of zero.
static inline float row_value_in_run(const Row *row, size_t run) {
    float value = series_value(&row->timeline->series, run);
    if (!isnan(value))
        return value;
    for (size_t i = row_first_round(row, run); i < row_first_round(row, run + 1); i++)
        if (timeline_figures(row->timeline, i).level == 0)
            return -INFINITY;
    return NAN;
}

// The last run before `end` for which that is not NAN; SIZE_MAX if there is none.
static inline size_t row_previous_run(const Row *row, size_t end) {
    RunRange runs = run_range_overlap(row->timeline->series.span, (RunRange){0, end});
    for (size_t run = runs.end; run-- > runs.first;)
        if (!isnan(row_value_in_run(row, run)))
            return run;
    return SIZE_MAX;
}

// The logarithm of the plateau that a run is on; NAN before the row's first value.
static inline double timeline_level_at(const Timeline *timeline, size_t run) {
    if (!timeline->plateau_count || run < timeline->plateaus->start)
        return NAN;
    return timeline->plateaus[levels_search(timeline->plateaus, timeline->plateau_count, run)].mean;
}

// From the first level to the latest, as a fraction; NAN if the row has no level.
static inline double timeline_overall(const Timeline *timeline) {
    const TimeSeries *series = &timeline->series;
    return series->level_count
               ? expm1(series->levels[series->level_count - 1].mean - series->levels[0].mean)
               : NAN;
}

// The change that a row is sorted and filtered by: that one, in a history with no NEW; else %Diff.
static inline double row_main_change(const Row *row) {
    return row->timeline && row->timeline->run_count == row->timeline->series.count
               ? timeline_overall(row->timeline)
               : row->verdict.diff;
}

static inline int machine_change_compare(const void *run, const void *change) {
    size_t left = *(const size_t *)run, right = ((const MachineChange *)change)->run;
    return (left > right) - (left < right);
}

// NULL if the machine did not change in that run.
static inline const char *timeline_machine_change(const Timeline *timeline, size_t run) {
    MachineChanges all = timeline->machine_changes;
    const MachineChange *change =
        all.count ? bsearch(&run, all.items, all.count, sizeof *change, machine_change_compare)
                  : NULL;
    return change ? change->text : NULL;
}
