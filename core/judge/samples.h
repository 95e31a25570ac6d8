// The samples behind one row, and what is amiss in them. Each sidecar is read when it is first
// asked for. A Samples owns what it reads, and borrows the row's runs and results. With repeated
// runs, it pools the samples of each side's runs.
#pragma once

#include "core/judge/row.h"

typedef enum { SCALE_TIME, SCALE_CYCLES, SCALE_COUNT } Scale;

typedef struct {
    Sidecar sidecars[SAMPLE_KIND_COUNT]; // of the middle run
    double *values[SAMPLE_KIND_COUNT];   // in run order
    size_t count;
    double scale;   // from the sidecar's times to the row's
    RunList pooled; // empty unless the runs are pooled
    char *problem;  // the first one; or NULL
} SideSamples;

typedef struct {
    SideSamples sides[SIDE_COUNT];
    Distribution sorted[SCALE_COUNT][SIDE_COUNT];
} Samples;

// Whether any of its runs does, by the row's metric.
bool row_declares_samples(const Row *row);

// Finds the sidecars, and reads none.
void samples_init(Samples *samples, const Row *row);
// The same for one run alone, which stands on this side.
void samples_init_run(Samples *samples, const Run *run, Side side);
void samples_release(Samples *samples);

// Fills `sorted[scale][side]`. False if a sidecar that it needs is not usable.
bool samples_load(Samples *samples, Scale scale, Side side);
// Tries both sides, so that each one's problem is found.
bool samples_load_both(Samples *samples, Scale scale);

// Signs of a bad measurement in one side's samples. Each figure is 0 unless its symptom shows.
typedef struct {
    size_t few;             // the number of samples, if that is too few
    double coarseness;      // the timer's tick over the median
    double modes[2];        // their medians
    double upper_share;     // of the samples, in the upper mode
    double drift;           // from the first fifth of the run to the last
    double warm_up;         // the first samples over the rest
    double clocks[2];       // the usual clock, and the throttled one
    double throttled_share; // of the samples
} Symptoms;

// The side's times must have been loaded. `tick` is 0 if there is none.
Symptoms symptoms_find(Samples *samples, Side side, double tick);
// Adds a phrase for each.
void symptoms_describe(const Symptoms *found, Unit unit, Strings *phrases);
