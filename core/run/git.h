// Runs the git program on one repository, without its hooks and whatever the environment names.
#pragma once

#include "core/base/vec.h"
#include "core/run/process.h"

// What a hook inherits to point git at its repository. As a Process's settings, they are unset.
#define GIT_LOCATION_VARIABLES                                                    \
    "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", \
        "GIT_IMPLICIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"

// Borrows everything. Every member may be NULL.
typedef struct {
    // With both of these git never searches upwards, where it could find the user's checkout.
    const char *git_dir, *work_tree;
    const char *const *settings; // as for a Process
    const Cancellation *cancellation;
} Git;

// In full, as SHA-1 or SHA-256. Empty for none.
typedef struct {
    char text[65];
} ObjectId;

// The commit that a tree names for a submodule.
typedef struct {
    char *path;
    ObjectId commit;
} Gitlink;

// Owns the paths.
typedef VEC(Gitlink) Gitlinks;

// `output` may be NULL. The error holds what git said.
bool git_run(const Git *git, const char *const *words, Buf *output, Error *error);
// For a question that the exit status answers, or a step that may fail.
bool git_succeeds(const Git *git, const char *const *words);
// The output without its last newline, which the caller frees; or NULL.
char *git_text(const Git *git, const char *const *words, Error *error);
// The absolute path that rev-parse gives for "--git-dir" or its like, which the caller frees; or
// NULL. One question a call, since a path may hold a newline.
char *git_locate(const Git *git, const char *question, Error *error);
// For a command that prints an id.
bool git_id(const Git *git, const char *const *words, ObjectId *id, Error *error);
// From the start of the text.
bool object_id_parse(const char *text, ObjectId *id);

// Those in the index. Release them whether or not it succeeds.
bool git_links(const Git *git, Gitlinks *links, Error *error);
void gitlinks_release(Gitlinks *links);
