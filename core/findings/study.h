// One benchmark on one device pair, split into the parts that moved together. Its changes are
// measured from the machine's shift. It borrows the survey and the observations, and the rest
// lives in the arena that study_init is given.
#pragma once

#include "core/findings/partition.h"
#include "core/findings/survey.h"

// Up to this many rows, one of them can be a finding.
enum { SMALL_BENCHMARK = 12 };

typedef struct {
    const Survey *survey;
    const Observation *observations;
    Space space;
    Partition partition;
    Scatter scatter;
    double drift; // of the process
} Study;

// The observations are some of the surveyed group's, one at least.
void study_init(Study *study, const Survey *survey, const Surveyed *surveyed,
                const Observation *observations, size_t count, Arena *arena);

// The share of a row's variance that its neighbours in run order are seen to have too.
double study_correlation(const Study *study);
