#include "core/run/repository.h"

#include "core/base/text.h"

#include <string.h>

static bool ask(const Git *git, const char *question, char **answer, Error *error) {
    free(*answer);
    *answer = git_locate(git, question, error);
    return *answer;
}

static bool discover(Repository *repository, const Git *git, Error *error) {
    return ask(git, "--show-toplevel", &repository->root, error) &&
           ask(git, "--git-dir", &repository->git_dir, error) &&
           ask(git, "--git-common-dir", &repository->common_dir, error) &&
           ask(git, "--show-prefix", &repository->prefix, error);
}

static char *inherited(const char *name) {
    const char *value = getenv(name);
    return value ? string_printf("%s=%s", name, value) : mem_string(name);
}

// A hook's GIT_DIR alone would make any folder that the hook has entered pass for the root.
bool repository_open(Repository *repository, Error *error) {
    *repository = (Repository){0};
    char *git_dir = inherited("GIT_DIR"), *work_tree = inherited("GIT_WORK_TREE");
    bool found = (!getenv("GIT_WORK_TREE") && discover(repository, &(Git){0}, error)) ||
                 discover(repository, &(Git){.settings = WORDS(git_dir, work_tree)}, error);
    free(git_dir);
    free(work_tree);
    repository->git = (Git){repository->git_dir, .work_tree = repository->root};
    if (!found && !git_succeeds(&(Git){0}, WORDS("version")))
        return fail(error, "the git program is needed, and it cannot be run");
    if (!found)
        return fail(error, "the current folder is not in a git repository's working tree (%s)",
                    error->text);
    return *repository->root == '/' || fail(error, "git 2.31 or later is needed");
}

void repository_release(Repository *repository) {
    free(repository->root);
    free(repository->git_dir);
    free(repository->common_dir);
    free(repository->prefix);
}

static bool verify(const Git *git, const char *name, ObjectId *id, Error *error) {
    return git_id(git, WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", name), id,
                  error);
}

// In two steps, since ":/text" would take the suffix for more of its text.
bool repository_resolve(const Repository *repository, const char *revision, ObjectId *commit,
                        Error *error) {
    ObjectId object;
    if (!verify(&repository->git, revision, &object, error))
        return fail(error, "unknown revision '%s'", revision);
    char *peeled = string_printf("%s^{commit}", object.text);
    bool found = verify(&repository->git, peeled, commit, error);
    free(peeled);
    return found || fail(error, "'%s' is not a commit", revision);
}

bool revision_is_range(const char *revision) {
    const char *dots = strstr(revision, "..");
    return dots && *revision != ':' && !(strchr(dots, '}') && !strchr(dots, '{'));
}

bool repository_resolve_range(const Repository *repository, const char *range, ObjectId ends[2],
                              Error *error) {
    const char *dots = strstr(range, "..");
    bool from_fork = dots[2] == '.';
    char *first = string_printf("%.*s", (int)(dots - range), range);
    const char *last = dots + 2 + from_fork;
    bool found = repository_resolve(repository, *first ? first : "HEAD", &ends[0], error) &&
                 repository_resolve(repository, *last ? last : "HEAD", &ends[1], error);
    free(first);
    if (!found || !from_fork)
        return found;
    return git_id(&repository->git, WORDS("merge-base", ends[0].text, ends[1].text), &ends[0],
                  error) ||
           fail(error, "'%s' has no merge base; a shallow clone may lack it", range);
}

char *repository_title(const Repository *repository, const ObjectId *commit) {
    Error ignored;
    char *text = git_text(&repository->git,
                          WORDS("log", "-1", "--no-show-signature", "--encoding=UTF-8",
                                "--format=%h %s", commit->text, "--"),
                          &ignored);
    char *title = text_printf_clean("%s", text ? text : commit->text);
    free(text);
    return title;
}

bool repository_is_ancestor(const Repository *repository, const ObjectId *older,
                            const ObjectId *newer) {
    return git_succeeds(&repository->git,
                        WORDS("merge-base", "--is-ancestor", older->text, newer->text));
}

bool repository_has_current_folder(const Repository *repository, const ObjectId *commit) {
    char *name = string_printf("%s:%s", commit->text, repository->prefix);
    bool found = git_succeeds(&repository->git, WORDS("cat-file", "-e", name));
    free(name);
    return found;
}
