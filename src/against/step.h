// One build or one run of the user's, in a side's worktree, with its progress line and its log.
#pragma once

#include "src/against/job.h"

// Borrows everything.
typedef struct {
    Side side;
    const ObjectId *commit;
    const char *logs;       // a folder
    int round, round_count; // both 0 for a build
} Step;

// Checks the commit out and builds it, unless this job just has.
Attempt step_build(Job *job, const Step *step, Error *error);

// Runs a round. If that is done, its results are in the folder *results, and *remark is a line on
// what was amiss, or NULL. The caller frees both in any case.
Attempt step_run(const Job *job, const Step *step, char **results, char **remark, Error *error);
