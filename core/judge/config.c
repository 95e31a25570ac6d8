#include "core/judge/config.h"

#include "core/base/text.h"
#include "core/read/decode.h"
#include "core/read/toml.h"

#include <stdlib.h>

// A later version must still read this one's files.
enum { CONFIG_VERSION = 1 };

typedef struct {
    Thresholds thresholds;
    bool has_version;
} Config;

static bool is_table(const char *name) {
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (text_starts_with(limit_info(limit)->key, name) &&
            limit_info(limit)->key[strlen(name)] == '.')
            return true;
    return text_equal(name, "preset");
}

static bool visit(void *context, const TomlEntry *entry, Error *error) {
    Config *config = context;
    if (entry->kind == TOML_TABLE)
        return is_table(entry->key) || fail(error, "unknown table [%s]", entry->key);
    if (is_table(entry->key))
        return fail(error, "%s must be a table", entry->key);
    if (text_equal(entry->key, "version")) {
        config->has_version = entry->kind == TOML_INTEGER && entry->number == CONFIG_VERSION;
        return config->has_version || fail(error, "version must be the integer %d", CONFIG_VERSION);
    }
    if (text_equal(entry->key, "preset.name"))
        return entry->kind != TOML_STRING
                   ? fail(error, "preset.name must be a string")
                   : thresholds_set_preset(&config->thresholds, entry->string, error) ||
                         fail(error, "preset.name: %s", error->text);
    Limit limit;
    if (!limit_find(entry->key, &limit, error))
        return false;
    return entry->kind != TOML_INTEGER && entry->kind != TOML_FLOAT
               ? fail(error, "%s must be a number", entry->key)
               : thresholds_set(&config->thresholds, limit, entry->number, error);
}

bool config_parse(const char *text, size_t length, Thresholds *thresholds, Error *error) {
    Config config = {0};
    if (!toml_read(text, length, visit, &config, error))
        return false;
    *thresholds = config.thresholds;
    return config.has_version || fail(error, "it must start with version = %d", CONFIG_VERSION);
}

bool config_read(const char *path, Thresholds *thresholds, Error *error) {
    Bytes bytes;
    if (!file_read(path, &bytes, error))
        return false;
    bool valid = decode_text(&bytes, NULL, error) &&
                 config_parse(bytes.data, bytes.length, thresholds, error);
    free(bytes.data);
    return valid || fail(error, "%s: %s", path, error->text);
}

void config_write(const Thresholds *thresholds, bool for_script, Buf *out) {
    buf_printf(out, "version = %d\n\n[preset]\nname = \"%s\"\n", CONFIG_VERSION,
               preset_name(thresholds->preset));
    Label table = {""};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (for_script && (limit == LIMIT_GAP_WITHOUT_CLOCK || limit == LIMIT_FINDING))
            continue;
        const char *key = limit_info(limit)->key, *dot = strrchr(key, '.');
        Label own_table = label_printf("%.*s", (int)(dot - key), key);
        if (!text_equal(own_table.text, table.text))
            buf_printf(out, "\n[%s]\n", own_table.text);
        table = own_table;
        Label value = format_exact(threshold(thresholds, limit));
        buf_printf(out, "%s = %s%s\n", dot + 1, value.text, strpbrk(value.text, ".ei") ? "" : ".0");
    }
}
