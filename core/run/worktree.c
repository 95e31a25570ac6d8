#include "core/run/worktree.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/disk.h"
#include "core/run/submodules.h"

#include <string.h>

// A copy of a worktree still points at the original's HEAD and index, which are not its to move.
static bool is_registered(const Repository *repository, const Git *git) {
    Error ignored;
    char *common_dir = git_locate(git, "--git-common-dir", &ignored);
    char *git_dir = git_locate(git, "--git-dir", &ignored);
    bool is_ours = git_dir && text_equal(common_dir, repository->common_dir);
    if (is_ours) {
        char *record = path_join(git_dir, "gitdir"), *recorded = disk_read_text(record);
        recorded[strcspn(recorded, "\n")] = '\0';
        char *target = path_join(*recorded == '/' ? "" : git_dir, recorded);
        struct stat there, here;
        is_ours =
            stat(target, &there) == 0 && stat(git->git_dir, &here) == 0 && same_file(&there, &here);
        free(record);
        free(recorded);
        free(target);
    }
    free(common_dir);
    free(git_dir);
    return is_ours;
}

bool worktree_check_out(const Repository *repository, const char *path, const ObjectId *commit,
                        Strings *warnings, Error *error) {
    char *git_dir = path_join(path, ".git");
    Git git = {git_dir, path, .cancellation = repository->git.cancellation};
    // A question that is cancelled would read as "no", and cost a kept build.
    bool done = is_registered(repository, &(Git){git_dir, .work_tree = path}) ||
                (worktree_remove(repository, path, error) &&
                 git_run(&repository->git,
                         WORDS("worktree", "add", "--detach", "--no-checkout", path, commit->text),
                         NULL, error));
    done = done && submodules_check_out(repository, &git, commit, warnings, error);
    free(git_dir);
    return done;
}

// Not `git worktree prune`, which would also drop the user's worktrees on unmounted disks. The
// files may be another repository's worktree, if that used the same folder.
bool worktree_remove(const Repository *repository, const char *path, Error *error) {
    char *git_dir = path_join(path, ".git");
    Error ignored;
    char *owner = git_locate(&(Git){git_dir, .work_tree = path}, "--git-common-dir", &ignored);
    const char *const *words = WORDS("worktree", "remove", "--force", "--force", path);
    bool done = disk_remove(path, error);
    if (owner && !text_equal(owner, repository->common_dir))
        git_succeeds(&(Git){owner, .work_tree = owner}, words);
    git_succeeds(&(Git){repository->git_dir, .work_tree = repository->root}, words);
    free(git_dir);
    free(owner);
    return done;
}
