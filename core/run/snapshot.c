#include "core/run/snapshot.h"

#include "core/base/text.h"
#include "core/run/disk.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define UNBORN_DATE "946684800 +0000"

// The user's index says which ignored files are tracked all the same, and spares reading the
// unchanged ones. Git trusts an entry only if the index is newer, so the copy keeps its time.
static bool copy_index(const Git *git, const char *copy, Error *error) {
    char *path =
        git_text(git, WORDS("rev-parse", "--path-format=absolute", "--git-path", "index"), error);
    struct stat info;
    bool done = path;
    unlink(copy);
    if (path && stat(path, &info) == 0) {
        struct timespec time = {.tv_sec = info.st_mtime};
        done = disk_copy_file(path, copy, error);
        utimensat(AT_FDCWD, copy, (struct timespec[]){time, time}, 0);
    }
    free(path);
    return done;
}

static bool add_submodule(const Git *git, const char *path, const char *scratch,
                          const SnapshotRules *rules, Error *error) {
    Path folder = path_in(git->work_tree, path), git_dir = path_in(folder.text, ".git");
    Git inner = {git_dir.text, folder.text, .cancellation = git->cancellation};
    ObjectId commit;
    return !disk_has(git_dir.text) ||
           (snapshot_take(&inner, path_with_suffix(scratch, "+").text, &commit, rules, error) &&
            git_run(git, WORDS("update-index", "--cacheinfo", "160000", commit.text, path), NULL,
                    error)) ||
           fail(error, "%s: %s", path, error->text);
}

// Git ignores changes to files that are marked assume-unchanged or skip-worktree, but a build sees
// them, so the marks are cleared. An absent skip-worktree file keeps its mark: it is outside a
// sparse checkout, and not deleted.
static bool reveal_changes(const Git *git, Error *error) {
    Strings names;
    bool done = git_skipped_files(git, git->work_tree, &names, error);
    for (size_t i = 0; done && i < names.count; i++)
        done = git_run(git, WORDS("update-index", "--no-skip-worktree", "--", names.items[i]), NULL,
                       error);
    strings_release(&names);
    git_succeeds(git, WORDS("update-index", "--unmerged", "--really-refresh"));
    return done;
}

static bool has_head(const char *folder) {
    return git_succeeds(&(Git){path_in(folder, ".git").text, .work_tree = folder},
                        WORDS("rev-parse", "--verify", "--quiet", "HEAD"));
}

// Git lists a nested repository as a folder, and refuses to add anything if one has no commit.
static bool is_left_out(const char *path, const SnapshotRules *rules) {
    if (!text_ends_with(path, "/"))
        return rules->is_output(rules->context, path);
    if (has_head(path))
        return false;
    vec_push(
        rules->warnings,
        text_printf_clean(
            "%s is left out of the working tree, since it is a repository with no commit", path));
    return true;
}

// In a sparse checkout, git refuses to add a file outside the patterns. `git add --sparse` would
// allow it, but needs git 2.34.
static bool add_all(const Git *git, const SnapshotRules *rules, Error *error) {
    Buf list = {0};
    Strings words = {0};
    words_add(&words, "-c", "core.sparseCheckout=false", "add", "--all", "--");
    bool done = git_run(
        git, WORDS("ls-files", "--others", "--modified", "--exclude-standard", "-z"), &list, error);
    for (size_t at = 0; done && at < list.length; at += strlen(list.data + at) + 1) {
        const char *name = list.data + at;
        int length = (int)strlen(name) - text_ends_with(name, "/");
        if (is_left_out(path_in(git->work_tree, name).text, rules))
            vec_push(&words, string_printf(":(exclude,literal)%.*s", length, name));
    }
    done = done && git_run(git, words_end(&words), NULL, error);
    strings_release(&words);
    buf_release(&list);
    return done;
}

static bool write_tree(const Git *git, const char *scratch, ObjectId *tree,
                       const SnapshotRules *rules, Error *error) {
    char *setting = string_printf("GIT_INDEX_FILE=%s", scratch);
    Git staging = {git->git_dir, git->work_tree, WORDS(setting), git->cancellation};
    Gitlinks links = {0};
    bool done = reveal_changes(&staging, error) && add_all(&staging, rules, error) &&
                git_links(&staging, &links, error);
    for (size_t i = 0; done && i < links.count; i++)
        done = add_submodule(&staging, links.items[i].path, scratch, rules, error);
    done = done && git_id(&staging, WORDS("write-tree"), tree, error);
    gitlinks_release(&links);
    free(setting);
    return done;
}

// The caller frees it.
static char *describe_head(const Git *git, const char *format, const char *if_unborn) {
    Error ignored;
    char *text =
        git_text(git, WORDS("log", "-1", "--no-show-signature", "--date=raw", format, "HEAD", "--"),
                 &ignored);
    return text ? text : mem_string(if_unborn);
}

// The commit depends on neither the time nor the user, so an equal tree gives an equal commit,
// whose rounds are reused.
static bool commit_tree(const Git *git, const ObjectId *tree, const ObjectId *parent,
                        ObjectId *commit, Error *error) {
    char *date = describe_head(git, "--format=%cd", UNBORN_DATE);
    char *subject = describe_head(git, "--format=Working tree on %h", "Working tree");
    char *authored = string_printf("GIT_AUTHOR_DATE=@%s", date);
    char *committed = string_printf("GIT_COMMITTER_DATE=@%s", date);
    Git signing = {git->git_dir, git->work_tree,
                   WORDS("GIT_AUTHOR_NAME=nvtui", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=nvtui",
                         "GIT_COMMITTER_EMAIL=", authored, committed),
                   git->cancellation};
    bool done = git_id(&signing,
                       WORDS("commit-tree", "--no-gpg-sign", "-m", subject, tree->text,
                             *parent->text ? "-p" : NULL, parent->text),
                       commit, error);
    free(date);
    free(subject);
    free(authored);
    free(committed);
    return done;
}

bool snapshot_take(const Git *git, const char *scratch, ObjectId *commit,
                   const SnapshotRules *rules, Error *error) {
    ObjectId head = {""}, head_tree = {""}, tree;
    if (git_id(git, WORDS("rev-parse", "--verify", "--quiet", "HEAD"), &head, error) &&
        !git_id(git, WORDS("rev-parse", "HEAD^{tree}"), &head_tree, error))
        return false;
    if (!copy_index(git, scratch, error) || !write_tree(git, scratch, &tree, rules, error))
        return false;
    *commit = head;
    return text_equal(tree.text, head_tree.text) || commit_tree(git, &tree, &head, commit, error);
}
