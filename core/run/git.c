#include "core/run/git.h"

#include "core/base/text.h"
#include "core/run/disk.h"

#include <string.h>

static const char *const overrides[] = {
    "core.hooksPath=/dev/null", "core.fsmonitor=false",      "core.splitIndex=false",
    "core.safecrlf=false",      "submodule.recurse=false",   "gc.auto=0",
    "maintenance.auto=false",   "advice.detachedHead=false", "advice.addEmbeddedRepo=false",
};

static char *as_one_line(Buf *text) {
    for (char *at = text->data; (at = strpbrk(at, "\r\n\t"));)
        *at = ' ';
    return text_trim(text->data);
}

bool git_run(const Git *git, const char *const *words, Buf *output, Error *error) {
    Strings argv = {0}, settings = {0};
    words_add(&argv, "git");
    for (size_t i = 0; i < COUNT_OF(overrides); i++)
        words_add(&argv, "-c", overrides[i]);
    if (git->git_dir)
        words_add(&argv, "--git-dir", git->git_dir, "--work-tree", git->work_tree);
    words_add_array(&argv, words, SIZE_MAX);
    // Optional locks are off, or merely inspecting a submodule would rewrite its index.
    words_add(&settings, GIT_LOCATION_VARIABLES, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0");
    words_add_array(&settings, git->settings, SIZE_MAX);
    Buf unwanted = {0}, errors = {0};
    Process process = {words_end(&argv),
                       words_end(&settings),
                       git->work_tree,
                       output ? output : &unwanted,
                       process_collect,
                       &errors,
                       .cancellation = git->cancellation};
    ProcessEnd end = process_run(&process, error).end;
    const char *command = words[text_equal(words[0], "-c") ? 2 : 0];
    if (end == PROCESS_FAILED && errors.length)
        error_set(error, "git %s: %s", command, as_one_line(&errors));
    else if (end != PROCESS_SUCCEEDED)
        error_set(error, "git %s %s", command, error->text);
    buf_release(&unwanted);
    buf_release(&errors);
    strings_release(&argv);
    strings_release(&settings);
    return end == PROCESS_SUCCEEDED;
}

bool git_succeeds(const Git *git, const char *const *words) {
    Error ignored;
    return git_run(git, words, NULL, &ignored);
}

char *git_text(const Git *git, const char *const *words, Error *error) {
    Buf output = {0};
    char *text = NULL;
    if (git_run(git, words, &output, error)) {
        int length = (int)output.length - text_ends_with(buf_text(&output), "\n");
        text = string_printf("%.*s", length, buf_text(&output));
    }
    buf_release(&output);
    return text;
}

char *git_locate(const Git *git, const char *question, Error *error) {
    return git_text(git, WORDS("rev-parse", "--path-format=absolute", question), error);
}

bool object_id_parse(const char *text, ObjectId *id) {
    size_t length = strspn(text, "0123456789abcdef");
    *id = (ObjectId){""};
    if (length == 40 || length == 64)
        memcpy(id->text, text, length);
    return *id->text;
}

bool git_id(const Git *git, const char *const *words, ObjectId *id, Error *error) {
    char *text = git_text(git, words, error);
    bool found = text && (object_id_parse(text, id) ||
                          fail(error, "git %s: expected an id, not '%s'", words[0], text));
    free(text);
    return found;
}

bool git_links(const Git *git, Gitlinks *links, Error *error) {
    static const char mode[] = "160000 ";
    Buf list = {0};
    *links = (Gitlinks){0};
    bool listed = git_run(git, WORDS("ls-files", "--stage", "-z"), &list, error);
    for (size_t at = 0; listed && at < list.length; at += strlen(list.data + at) + 1) {
        const char *entry = list.data + at, *tab = strchr(entry, '\t');
        ObjectId id;
        if (tab && text_starts_with(entry, mode) && object_id_parse(entry + strlen(mode), &id))
            vec_push(links, (Gitlink){mem_string(tab + 1), id});
    }
    buf_release(&list);
    return listed;
}

void gitlinks_release(Gitlinks *links) {
    for (size_t i = 0; i < links->count; i++)
        free(links->items[i].path);
    vec_release(links);
}

bool git_skipped_files(const Git *git, const char *folder, Strings *names, Error *error) {
    Buf list = {0};
    *names = (Strings){0};
    bool listed = git_run(git, WORDS("ls-files", "-t", "-z"), &list, error);
    for (size_t at = 0; listed && at < list.length; at += strlen(list.data + at) + 1) {
        const char *entry = list.data + at;
        if (text_starts_with(entry, "S ") && disk_has(path_in(folder, entry + 2).text))
            words_add(names, entry + 2);
    }
    buf_release(&list);
    return listed;
}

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

// An inherited GIT_DIR is tried last. In a hook it is set without GIT_WORK_TREE, and git would then
// take the current folder for the root of the working tree.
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

const char *repository_shallow_hint(const Repository *repository) {
    Error ignored;
    char *answer =
        git_text(&repository->git, WORDS("rev-parse", "--is-shallow-repository"), &ignored);
    bool is_shallow = text_equal(answer, "true");
    free(answer);
    return is_shallow ? "; this clone is shallow, so fetch the missing history, as with git fetch "
                        "--unshallow, or fetch-depth: 0 in actions/checkout"
                      : "";
}

static bool verify(const Git *git, const char *name, ObjectId *id, Error *error) {
    return git_id(git, WORDS("rev-parse", "--verify", "--quiet", "--end-of-options", name), id,
                  error);
}

// Resolves the name first and peels it to a commit afterwards, since in ":/text" the suffix
// "^{commit}" would be read as part of the text.
bool repository_resolve(const Repository *repository, const char *revision, ObjectId *commit,
                        Error *error) {
    ObjectId object;
    if (!verify(&repository->git, revision, &object, error))
        return fail(error, "unknown revision '%s'%s", revision,
                    repository_shallow_hint(repository));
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
           fail(error, "'%s' has no merge base%s", range, repository_shallow_hint(repository));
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
