#include "core/run/submodules.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/run/disk.h"

#include <string.h>

// Where the contents of one repository, the outermost or a submodule, may be had. Owns its strings.
typedef struct {
    char *checkout;   // the user's, which may not exist
    Strings git_dirs; // the user's
    char *url;        // or NULL
    bool is_unwanted; // update = none
} Source;

static void source_release(Source *source) {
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

// Takes the path.
static void offer_git_dir(Source *source, char *path) {
    if (path && disk_has_folder(path))
        vec_push(&source->git_dirs, path);
    else
        free(path);
}

static Source find_source(const Git *git, const Source *outer, const char *path) {
    Source source = {.checkout = path_join(outer->checkout, path)};
    char *git_dir = path_join(source.checkout, ".git"), *name = submodule_name(git, path);
    Error ignored;
    offer_git_dir(&source, git_locate(&(Git){git_dir, .work_tree = source.checkout},
                                      "--git-common-dir", &ignored));
    if (name) {
        for (size_t i = 0; i < outer->git_dirs.count; i++)
            offer_git_dir(&source, string_printf("%s/modules/%s", outer->git_dirs.items[i], name));
        char *url = submodule_setting(git, name, "url");
        char *update = submodule_setting(git, name, "update");
        source.url = url ? resolve_url(outer->url, url) : NULL;
        source.is_unwanted = text_equal(update, "none");
        free(url);
        free(update);
    }
    free(git_dir);
    free(name);
    return source;
}

// The tags are for builds that ask `git describe`, which must also know where a history is cut.
static bool borrow_objects(const Git *git, const Source *source, Error *error) {
    Buf alternates = {0}, cuts = {0};
    for (size_t i = 0; i < source->git_dirs.count; i++) {
        char *path = path_join(source->git_dirs.items[i], "shallow"), *text = disk_read_text(path);
        buf_printf(&alternates, "%s/objects\n", source->git_dirs.items[i]);
        buf_add(&cuts, text);
        free(path);
        free(text);
    }
    bool done =
        disk_write_text(git->git_dir, "objects/info/alternates", buf_text(&alternates), error) &&
        (!cuts.length || disk_write_text(git->git_dir, "shallow", buf_text(&cuts), error));
    if (done && source->git_dirs.count)
        git_succeeds(git,
                     WORDS("fetch", "--", source->git_dirs.items[0], "+refs/tags/*:refs/tags/*"));
    buf_release(&alternates);
    buf_release(&cuts);
    return done;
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

static bool obtain(const Git *git, const Source *source, const ObjectId *commit, Error *error) {
    const char *format = strlen(commit->text) == 64 ? "sha256" : "sha1";
    return git_run(&(Git){.work_tree = git->work_tree},
                   WORDS("init", "--template=", "--object-format", format), NULL, error) &&
           borrow_objects(git, source, error) &&
           (has_commit(git, commit) || fetch_commit(git, source->url, commit, error) ||
            fail(error, "cannot fetch %.12s: %s", commit->text, error->text));
}

static bool check_out(const Git *git, const Source *source, const ObjectId *commit,
                      Strings *warnings, Error *error);

static bool check_out_link(const Git *outer, const Source *outer_source, const Gitlink *link,
                           Strings *warnings, Error *error) {
    Source source = find_source(outer, outer_source, link->path);
    char *folder = path_join(outer->work_tree, link->path), *git_dir = path_join(folder, ".git");
    Git git = {git_dir, folder, .cancellation = outer->cancellation};
    bool is_used = source.git_dirs.count, done = false;
    if (!disk_has_folder(folder) || (source.is_unwanted && !is_used)) {
        done = true;
    } else if (obtain(&git, &source, &link->commit, error)) {
        done = check_out(&git, &source, &link->commit, warnings, error);
    } else if (!is_used) {
        vec_push(warnings,
                 text_printf_clean("the submodule %s is left empty: %s", link->path, error->text));
        done = disk_remove(folder, error) && disk_make_folder(folder, error);
    }
    source_release(&source);
    free(folder);
    free(git_dir);
    return done || fail(error, "submodule %s: %s", link->path, error->text);
}

// Git leaves the files of a submodule that the next commit lacks, where a build could find them.
static bool remove_if_dropped(const Git *git, const char *path, const ObjectId *commit,
                              Error *error) {
    Buf entry = {0};
    char *folder = path_join(git->work_tree, path), *literal = string_printf(":(literal)%s", path);
    bool done = git_run(git, WORDS("ls-tree", commit->text, "--", literal), &entry, error) &&
                (text_starts_with(buf_text(&entry), "160000 ") || disk_remove(folder, error));
    buf_release(&entry);
    free(folder);
    free(literal);
    return done;
}

static bool check_out(const Git *git, const Source *source, const ObjectId *commit,
                      Strings *warnings, Error *error) {
    Gitlinks before, after = {0};
    bool done = git_links(git, &before, error);
    for (size_t i = 0; done && i < before.count; i++)
        done = remove_if_dropped(git, before.items[i].path, commit, error);
    done = done &&
           git_run(git, WORDS("checkout", "--quiet", "--force", "--detach", commit->text), NULL,
                   error) &&
           git_links(git, &after, error);
    for (size_t i = 0; done && i < after.count; i++)
        done = check_out_link(git, source, &after.items[i], warnings, error);
    gitlinks_release(&before);
    gitlinks_release(&after);
    return done;
}

bool submodules_check_out(const Repository *repository, const Git *git, const ObjectId *commit,
                          Strings *warnings, Error *error) {
    char *origin = git_text(&repository->git, WORDS("config", "--get", "remote.origin.url"), error);
    Source source = {mem_string(repository->root),
                     .url = origin ? origin : mem_string(repository->root)};
    offer_git_dir(&source, mem_string(repository->git_dir));
    if (!text_equal(repository->git_dir, repository->common_dir))
        offer_git_dir(&source, mem_string(repository->common_dir));
    bool done = check_out(git, &source, commit, warnings, error);
    source_release(&source);
    return done;
}
