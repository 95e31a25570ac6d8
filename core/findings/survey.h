// One look at every benchmark of a comparison, whatever the filters, for what they say of each
// other: how noisy the machine is, and whether it moved them all. A survey owns its arrays.
#pragma once

#include "core/findings/findings.h"
#include "core/findings/scatter.h"

typedef struct {
    const Group *group;
    const Observation *observations;
    size_t count;
    Scatter scatter;
    double drift_over_runs;
    bool lends; // its scatter, to other benchmarks
} Surveyed;

typedef struct {
    double least_change;
    VEC(Surveyed) groups; // those that have observations, in input order
    Observation *observations;
    size_t observation_count;
    double *spare;              // room for a value for each row of any group, or for each group
    double borrowed[ROW_KINDS]; // the usual factors of scatter
    double drift;               // the scatter between whole benchmarks
    Shift shift;                // but for its confirmed rows
    double baseline;            // the shift without the clock's part; 0 if there is none
} Survey;

// Then add each of the comparison's groups, in order, and conclude.
void survey_init(Survey *survey, const Comparison *comparison);
void survey_add(Survey *survey, const Group *group);
void survey_conclude(Survey *survey);
void survey_release(Survey *survey);

// Beyond this, rows that moved together are taken to have changed.
static inline double most_drift(const Scatter *scatter) {
    return lesser(8 * scatter->least_drift, 0.05);
}

// How far all the rows of one process may be off together.
double survey_drift(const Survey *survey, const Surveyed *surveyed);
