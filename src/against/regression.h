// The rows that a bisection is after, and how much of their change another comparison shows.
#pragma once

#include "core/base/map.h"
#include "src/options/options.h"

typedef struct {
    Status status;
    double size; // the logarithm of cmp over ref; for a status that is no change, a nominal one
} Symptom;

// Owns everything. All zeros is one of no rows.
typedef struct {
    Map symptoms; // by the identity of their rows
    Arena arena;
    size_t row_count;
    double size;         // the sum of the symptoms' absolute sizes
    double changed_size; // that of the FAST and SLOW ones
    double margin;       // the sum of the margins of error of those
    bool has_view;       // the filters left any row
} Regression;

// The shares are of the regression's size, so a small row that noise put into it has little say.
typedef struct {
    size_t row_count; // the rows that have their symptom
    double shown;     // the share that those rows have
    double doubtful;  // the share that the AMBG rows may have
    double missing;   // the share of the rows that could not be compared
    bool meets_gate;
} Sighting;

typedef enum { OPINION_GOOD, OPINION_BAD, OPINION_UNSURE, OPINION_BLIND } Opinion;

// Takes the rows of the view that are SLOW, or that --fail-on names.
bool regression_find(Regression *regression, const Options *options,
                     const char *const roots[SIDE_COUNT], Error *error);
// Leaves one of no rows.
void regression_release(Regression *regression);
// It barely stands out of the noise, so it likely lacks true rows and holds false ones.
bool regression_is_faint(const Regression *regression);

bool regression_look_for(const Regression *regression, const Options *options,
                         const char *const roots[SIDE_COUNT], Sighting *sighting, Error *error);
// UNSURE asks for more rounds; once `is_last` says that there will be none, it is rarer.
Opinion sighting_opinion(const Sighting *sighting, bool is_last);
