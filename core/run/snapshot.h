// The working tree as a commit that no ref points to. Only objects are added to the repository.
#pragma once

#include "core/run/git.h"

// Takes what `git add --all` would, and the same in every submodule that is checked out. A tree
// without changes gives HEAD, and the same changes always give the same commit. Files whose names
// start with `scratch`, an absolute path, are made and left behind. A nested repository that has no
// commit is left out, with a warning that is safe to show.
bool snapshot_take(const Git *git, const char *scratch, ObjectId *commit, Strings *warnings,
                   Error *error);
