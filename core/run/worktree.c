#include "core/run/worktree.h"

#include "core/base/text.h"
#include "core/run/disk.h"

#include <string.h>

// Where the objects of a repository or of a submodule can be found. It owns its strings.
typedef struct {
    char *checkout;   // the user's, which may not exist
    Strings git_dirs; // the user's
    char *url;        // or NULL
    bool is_unwanted; // update = none
} ObjectSource;

static void source_release(ObjectSource *source) {
    free(source->checkout);
    strings_release(&source->git_dirs);
    free(source->url);
}

// The caller frees it; NULL if .gitmodules does not name the path.
static char *submodule_name(const Git *git, const char *path) {
    Error ignored;
    char *key = git_text(git,
                         WORDS("config", "--file", ".gitmodules", "--null", "--name-only",
                               "--fixed-value", "--get-regexp", "^submodule\\..*\\.path$", path),
                         &ignored);
    if (!key)
        return NULL;
    const char *start = strchr(key, '.') + 1;
    char *name = string_printf("%.*s", (int)(strrchr(key, '.') - start), start);
    free(key);
    return name;
}

// The user's config comes before .gitmodules. The caller frees it; NULL if neither has it.
static char *submodule_setting(const Git *git, const char *name, const char *variable) {
    Error ignored;
    char *key = string_printf("submodule.%s.%s", name, variable);
    char *value = git_text(git, WORDS("config", "--get", key), &ignored);
    if (!value)
        value = git_text(git, WORDS("config", "--file", ".gitmodules", "--get", key), &ignored);
    free(key);
    return value;
}

// "../x" beside "host:group/y" is "host:group/x". The caller frees it.
static char *resolve_url(const char *base, const char *url) {
    if (!base || !(text_starts_with(url, "./") || text_starts_with(url, "../")))
        return mem_string(url);
    int length = (int)strlen(base);
    for (; text_starts_with(url, "./") || text_starts_with(url, "../");
         url = strchr(url, '/') + 1) {
        if (url[1] == '/')
            continue;
        while (length && base[length - 1] == '/')
            length--;
        while (length && !strchr("/:", base[length - 1]))
            length--;
    }
    bool is_joined = !length || strchr("/:", base[length - 1]);
    return string_printf("%.*s%s%s", length, base, is_joined ? "" : "/", url);
}

// Takes ownership of the path, and adds it if it is a folder.
static void add_git_dir(ObjectSource *source, char *path) {
    if (path && disk_has_folder(path))
        vec_push(&source->git_dirs, path);
    else
        free(path);
}

// Of the repository whose working tree starts at this very folder. The caller frees it; or NULL.
static char *common_dir_of(const char *folder) {
    Error ignored;
    return git_locate(&(Git){path_in(folder, ".git").text, .work_tree = folder}, "--git-common-dir",
                      &ignored);
}

static ObjectSource find_source(const Git *git, const ObjectSource *outer, const char *path) {
    ObjectSource source = {.checkout = path_join(outer->checkout, path)};
    char *name = submodule_name(git, path);
    add_git_dir(&source, common_dir_of(source.checkout));
    if (name) {
        for (size_t i = 0; i < outer->git_dirs.count; i++)
            add_git_dir(&source, string_printf("%s/modules/%s", outer->git_dirs.items[i], name));
        char *url = submodule_setting(git, name, "url");
        char *update = submodule_setting(git, name, "update");
        source.url = url ? resolve_url(outer->url, url) : NULL;
        source.is_unwanted = text_equal(update, "none");
        free(url);
        free(update);
    }
    free(name);
    return source;
}

// Shares the user's objects. Builds that run `git describe` also need the tags, and the list of
// commits at which a shallow history ends.
static bool set_alternates(const Git *git, const ObjectSource *source, Error *error) {
    Buf alternates = {0}, shallow = {0};
    for (size_t i = 0; i < source->git_dirs.count; i++) {
        char *text = disk_read_text(path_in(source->git_dirs.items[i], "shallow").text);
        buf_printf(&alternates, "%s/objects\n", source->git_dirs.items[i]);
        buf_add(&shallow, text);
        free(text);
    }
    bool done =
        disk_write_text(git->git_dir, "objects/info/alternates", buf_text(&alternates), error) &&
        (!shallow.length || disk_write_text(git->git_dir, "shallow", buf_text(&shallow), error));
    if (done && source->git_dirs.count)
        git_succeeds(git,
                     WORDS("fetch", "--", source->git_dirs.items[0], "+refs/tags/*:refs/tags/*"));
    buf_release(&alternates);
    buf_release(&shallow);
    return done;
}

// A partial clone and Git LFS fetch what the disk lacks from a remote, so the copy needs the user's
// remotes and filters. Including their config, and not copying it, keeps credentials where they
// are.
static bool set_remote(const Git *git, const ObjectSource *source, Error *error) {
    bool done =
        !source->git_dirs.count ||
        git_run(git,
                WORDS("config", "include.path", path_in(source->git_dirs.items[0], "config").text),
                NULL, error);
    return done &&
           (!source->url || git_succeeds(git, WORDS("config", "--get", "remote.origin.url")) ||
            git_run(git, WORDS("config", "--", "remote.origin.url", source->url), NULL, error));
}

static bool has_commit(const Git *git, const ObjectId *commit) {
    return git_succeeds(git, WORDS("cat-file", "-e", commit->text));
}

// Not every server gives out a commit by its id.
static bool fetch_commit(const Git *git, const char *url, const ObjectId *commit, Error *error) {
    if (!url)
        return fail(error, ".gitmodules has no URL for it");
    return git_succeeds(git, WORDS("fetch", "--", url, commit->text)) ||
           (git_run(git, WORDS("fetch", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*"),
                    NULL, error) &&
            (has_commit(git, commit) || fail(error, "%s lacks it", url)));
}

static bool obtain(const Git *git, const ObjectSource *source, const ObjectId *commit,
                   Error *error) {
    const char *format = strlen(commit->text) == 64 ? "sha256" : "sha1";
    return git_run(&(Git){.work_tree = git->work_tree},
                   WORDS("init", "--template=", "--object-format", format), NULL, error) &&
           set_remote(git, source, error) && set_alternates(git, source, error) &&
           (has_commit(git, commit) || fetch_commit(git, source->url, commit, error) ||
            fail(error, "cannot fetch %.12s: %s", commit->text, error->text));
}

static bool check_out(const Git *git, const ObjectSource *source, const ObjectId *commit,
                      Strings *warnings, Error *error);

static bool check_out_link(const Git *outer, const ObjectSource *outer_source, const Gitlink *link,
                           Strings *warnings, Error *error) {
    ObjectSource source = find_source(outer, outer_source, link->path);
    Path folder = path_in(outer->work_tree, link->path), git_dir = path_in(folder.text, ".git");
    Git git = {git_dir.text, folder.text, .cancellation = outer->cancellation};
    bool is_used = source.git_dirs.count, done = false;
    if (!disk_has_folder(folder.text) || (source.is_unwanted && !is_used)) {
        done = true;
    } else if (obtain(&git, &source, &link->commit, error)) {
        done = check_out(&git, &source, &link->commit, warnings, error);
    } else if (!is_used) {
        vec_push(warnings,
                 text_printf_clean("the submodule %s is left empty: %s", link->path, error->text));
        done = disk_remove(folder.text, error) && make_folder(folder.text, error);
    }
    source_release(&source);
    return done || fail(error, "submodule %s: %s", link->path, error->text);
}

// Git leaves the files of a submodule that the next commit lacks, where a build could find them.
static bool remove_if_dropped(const Git *git, const char *path, const ObjectId *commit,
                              Error *error) {
    Buf entry = {0};
    char *literal = string_printf(":(literal)%s", path);
    bool done = git_run(git, WORDS("ls-tree", commit->text, "--", literal), &entry, error) &&
                (text_starts_with(buf_text(&entry), "160000 ") ||
                 disk_remove(path_in(git->work_tree, path).text, error));
    buf_release(&entry);
    free(literal);
    return done;
}

// A worktree inherits the patterns of a sparse checkout. Files that the user has outside them are
// part of what they build, so the worktree gets those too.
static bool check_out_beyond_patterns(const Git *git, const ObjectSource *source, Error *error) {
    Strings names;
    bool done = git_skipped_files(git, source->checkout, &names, error);
    for (size_t i = 0; done && i < names.count; i++) {
        char *literal = string_printf(":(literal)%s", names.items[i]);
        done = git_run(git,
                       WORDS("-c", "index.sparse=false", "checkout", "--ignore-skip-worktree-bits",
                             "--", literal),
                       NULL, error);
        free(literal);
    }
    strings_release(&names);
    return done;
}

static bool check_out(const Git *git, const ObjectSource *source, const ObjectId *commit,
                      Strings *warnings, Error *error) {
    Gitlinks before, after = {0};
    bool done = git_links(git, &before, error);
    for (size_t i = 0; done && i < before.count; i++)
        done = remove_if_dropped(git, before.items[i].path, commit, error);
    done = done &&
           git_run(git, WORDS("checkout", "--quiet", "--force", "--detach", commit->text), NULL,
                   error) &&
           check_out_beyond_patterns(git, source, error) && git_links(git, &after, error);
    for (size_t i = 0; done && i < after.count; i++)
        done = check_out_link(git, source, &after.items[i], warnings, error);
    gitlinks_release(&before);
    gitlinks_release(&after);
    return done;
}

// Whether git knows this folder as a worktree of the repository. A copied worktree does not count:
// it still points at the original's HEAD and index, and must not change them.
static bool is_registered(const Repository *repository, const char *path) {
    Error ignored;
    Path link = path_in(path, ".git");
    char *common_dir = common_dir_of(path);
    char *git_dir = git_locate(&(Git){link.text, .work_tree = path}, "--git-dir", &ignored);
    bool is_ours = git_dir && text_equal(common_dir, repository->common_dir);
    if (is_ours) {
        char *recorded = disk_read_text(path_in(git_dir, "gitdir").text);
        recorded[strcspn(recorded, "\n")] = '\0';
        is_ours = same_file_at(path_in(*recorded == '/' ? "" : git_dir, recorded).text, link.text);
        free(recorded);
    }
    free(common_dir);
    free(git_dir);
    return is_ours;
}

// Checks out a commit with its submodules, at any depth. `git submodule update --init` would write
// to the config that a worktree shares with the user's checkout, and would fetch what is already on
// the disk. So each submodule becomes a repository that uses the user's objects as alternates, and
// fetches only what those lack. One that the user does not have and that cannot be fetched is left
// empty, with a warning.
bool worktree_check_out(const Repository *repository, const char *path, const ObjectId *commit,
                        Strings *warnings, Error *error) {
    Path git_dir = path_in(path, ".git");
    Git git = {git_dir.text, path, .cancellation = repository->git.cancellation};
    // The check is not cancellable: a cancelled one would look like "no", and a kept build would be
    // deleted.
    bool done = is_registered(repository, path) ||
                (worktree_remove(repository, path, error) &&
                 git_run(&repository->git,
                         WORDS("worktree", "add", "--detach", "--no-checkout", path, commit->text),
                         NULL, error));
    if (!done)
        return false;
    char *origin = git_text(&repository->git, WORDS("config", "--get", "remote.origin.url"), error);
    ObjectSource source = {mem_string(repository->root),
                           .url = origin ? origin : mem_string(repository->root)};
    add_git_dir(&source, mem_string(repository->git_dir));
    if (!text_equal(repository->git_dir, repository->common_dir))
        add_git_dir(&source, mem_string(repository->common_dir));
    done = check_out(&git, &source, commit, warnings, error);
    source_release(&source);
    return done;
}

// Not `git worktree prune`, which would also drop the user's worktrees on unmounted disks. The
// files may be another repository's worktree, if that used the same folder.
bool worktree_remove(const Repository *repository, const char *path, Error *error) {
    char *owner = common_dir_of(path);
    const char *const *words = WORDS("worktree", "remove", "--force", "--force", path);
    bool done = disk_remove(path, error);
    if (owner && !text_equal(owner, repository->common_dir))
        git_succeeds(&(Git){owner, .work_tree = owner}, words);
    git_succeeds(&(Git){repository->git_dir, .work_tree = repository->root}, words);
    free(owner);
    return done;
}
