// Two commits and their rounds, in a place that has the folders ref and cmp. Rounds that are to
// replace others wait in its folder `next` until all are there, so a failure costs no stored round.
#pragma once

#include "core/run/round_store.h"
#include "src/against/job.h"

typedef struct {
    bool is_shown;       // the job ends with it, which also tells its warnings
    bool is_forced;      // no stored round counts
    bool is_incremental; // a build may find what an earlier one left
} PairTerms;

// Owns its strings and its rounds.
typedef struct {
    ObjectId commits[SIDE_COUNT];
    PairTerms terms;
    char *titles[SIDE_COUNT];
    char *logs, *next;
    Rounds rounds[SIDE_COUNT], waiting[SIDE_COUNT];
    bool is_waiting[SIDE_COUNT]; // where the side's new rounds go
    bool is_alone[SIDE_COUNT];   // the other side's rounds are of an earlier measurement
    int measured;                // the rounds asked for so far
} Pair;

void pair_init(Pair *pair, const Job *job, const char *place, const ObjectId commits[SIDE_COUNT],
               PairTerms terms);
void pair_release(Pair *pair);

// Copies the rounds in another place, if they are of this very pair and it has fewer.
bool pair_adopt(Pair *pair, const Job *job, const char *place, Error *error);

// Builds and runs what is needed for each side to have so many rounds, which are in `rounds` once
// that is done. A failure's side is in *culprit.
Attempt pair_measure(Pair *pair, Job *job, int round_count, Side *culprit, Error *error);
