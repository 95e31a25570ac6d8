// The state of a bisection: the commits that may have caused a change. They are the ancestors of
// the earliest bad commit that are not ancestors of a good one. Unlike `git bisect`, it writes no
// refs.
#pragma once

#include "core/run/git.h"

typedef VEC(ObjectId) ObjectIds;

// Owns its lists, and borrows the repository. The caller edits the first three, and then updates.
typedef struct {
    const Repository *repository;
    ObjectId bad;
    ObjectIds good, skipped;
    ObjectIds remaining; // `bad` among them; those that halve the rest best come first
} Suspects;

bool suspects_update(Suspects *suspects, Error *error);
// False once there is none but `bad` and those that were skipped.
bool suspects_pick(const Suspects *suspects, ObjectId *next);
// The nearest commit behind `bad`, by first parents, that is no suspect; empty if there is none.
ObjectId suspects_last_good(const Suspects *suspects);
void suspects_release(Suspects *suspects);
