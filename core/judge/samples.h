// The samples behind one row. Each sidecar is read when it is first asked for. A Samples owns what
// it reads, and borrows the row's runs and results. With repeated runs, it pools the
// samples of each side's runs.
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

// Finds the sidecars, and reads none.
void samples_init(Samples *samples, const Row *row);
// The same for one run alone, which stands on this side.
void samples_init_run(Samples *samples, const Run *run, Side side);
void samples_release(Samples *samples);

// The side's `count` values, as they were measured; NULL if they are not usable.
const double *samples_in_order(Samples *samples, SampleKind kind, Side which);
// Fills `sorted[scale][side]`. False if a sidecar that it needs is not usable.
bool samples_load(Samples *samples, Scale scale, Side side);
// Tries both sides, so that each one's problem is found.
bool samples_load_both(Samples *samples, Scale scale);
