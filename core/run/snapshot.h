// The working tree as a commit that no ref points to. Only objects are added to the repository.
#pragma once

#include "core/run/git.h"

// Borrows its pointers.
typedef struct {
    // Whether the job itself writes the file at this path, whose changes then do not count.
    bool (*is_output)(const void *context, const char *path);
    const void *context;
    Strings *warnings; // gets a line for each nested repository that is left out
} SnapshotRules;

// Takes what `git add --all` would, and the same in every submodule that is checked out. A tree
// without changes gives HEAD, and the same changes always give the same commit. Files whose names
// start with `scratch`, an absolute path, are made and left behind. A nested repository that has no
// commit is left out, and so are the changes to the job's outputs.
bool snapshot_take(const Git *git, const char *scratch, ObjectId *commit,
                   const SnapshotRules *rules, Error *error);
