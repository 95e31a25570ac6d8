// Runs the git program, and answers questions about a repository and its commits. Hooks are turned
// off, and environment variables that point at another repository are ignored.
#pragma once

#include "core/base/vec.h"
#include "core/run/process.h"

// The variables by which git tells a hook where its repository is. Listing them in the settings of
// a Process unsets them.
#define GIT_LOCATION_VARIABLES                                                    \
    "GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", \
        "GIT_IMPLICIT_WORK_TREE", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"

// Which repository to run git on, and how. It borrows everything. Every member may be NULL.
typedef struct {
    // With both of these git never searches upwards, where it could find the user's checkout.
    const char *git_dir, *work_tree;
    const char *const *settings; // as for a Process
    const Cancellation *cancellation;
} Git;

// A full SHA-1 or SHA-256 object id, in hexadecimal. Empty for none.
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
// Parses the id at the start of the text.
bool object_id_parse(const char *text, ObjectId *id);

// Lists the submodules in the index. Release the list whether or not it succeeds.
bool git_links(const Git *git, Gitlinks *links, Error *error);
void gitlinks_release(Gitlinks *links);

// Lists the files that a sparse checkout leaves out of the index's working tree, but that exist in
// `folder`. The caller releases the list whether or not it succeeds.
bool git_skipped_files(const Git *git, const char *folder, Strings *names, Error *error);

// The git repository around the current folder. It owns its strings. The paths are absolute.
typedef struct {
    char *root;
    char *git_dir;    // this checkout's own
    char *common_dir; // shared with its linked worktrees
    char *prefix;     // from the root to the current folder; "" or "bench/"
    Git git;
} Repository;

// Release the repository whether or not it succeeds.
bool repository_open(Repository *repository, Error *error);
void repository_release(Repository *repository);

// Static text for the end of an error that missing history would explain; "" unless it is shallow.
const char *repository_shallow_hint(const Repository *repository);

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
