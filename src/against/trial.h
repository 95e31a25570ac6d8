// One comparison of a bisection. BASE is measured anew in each, in turn with the commit, since the
// machine drifts over a long search. Each is kept in DIR/steps, so a search can be resumed.
#pragma once

#include "src/against/pair.h"
#include "src/against/regression.h"

// Removes those of every earlier search.
bool trials_forget(const Job *job, Error *error);

// Measures the two ends, and finds their regression. Adds rounds while that is faint.
bool trial_of_ends(Job *job, const ObjectId ends[SIDE_COUNT], Regression *regression, Error *error);

// Adds rounds while it is unsure, and says what it found. A commit that cannot be measured is
// BLIND; it fails only if BASE cannot be, or the job must stop.
bool trial_of_commit(Job *job, const ObjectId commits[SIDE_COUNT], const Regression *regression,
                     Opinion *opinion, Error *error);

// Measures into the job's own ref and cmp. If the regression has rows, it looks for them too, and
// in clean builds even if the worktrees are kept.
Attempt trial_to_show(Job *job, const ObjectId commits[SIDE_COUNT], const Regression *regression,
                      Sighting *sighting, Error *error);
