// Two commits and their rounds, in a place that has the folders ref and cmp.
#pragma once

#include "core/run/round_store.h"
#include "src/against/job.h"

// Owns its strings and its rounds.
typedef struct {
    ObjectId commits[SIDE_COUNT];
    char *titles[SIDE_COUNT];
    char *logs;
    Rounds rounds[SIDE_COUNT];
    int measured; // the rounds asked for so far
} Pair;

void pair_init(Pair *pair, const Job *job, const char *place, const ObjectId commits[SIDE_COUNT]);
void pair_release(Pair *pair);

// Takes over the rounds in another place, if they are of this very pair and it has none.
bool pair_adopt(Pair *pair, const Job *job, const char *place, Error *error);

// Builds and runs what is needed for each side to have so many rounds. Stored rounds of other
// commits or commands stay until the first new round is finished. A failure's side is in *culprit.
Attempt pair_measure(Pair *pair, Job *job, int round_count, Side *culprit, Error *error);
