// The [against] table of a repository's .nvtui.toml.
#include "core/base/number.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/read/decode.h"
#include "core/read/toml.h"
#include "core/run/disk.h"
#include "src/options/against.h"

#include <string.h>

#define TABLE "against"

// A later version must still read this one's files, which need not state it.
enum { FILE_VERSION = 1, DEFAULT_ROUNDS = 4 };

typedef struct {
    AgainstOptions values;
    Arena *strings;
} File;

// Each has one of the three.
typedef struct {
    const char *name;
    const char **text;
    Switch *flag;
    bool (*set_number)(AgainstOptions *options, const char *text, Error *error);
} Key;

static bool assign(File *file, const Key *key, const TomlEntry *entry, Error *error) {
    if (key->text) {
        *key->text = arena_string(file->strings, entry->string);
        return entry->kind == TOML_STRING || fail(error, "%s must be a string", entry->key);
    }
    if (key->flag) {
        *key->flag = entry->number > 0 ? SWITCH_ON : SWITCH_OFF;
        return entry->kind == TOML_BOOLEAN || fail(error, "%s must be true or false", entry->key);
    }
    if (key->set_number && (entry->kind == TOML_INTEGER || entry->kind == TOML_FLOAT))
        return key->set_number(&file->values, entry->string, error) ||
               fail(error, "%s: %s", entry->key, error->text);
    return fail(error, "%s must be a number", entry->key);
}

static bool visit(void *context, const TomlEntry *entry, Error *error) {
    File *file = context;
    if (entry->kind == TOML_TABLE)
        return text_equal(entry->key, TABLE) || fail(error, "unknown table [%s]", entry->key);
    if (text_equal(entry->key, "version"))
        return (entry->kind == TOML_INTEGER && entry->number == FILE_VERSION) ||
               fail(error, "version must be the integer %d", FILE_VERSION);
    const Key keys[] = {
        {TABLE ".build", .text = &file->values.build},
        {TABLE ".run", .text = &file->values.run},
        {TABLE ".launcher", .text = &file->values.launcher},
        {TABLE ".env", .text = &file->values.env},
        {TABLE ".out", .text = &file->values.out},
        {TABLE ".keep", .flag = &file->values.keep},
        {TABLE ".verbose", .flag = &file->values.verbose},
        {TABLE ".rounds", .set_number = against_set_rounds},
        {TABLE ".timeout", .set_number = against_set_timeout},
    };
    Suggestions nearest = {.word = entry->key};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equal(entry->key, keys[i].name))
            return assign(file, &keys[i], entry, error);
        suggestions_offer(&nearest, keys[i].name);
    }
    return fail(error, "unknown key %s; nearest: %s", entry->key, nearest.candidates[0]);
}

static bool read_file(const char *path, File *file, Error *error) {
    Bytes bytes;
    if (!file_read(path, &bytes, error))
        return false;
    bool valid =
        decode_text(&bytes, NULL, error) && toml_read(bytes.data, bytes.length, visit, file, error);
    free(bytes.data);
    return valid || fail(error, "%s: %s", path, error->text);
}

// Without the newline that ends a multi-line string, so that it is the same command either way.
static char *choose_text(Arena *strings, const char *given, const char *from_file) {
    char *text = arena_string(strings, given ? given : from_file ? from_file : "");
    for (size_t length = strlen(text); length && strchr("\r\n", text[length - 1]);)
        text[--length] = '\0';
    return text;
}

// The run is appended to a launcher. After a newline it would be a command of its own, and would
// be measured without the launcher.
static char *without_blank_last_lines(char *text) {
    for (char *at = text + strlen(text); at > text && strchr(" \t\r\n", at[-1]); at--)
        if (strchr("\r\n", at[-1]))
            at[-1] = '\0';
    return text;
}

static void merge(AgainstOptions *options, const AgainstOptions *file, const char *root) {
    Arena *strings = &options->strings;
    options->build = choose_text(strings, options->build, file->build);
    options->run = choose_text(strings, options->run, file->run);
    options->launcher =
        without_blank_last_lines(choose_text(strings, options->launcher, file->launcher));
    options->env = choose_text(strings, options->env, file->env);
    options->rounds = options->rounds ? options->rounds : file->rounds;
    options->timeout = options->timeout > 0 ? options->timeout : file->timeout;
    options->keep = options->keep ? options->keep : file->keep;
    options->verbose = options->verbose ? options->verbose : file->verbose;
    if (!options->out && file->out && *file->out) {
        char *path = path_join(*file->out == '/' ? "" : root, file->out);
        options->out = arena_string(strings, path);
        free(path);
    }
}

bool against_options_complete(AgainstOptions *options, const char *root, Error *error) {
    File file = {{.rounds = DEFAULT_ROUNDS, .timeout = INFINITY}, &options->strings};
    char *path = path_join(root, ".nvtui.toml");
    bool valid = !disk_has(path) || read_file(path, &file, error);
    if (valid)
        merge(options, &file.values, root);
    valid = valid && (*options->run ||
                      fail(error, "nothing to run: give --run, or run in [against] of %s", path));
    free(path);
    return valid;
}
