// Makes and removes a detached git worktree, with its submodules, at a path that nothing else uses.
// Paths are absolute and free of links, as git records them. Arguments are borrowed.
#pragma once

#include "core/run/git.h"

// A worktree that is there already keeps its untracked files, and so its build. Adds a warning,
// safe to show, for each submodule that is left empty.
bool worktree_check_out(const Repository *repository, const char *path, const ObjectId *commit,
                        Strings *warnings, Error *error);

// Removes the files and git's record of them, whichever exist, and nothing of any other worktree.
// It cannot be cancelled.
bool worktree_remove(const Repository *repository, const char *path, Error *error);
