// One build or one run of the user's, in a side's worktree, with its progress line and its log.
#pragma once

#include "src/against/job.h"

// Borrows everything.
typedef struct {
    Side side;
    const ObjectId *commit;
    const char *logs;       // a folder
    int round, round_count; // both 0 for a build
    bool is_incremental;    // a build may find what an earlier one left
} Step;

// Checks the commit out and builds it, unless this job just has.
Attempt step_build(Job *job, const Step *step, Error *error);

// Runs a round. If that is done, its results are in the folder *results, which the caller frees
// in any case, and `remarks` has gained a line for each thing that was amiss.
Attempt step_run(const Job *job, const Step *step, char **results, Strings *remarks, Error *error);
