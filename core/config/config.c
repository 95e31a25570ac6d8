#include "core/config/config.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/read/decode.h"

#include <ctype.h>
#include <stdlib.h>

// A later version must still read this one's files.
enum { CONFIG_VERSION = 1 };

#define AGAINST_TABLE "against"
#define METRICS_TABLE "metrics"
#define ALIASES_TABLE "aliases"
#define IGNORED_TABLE "ignore_axes"

typedef struct {
    const ConfigFile *file;
    Config *config;
    bool has_version;
} ConfigReader;

static bool check_version(const TomlEntry *entry, Error *error) {
    return (entry->kind == TOML_INTEGER && entry->number == CONFIG_VERSION) ||
           fail(error, "version must be the integer %d", CONFIG_VERSION);
}

// For an entry that is a table, or has the name of one.
static bool check_table(const TomlEntry *entry, bool is_known, Error *error) {
    if (!is_known)
        return fail(error, "unknown table [%s]", entry->key);
    return entry->kind == TOML_TABLE || fail(error, "%s must be a table", entry->key);
}

// The reader of TOML leaves a key's last part in quotes if it has a dot, as a name or a pattern
// may. That part starts at `last`. The caller frees the result.
static char *unquote(const char *key, size_t last) {
    const char *rest = key + last;
    if (*rest != '"' || !text_ends_with(rest, "\"") || !strchr(rest, '.'))
        return mem_string(key);
    return string_printf("%.*s%.*s", (int)last, key, (int)strlen(rest) - 2, rest + 1);
}

static bool visit_tolerance(const ConfigReader *reader, const TomlEntry *entry, Error *error) {
    ToleranceSettings *settings = &reader->config->tolerances;
    settings->is_given = true;
    bool is_known = text_equal(entry->key, TOLERANCE_TABLE) ||
                    text_equal(entry->key, TOLERANCE_BENCHMARKS_TABLE);
    if (is_known || entry->kind == TOML_TABLE)
        return check_table(entry, is_known, error);
    double value = entry->number;
    bool is_number = entry->kind == TOML_INTEGER || entry->kind == TOML_FLOAT;
    if (!is_number &&
        !(entry->kind == TOML_STRING && text_ends_with(entry->string, "%") &&
          !text_equal(entry->key, TOLERANCE_GPU_TIME_KEY) && parse_fraction(entry->string, &value)))
        return fail(error, "%s must be a number; 5%% is written 0.05", entry->key);
    static const char prefix[] = TOLERANCE_BENCHMARKS_TABLE ".";
    char *key = text_starts_with(entry->key, prefix) ? unquote(entry->key, strlen(prefix))
                                                     : mem_string(entry->key);
    ToleranceSource source = {reader->file->is_project ? PROJECT_FILE : reader->file->path,
                              is_number};
    bool valid = tolerance_settings_set(settings, key, value, source, error);
    free(key);
    return valid;
}

static bool add_direction(Config *config, const char *name, const TomlEntry *entry, Error *error) {
    for (Direction direction = LESS_IS_BETTER; direction <= MORE_IS_BETTER; direction++) {
        if (text_equal(entry->string, direction_word(direction))) {
            directions_add(&config->directions, (DirectionOverride){name, direction, true},
                           &config->arena);
            return true;
        }
    }
    return fail(error, "%s must be \"more\" or \"less\", whichever is better", entry->key);
}

static bool add_alias(Config *config, const char *name, const TomlEntry *entry, Error *error) {
    if (entry->kind != TOML_STRING || !*entry->string)
        return fail(error, "%s must be the new name, in quotes", entry->key);
    renames_add(&config->renames, (Rename){name, entry->string, true}, &config->arena);
    return true;
}

static bool add_ignored(Config *config, const char *name, const TomlEntry *entry, Error *error) {
    if (entry->kind != TOML_BOOLEAN)
        return fail(error, "%s must be true or false", entry->key);
    if (entry->number != 0)
        renames_add(&config->renames, (Rename){name, NULL, true}, &config->arena);
    return true;
}

// The tables whose keys are names from the results.
static const struct NameTable {
    const char *table;
    bool (*add)(Config *config, const char *name, const TomlEntry *entry, Error *error);
} name_tables[] = {
    {METRICS_TABLE, add_direction}, {ALIASES_TABLE, add_alias}, {IGNORED_TABLE, add_ignored}};

static bool visit_name(Config *config, const struct NameTable *table, const TomlEntry *entry,
                       Error *error) {
    const char *rest = entry->key + strlen(table->table);
    if (!*rest || entry->kind == TOML_TABLE)
        return check_table(entry, !*rest, error);
    rest++;
    if (text_equal(rest, "\"\""))
        return fail(error, "a name in [%s] is empty", table->table);
    char *name = unquote(rest, 0);
    bool valid = table->add(config, name, entry, error);
    free(name);
    return valid;
}

static bool is_table(const char *name) {
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (text_starts_with(limit_info(limit)->key, name) &&
            limit_info(limit)->key[strlen(name)] == '.')
            return true;
    return text_equal(name, "preset");
}

static bool is_in_table(const char *key, const char *table) {
    return text_starts_with(key, table) && strchr(".", key[strlen(table)]);
}

static bool visit_against(const ConfigFile *file, const TomlEntry *entry, Error *error) {
    if (text_equal(entry->key, AGAINST_TABLE) || entry->kind == TOML_TABLE)
        return check_table(entry, text_equal(entry->key, AGAINST_TABLE), error);
    return !file->visit_against || file->visit_against(file->context, entry, error);
}

static bool visit_rule(Config *config, const TomlEntry *entry, Error *error) {
    if (entry->kind != TOML_STRING)
        return fail(error, "%s must be a string", entry->key);
    if (text_equal(entry->key, "rule"))
        return (config->rule = rule_find(entry->string, error)) != NULL;
    config->has_preset = true;
    return thresholds_set_preset(&config->thresholds, entry->string, error) ||
           fail(error, "preset.name: %s", error->text);
}

static bool visit(void *context, const TomlEntry *entry, Error *error) {
    ConfigReader *reader = context;
    Config *config = reader->config;
    if (is_tolerance_key(entry->key))
        return visit_tolerance(reader, entry, error);
    if (is_in_table(entry->key, AGAINST_TABLE))
        return visit_against(reader->file, entry, error);
    if (text_equal(entry->key, "version"))
        return reader->has_version = check_version(entry, error);
    if (reader->file->is_project)
        return fail(error, entry->kind == TOML_TABLE ? "unknown table [%s]" : "unknown key %s",
                    entry->key);
    for (const struct NameTable *each = name_tables; each < name_tables + COUNT_OF(name_tables);
         each++)
        if (is_in_table(entry->key, each->table))
            return visit_name(config, each, entry, error);
    if (is_table(entry->key) || entry->kind == TOML_TABLE)
        return check_table(entry, is_table(entry->key), error);
    if (text_equal(entry->key, "rule") || text_equal(entry->key, "preset.name"))
        return visit_rule(config, entry, error);
    Limit limit;
    if (!limit_find(entry->key, &limit, error))
        return false;
    return entry->kind != TOML_INTEGER && entry->kind != TOML_FLOAT
               ? fail(error, "%s must be a number", entry->key)
               : thresholds_set(&config->thresholds, limit, entry->number, error);
}

// A file may omit its version, so later releases must read such a file as version 1.
bool config_parse(const ConfigFile *file, Config *config, Error *error) {
    *config = (Config){0};
    ConfigReader reader = {file, config, false};
    bool valid = toml_read(file->text, file->length, visit, &reader, error) &&
                 (reader.has_version || !file->needs_version ||
                  fail(error, "it must start with version = %d", CONFIG_VERSION));
    return valid || fail(error, "%s: %s", file->path, error->text);
}

bool config_file_load(ConfigFile *file, Arena *arena, Error *error) {
    Bytes bytes;
    if (!file_read(file->path, &bytes, error))
        return false;
    bool valid = decode_text(&bytes, NULL, error);
    if (valid) {
        file->text = arena_copy(arena, bytes.data, bytes.length + 1, 1);
        file->length = bytes.length;
    }
    free(bytes.data);
    return valid || fail(error, "%s: %s", file->path, error->text);
}

void config_release(Config *config) {
    tolerance_settings_release(&config->tolerances);
    arena_release(&config->arena);
}

void config_add_names(const Config *config, Criteria *criteria, Arena *arena) {
    Renames renames[] = {config->renames, criteria->matching.renames};
    Directions directions[] = {config->directions, criteria->directions};
    criteria->matching.renames = (Renames){0};
    criteria->directions = (Directions){0};
    for (size_t from = 0; from < COUNT_OF(renames); from++) {
        for (size_t i = 0; i < renames[from].count; i++)
            renames_add(&criteria->matching.renames, renames[from].items[i], arena);
        for (size_t i = 0; i < directions[from].count; i++)
            directions_add(&criteria->directions, directions[from].items[i], arena);
    }
}

bool config_check_output(const char *config_file, const char *path, Error *error) {
    bool is_config = (file_is_rereadable(path) && same_file_at(path, config_file)) ||
                     same_file_at(path, PROJECT_FILE) || text_equal(path_name(path), PROJECT_FILE);
    return !is_config || fail(error, "will not write %s: it is a config file", path);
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

// A large fraction could be taken for a percentage that lacks its sign.
static void write_fraction(double fraction, ToleranceSource source, Buf *out) {
    if (fraction >= 1 && isfinite(fraction) && !source.is_bare)
        buf_printf(out, " = \"%.15g%%\"\n", fraction * 100);
    else
        write_number(fraction, out);
}

// Setting gpu_time to its default would drop the allowance for short kernels.
static void write_tolerances(const Tolerances *tolerances, Buf *out) {
    buf_add(out, "\n[" TOLERANCE_TABLE "]\ndefault");
    write_fraction(tolerances->fraction, tolerances->source, out);
    buf_add(out, tolerances->has_gpu_time ? "gpu_time" : "# gpu_time");
    write_number(tolerances->gpu_time, out);
    buf_add(out, tolerances->benchmark_count ? "\n[" TOLERANCE_BENCHMARKS_TABLE "]\n" : "");
    for (size_t i = 0; i < tolerances->benchmark_count; i++) {
        const BenchmarkTolerance *each = &tolerances->benchmarks[i];
        write_quoted(name_filter_pattern(each->filter), out);
        write_fraction(each->fraction, each->source, out);
    }
}

// `*table` is the header that is still to be written, or NULL. A NULL value is written as true.
static void write_name(const char **table, const char *name, const char *value, Buf *out) {
    if (*table)
        buf_printf(out, "\n[%s]\n", *table);
    *table = NULL;
    write_quoted(name, out);
    buf_add(out, value ? " = " : " = true");
    if (value)
        write_quoted(value, out);
    buf_add_char(out, '\n');
}

// TOML allows a key once, so here and in write_renames only the last entry for a name is written.
static void write_directions(const Directions *directions, Buf *out) {
    const DirectionOverride *items = directions->items;
    const char *table = METRICS_TABLE;
    for (size_t i = 0; i < directions->count; i++) {
        size_t last = directions->count - 1;
        while (!text_equal(items[last].metric, items[i].metric))
            last--;
        if (last == i)
            write_name(&table, items[i].metric, direction_word(items[i].direction), out);
    }
}

static void write_renames(const Renames *renames, bool of_ignored_axes, Buf *out) {
    const Rename *items = renames->items;
    const char *table = of_ignored_axes ? IGNORED_TABLE : ALIASES_TABLE;
    for (size_t i = 0; i < renames->count; i++) {
        size_t last = renames->count - 1;
        while (!text_equal(items[last].from, items[i].from) || !items[last].to != !items[i].to)
            last--;
        if (last == i && !items[i].to == of_ignored_axes)
            write_name(&table, items[i].from, items[i].to, out);
    }
}

void config_write(const Criteria *criteria, bool for_script, Buf *out) {
    const Thresholds *thresholds = &criteria->thresholds;
    buf_printf(out, "version = %d\n", CONFIG_VERSION);
    if (!for_script)
        buf_printf(out, "rule = \"%s\"\n", criteria->rule->name);
    buf_printf(out, "\n[preset]\nname = \"%s\"\n", preset_name(thresholds->preset));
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
    if (for_script)
        return;
    write_tolerances(&criteria->tolerances, out);
    write_directions(&criteria->directions, out);
    write_renames(&criteria->matching.renames, false, out);
    write_renames(&criteria->matching.renames, true, out);
}
