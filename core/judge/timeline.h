// A row's timeline: its value in each run of a history, the levels between its change points, and
// the baseline that its latest run is judged against. In a history a row's CMP is the latest run,
// and its REF is that baseline. Timelines live in the arena of their rows.
//
// A run of a history is one source of the matches, and may itself hold several rounds.
#pragma once

#include "core/judge/machine_series.h"
#include "core/stats/trend.h"

// What the noise model needs of one round, in half the room of RunFigures.
typedef struct {
    float level, spread, error;
} RoundFigures;

typedef struct Timeline {
    // Of the metric as it is shown, on all machines. It is what users see; `by_machine` is what is
    // judged. A run that was given as NEW is not one of the series, but its value follows theirs.
    TimeSeries series;
    size_t run_count;         // with NEW; a suite of a data.js may end before its history does
    const Machines *machines; // shared by the rows of a group
    const MachineSeries *by_machine;
    size_t machine_count;                  // of those; 0 if the timeline is only a baseline
    const MachineSeries *judged;           // of those, the one that the baseline is from
    float spike_of_file;                   // the largest `spikes[0]` of all its rows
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

// For one of the timeline's `rounds`.
static inline const MachineSeries *timeline_machine_of(const Timeline *timeline, size_t round) {
    return &timeline->by_machine[machine_of_round(timeline->machines, round).machine];
}

// Whether two of those had the same setup, so that the later may be a rerun.
static inline bool timeline_rounds_are_alike(const Timeline *timeline, size_t a, size_t b) {
    return machine_of_round(timeline->machines, a).setup ==
           machine_of_round(timeline->machines, b).setup;
}

// The machine on which the row has a value in that run, or else the judged one.
static inline const MachineSeries *timeline_machine_in(const Timeline *timeline, size_t run) {
    for (size_t i = 0; i < timeline->machine_count; i++)
        if (!isnan(machine_value(&timeline->by_machine[i], run)))
            return &timeline->by_machine[i];
    return timeline->judged;
}

// Whether that run is the row's first on a machine, or since its upgrade.
static inline bool timeline_meets_machine(const Timeline *timeline, size_t run) {
    for (size_t i = 0; i < timeline->machine_count; i++) {
        const MachineSeries *machine = &timeline->by_machine[i];
        if (!isnan(machine_value(machine, run)) &&
            (machine_previous_run(machine, run) == SIZE_MAX ||
             machine_is_upgraded_at(machine, run)))
            return true;
    }
    return false;
}

// NULL if the machine did not change in that run.
static inline const char *timeline_machine_change(const Timeline *timeline, size_t run) {
    const MachineChange *change =
        machine_change_in(timeline->machines->changes, (RunRange){run, run + 1});
    return change ? change->text : NULL;
}
