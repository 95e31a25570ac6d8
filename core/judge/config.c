#include "core/judge/config.h"

#include "core/base/text.h"
#include "core/read/decode.h"

#include <ctype.h>
#include <stdlib.h>

// A later version must still read this one's files.
enum { CONFIG_VERSION = 1 };

#define AGAINST_TABLE "against"

typedef struct {
    Config *config;
    bool has_version;
} ConfigReader;

typedef struct {
    ToleranceSettings tolerances;
    TomlVisitor *visit_against;
    void *context;
} ProjectReader;

static bool check_version(const TomlEntry *entry, Error *error) {
    return (entry->kind == TOML_INTEGER && entry->number == CONFIG_VERSION) ||
           fail(error, "version must be the integer %d", CONFIG_VERSION);
}

// The reader of TOML leaves a key's last part in quotes if it has a dot, as a pattern may.
static char *unquote_pattern(const char *key) {
    static const char prefix[] = TOLERANCE_BENCHMARKS_TABLE ".\"";
    int length = (int)strlen(key) - (int)strlen(prefix) - 1;
    bool is_quoted = text_starts_with(key, prefix) && length > 0 && text_ends_with(key, "\"") &&
                     strchr(key + strlen(prefix), '.');
    return is_quoted
               ? string_printf(TOLERANCE_BENCHMARKS_TABLE ".%.*s", length, key + strlen(prefix))
               : mem_string(key);
}

static bool visit_tolerance(ToleranceSettings *settings, const TomlEntry *entry, Error *error) {
    settings->is_given = true;
    if (text_equal(entry->key, TOLERANCE_TABLE) ||
        text_equal(entry->key, TOLERANCE_BENCHMARKS_TABLE))
        return entry->kind == TOML_TABLE || fail(error, "%s must be a table", entry->key);
    if (entry->kind == TOML_TABLE)
        return fail(error, "unknown table [%s]", entry->key);
    if (entry->kind != TOML_INTEGER && entry->kind != TOML_FLOAT)
        return fail(error, "%s must be a number; 5%% is written 0.05", entry->key);
    char *key = unquote_pattern(entry->key);
    bool valid = tolerance_settings_set(settings, key, entry->number, error);
    free(key);
    return valid;
}

static bool is_table(const char *name) {
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (text_starts_with(limit_info(limit)->key, name) &&
            limit_info(limit)->key[strlen(name)] == '.')
            return true;
    return text_equal(name, "preset");
}

static bool visit(void *context, const TomlEntry *entry, Error *error) {
    ConfigReader *reader = context;
    Config *config = reader->config;
    if (is_tolerance_key(entry->key))
        return visit_tolerance(&config->tolerances, entry, error);
    if (entry->kind == TOML_TABLE)
        return is_table(entry->key) || fail(error, "unknown table [%s]", entry->key);
    if (is_table(entry->key))
        return fail(error, "%s must be a table", entry->key);
    if (text_equal(entry->key, "version"))
        return reader->has_version = check_version(entry, error);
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

bool config_parse(const char *text, size_t length, Config *config, Error *error) {
    *config = (Config){0};
    ConfigReader reader = {config, false};
    return toml_read(text, length, visit, &reader, error) &&
           (reader.has_version || fail(error, "it must start with version = %d", CONFIG_VERSION));
}

// The caller frees the bytes if it succeeds.
static bool read_text(const char *path, Bytes *bytes, Error *error) {
    if (!file_read(path, bytes, error))
        return false;
    if (decode_text(bytes, NULL, error))
        return true;
    free(bytes->data);
    return fail(error, "%s: %s", path, error->text);
}

bool config_read(const char *path, Config *config, Error *error) {
    Bytes bytes;
    *config = (Config){0};
    if (!read_text(path, &bytes, error))
        return false;
    bool valid = config_parse(bytes.data, bytes.length, config, error);
    free(bytes.data);
    return valid || fail(error, "%s: %s", path, error->text);
}

void config_release(Config *config) {
    tolerance_settings_release(&config->tolerances);
}

// A project's file may omit its version, so later releases must read such a file as version 1.
static bool visit_project(void *context, const TomlEntry *entry, Error *error) {
    ProjectReader *reader = context;
    if (is_tolerance_key(entry->key))
        return visit_tolerance(&reader->tolerances, entry, error);
    if (text_equal(entry->key, "version"))
        return check_version(entry, error);
    if (entry->kind == TOML_TABLE)
        return text_equal(entry->key, AGAINST_TABLE) ||
               fail(error, "unknown table [%s]", entry->key);
    if (reader->visit_against)
        return reader->visit_against(reader->context, entry, error);
    return text_starts_with(entry->key, AGAINST_TABLE ".") ||
           fail(error, "unknown key %s", entry->key);
}

bool project_file_read(const char *path, ToleranceSettings *tolerances, TomlVisitor *visit_against,
                       void *context, Error *error) {
    Bytes bytes;
    if (!read_text(path, &bytes, error))
        return false;
    ProjectReader reader = {.visit_against = visit_against, .context = context};
    bool valid = toml_read(bytes.data, bytes.length, visit_project, &reader, error);
    tolerance_settings_inherit(tolerances, &reader.tolerances);
    free(bytes.data);
    return valid || fail(error, "%s: %s", path, error->text);
}

// As a TOML float.
static void write_number(double value, Buf *out) {
    Label text = format_exact(value);
    buf_printf(out, " = %s%s\n", text.text, strpbrk(text.text, ".ei") ? "" : ".0");
}

static void write_quoted(const char *text, Buf *out) {
    buf_add_char(out, '"');
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text))
            buf_printf(out, "\\u%04x", (unsigned)*text);
        else
            buf_printf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    }
    buf_add_char(out, '"');
}

static void write_tolerances(const Tolerances *tolerances, Buf *out) {
    buf_add(out, "\n[" TOLERANCE_TABLE "]\ndefault");
    write_number(tolerances->fraction, out);
    buf_add(out, "gpu_time");
    write_number(tolerances->gpu_time, out);
    buf_add(out, tolerances->benchmark_count ? "\n[" TOLERANCE_BENCHMARKS_TABLE "]\n" : "");
    for (size_t i = 0; i < tolerances->benchmark_count; i++) {
        write_quoted(name_filter_pattern(tolerances->benchmarks[i].filter), out);
        write_number(tolerances->benchmarks[i].fraction, out);
    }
}

void config_write(const Criteria *criteria, bool for_script, Buf *out) {
    const Thresholds *thresholds = &criteria->thresholds;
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
        buf_add(out, dot + 1);
        write_number(threshold(thresholds, limit), out);
    }
    if (!for_script &&
        (criteria->rule == &rule_interval || !tolerances_are_default(&criteria->tolerances)))
        write_tolerances(&criteria->tolerances, out);
}
