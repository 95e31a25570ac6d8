// The git repository around the current folder, and questions about its commits.
#pragma once

#include "core/run/git.h"

// Owns its strings. The paths are absolute.
typedef struct {
    char *root;
    char *git_dir;    // this checkout's own
    char *common_dir; // shared with its linked worktrees
    char *prefix;     // from the root to the current folder; "" or "bench/"
    Git git;
} Repository;

// Release it whether or not it succeeds.
bool repository_open(Repository *repository, Error *error);
void repository_release(Repository *repository);

bool repository_resolve(const Repository *repository, const char *revision, ObjectId *commit,
                        Error *error);
// "A..B" is A and B; "A...B" is their merge base and B. A name left out is HEAD.
bool revision_is_range(const char *revision);
bool repository_resolve_range(const Repository *repository, const char *range, ObjectId ends[2],
                              Error *error);

// "SHORTID subject", safe to show. The caller frees it.
char *repository_title(const Repository *repository, const ObjectId *commit);
// A commit counts as its own ancestor.
bool repository_is_ancestor(const Repository *repository, const ObjectId *older,
                            const ObjectId *newer);
bool repository_has_current_folder(const Repository *repository, const ObjectId *commit);
