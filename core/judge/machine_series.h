// The machines that a history ran on, and a row's runs on one of them. Machines differ in speed, in
// noise and in what a change does to them, so a row has a series for each.
//
// A machine is a model of GPU or CPU with a driver and settings. If those change for good, that is
// an upgrade, and its series goes on. Setups that take turns are different machines.
#pragma once

#include "core/judge/row.h"
#include "core/stats/movements.h"

// The GPU, the driver or the host differs from that of the run before, or between the run's rounds.
typedef struct {
    uint32_t run;
    const char *text; // "GPU changed: NVIDIA A100 → NVIDIA H100"
} MachineChange;

// In the order of the runs.
typedef struct {
    const MachineChange *items;
    size_t count;
} MachineChanges;

// Both are numbers from 0. A machine has one setup, and one more for each upgrade.
typedef struct {
    uint32_t machine, setup;
} RoundMachine;

typedef struct {
    MachineChanges upgrades; // without their texts
    size_t nearest;          // the earlier machine of its model that is most like it; or itself
} Machine;

// Those of one group's rounds.
typedef struct {
    const Machine *items;
    size_t count;
    MachineChanges changes; // the first of each run
    bool take_turns;        // some setup has come back after another
    RunRange rounds;
    const RoundMachine *stored; // use machine_of_round
} Machines;

// Consecutive runs of a machine at one level. These are its series' levels, with those at zero, and
// cut where they miss a step.
typedef struct {
    SeriesLevel level;
    double height;          // its mean, of which more is worse, less what upgrades have added
    double lowest, highest; // of the heights from it on
    uint32_t run_count;
    uint32_t creep_end; // if a creep starts with the step to it, the run of that creep's last step
} Plateau;

// A move to a worse plateau. Its figures are differences of heights.
typedef struct {
    uint32_t run, last_run; // of its first step and its last, which differ for a creep
    uint32_t end;           // the first run after the plateau that it leads to
    float step;             // as it was
    float size;             // as much of it as has lasted ever since
    float left, least_left; // how far the row now is above the level before it, and the least since
    float slack;            // so much may seem to be left, by noise, in a run in which it is mended
} Rise;

typedef struct {
    TimeSeries series;          // the runs on other machines are gaps
    const bool *stored_is_zero; // use machine_value
    MachineChanges upgrades;
    const Movement *movements;
    const Plateau *plateaus;
    const Rise *rises;
    size_t movement_count, plateau_count, rise_count;
    // The largest moves for the worse that came back after one run and after two, as logarithms.
    float spikes[2];
    uint32_t past_count; // the runs before the latest that have a value
} MachineSeries;

// The first of those in the runs; or NULL.
const MachineChange *machine_change_in(MachineChanges changes, RunRange runs);

// The round must be among those of the machines' group.
static inline RoundMachine machine_of_round(const Machines *machines, size_t round) {
    return machines->stored[round - machines->rounds.first];
}

// As series_value, but minus infinity for a count of zero.
static inline float machine_value(const MachineSeries *machine, size_t run) {
    RunRange span = machine->series.span;
    float value = series_value(&machine->series, run);
    return isnan(value) && run_range_has(span, run) && machine->stored_is_zero[run - span.first]
               ? -INFINITY
               : value;
}

// The last run before `end`, and the first from `first` on, for which that is not NAN; SIZE_MAX if
// there is none.
size_t machine_previous_run(const MachineSeries *machine, size_t end);
size_t machine_next_run(const MachineSeries *machine, size_t first);

// Whether it was upgraded since its last value before this run.
bool machine_is_upgraded_at(const MachineSeries *machine, size_t run);

// The last plateau that starts no later than the run, or else the first. It must have one.
const Plateau *machine_plateau_at(const MachineSeries *machine, size_t run);
// The logarithm of that plateau's level; NAN before the machine's first value.
double machine_level_at(const MachineSeries *machine, size_t run);

// Segmentation cuts a slope into a staircase, at places that shift as runs are added. Returns the
// runs from the first to the last of the steps for the worse that are a few runs apart, around the
// one at `run`.
RunRange machine_staircase_at(const MachineSeries *machine, size_t run);

// How far a value must be from another to be no noise, nor another mode.
double machine_clear_distance(const MachineSeries *machine);

// How much worse upgrades had made the row by then.
static inline double machine_cost_of_upgrades(const MachineSeries *machine,
                                              const Plateau *plateau) {
    return plateau->level.mean * machine->series.sign - plateau->height;
}

// The height of a run's value.
double machine_height_of(const MachineSeries *machine, size_t run);
// That of the plateau that the run is on, unless its own is clearly another.
double machine_height_in(const MachineSeries *machine, size_t run);

// How much worse the row got on another machine after this one's last run before `run`, and up to
// `end`; 0 unless that is clear.
double machine_moved_meanwhile(const MachineSeries *other, const MachineSeries *own, size_t run,
                               size_t end);
