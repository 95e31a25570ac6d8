#include "core/run/git.h"

#include "core/base/text.h"

#include <string.h>

typedef VEC(const char *) Words;

static const char *const overrides[] = {
    "core.hooksPath=/dev/null", "core.fsmonitor=false",      "core.splitIndex=false",
    "core.safecrlf=false",      "submodule.recurse=false",   "gc.auto=0",
    "maintenance.auto=false",   "advice.detachedHead=false", "advice.addEmbeddedRepo=false",
};

static void add_words(Words *list, const char *const *words) {
    for (; words && *words; words++)
        vec_push(list, *words);
}

static Words command_line(const Git *git, const char *const *words) {
    Words argv = {0};
    vec_push(&argv, "git");
    for (size_t i = 0; i < COUNT_OF(overrides); i++)
        add_words(&argv, WORDS("-c", overrides[i]));
    if (git->git_dir)
        add_words(&argv, WORDS("--git-dir", git->git_dir, "--work-tree", git->work_tree));
    add_words(&argv, words);
    vec_push(&argv, NULL);
    return argv;
}

// With optional locks, a look at a submodule would rewrite its index.
static Words environment(const Git *git) {
    Words settings = {0};
    add_words(&settings,
              WORDS(GIT_LOCATION_VARIABLES, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"));
    add_words(&settings, git->settings);
    vec_push(&settings, NULL);
    return settings;
}

static char *as_one_line(Buf *text) {
    for (char *at = text->data; (at = strpbrk(at, "\r\n\t"));)
        *at = ' ';
    return text_trim(text->data);
}

bool git_run(const Git *git, const char *const *words, Buf *output, Error *error) {
    Words argv = command_line(git, words), settings = environment(git);
    Buf unwanted = {0}, said = {0};
    Process process = {argv.items,
                       settings.items,
                       git->work_tree,
                       output ? output : &unwanted,
                       process_collect,
                       &said,
                       .cancellation = git->cancellation};
    ProcessEnd end = process_run(&process, error).end;
    if (end == PROCESS_FAILED && said.length)
        error_set(error, "git %s: %s", words[0], as_one_line(&said));
    else if (end != PROCESS_SUCCEEDED)
        error_set(error, "git %s %s", words[0], error->text);
    buf_release(&unwanted);
    buf_release(&said);
    vec_release(&argv);
    vec_release(&settings);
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
