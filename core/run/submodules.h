// Checks out a commit with its submodules, at any depth. `git submodule update --init` would write
// to the config that a worktree shares with the user's checkout, and would go to the network for
// what is on the disk. So each submodule becomes a repository that borrows the user's objects, and
// fetches only what those lack.
#pragma once

#include "core/run/repository.h"

// `git` is a worktree of the repository. A submodule that the user does not have and that cannot
// be fetched is left empty, with a warning.
bool submodules_check_out(const Repository *repository, const Git *git, const ObjectId *commit,
                          Strings *warnings, Error *error);
