#include "core/config/config.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/read/decode.h"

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

// The reader of TOML leaves a key's last part in quotes if it has a dot, as a name or a pattern
// may. That part starts at `last`. The caller frees the result.
static char *unquote(const char *key, size_t last) {
    const char *rest = key + last;
    if (*rest != '"' || !text_ends_with(rest, "\"") || !strchr(rest, '.'))
        return mem_string(key);
    return string_printf("%.*s%.*s", (int)last, key, (int)strlen(rest) - 2, rest + 1);
}

static bool visit_tolerance(const ConfigReader *reader, const TomlEntry *entry, Error *error) {
    double value;
    bool is_number = toml_is_number(entry);
    if (!toml_fraction(entry, &value) ||
        (!is_number && text_equal(entry->key, TOLERANCE_GPU_TIME_KEY)))
        return fail(error, "%s must be a number; 5%% is written 0.05", entry->key);
    static const char prefix[] = TOLERANCE_BENCHMARKS_TABLE ".";
    char *key = text_starts_with(entry->key, prefix) ? unquote(entry->key, strlen(prefix))
                                                     : mem_string(entry->key);
    ToleranceSource source = {reader->file->is_project ? PROJECT_FILE : reader->file->path,
                              is_number};
    bool valid = tolerance_settings_set(&reader->config->tolerances, key, value, source, error);
    free(key);
    return valid;
}

static bool add_direction(Config *config, const char *name, const TomlEntry *entry, Error *error) {
    for (Direction direction = LESS_IS_BETTER; direction <= MORE_IS_BETTER; direction++) {
        if (entry->kind == TOML_STRING && text_equal(entry->string, direction_word(direction))) {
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
    const char *rest = entry->key + strlen(table->table) + 1;
    if (text_equal(rest, "\"\""))
        return fail(error, "a name in [%s] is empty", table->table);
    char *name = unquote(rest, 0);
    bool valid = table->add(config, name, entry, error);
    free(name);
    return valid;
}

static bool is_in_table(const char *key, const char *table) {
    return text_starts_with(key, table) && key[strlen(table)] == '.';
}

static bool is_table(const ConfigFile *file, const char *key) {
    static const char *const of_projects[] = {TOLERANCE_TABLE, TOLERANCE_BENCHMARKS_TABLE,
                                              AGAINST_TABLE, NULL};
    static const char *const others[] = {"preset", METRICS_TABLE, ALIASES_TABLE, IGNORED_TABLE,
                                         NULL};
    bool is_other = text_is_among(key, others);
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        is_other |= is_in_table(limit_info(limit)->key, key);
    return text_is_among(key, of_projects) || (is_other && !file->is_project);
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
    const ConfigFile *file = reader->file;
    config->tolerances.is_given |= is_tolerance_key(entry->key);
    if (text_equal(entry->key, "version")) {
        reader->has_version = entry->kind == TOML_INTEGER && entry->number == CONFIG_VERSION;
        return reader->has_version || fail(error, "version must be the integer %d", CONFIG_VERSION);
    }
    if (text_equal(entry->key, ACCEPT_TABLE) || is_in_table(entry->key, ACCEPT_TABLE))
        return acceptances_visit(&config->acceptances, file->path, entry, error);
    if (entry->item)
        return fail(error, "unknown array of tables [[%s]]", entry->key);
    if (is_table(file, entry->key))
        return entry->kind == TOML_TABLE || fail(error, "%s must be a table", entry->key);
    if (entry->kind == TOML_TABLE)
        return fail(error, "unknown table [%s]", entry->key);
    if (is_tolerance_key(entry->key))
        return visit_tolerance(reader, entry, error);
    if (is_in_table(entry->key, AGAINST_TABLE))
        return !file->visit_against || file->visit_against(file->context, entry, error);
    if (file->is_project)
        return fail(error, "unknown key %s", entry->key);
    for (size_t i = 0; i < COUNT_OF(name_tables); i++)
        if (is_in_table(entry->key, name_tables[i].table))
            return visit_name(config, &name_tables[i], entry, error);
    if (text_equal(entry->key, "rule") || text_equal(entry->key, "preset.name"))
        return visit_rule(config, entry, error);
    Limit limit;
    if (!limit_find(entry->key, &limit, error))
        return false;
    return !toml_is_number(entry)
               ? fail(error, "%s must be a number", entry->key)
               : thresholds_set(&config->thresholds, limit, entry->number, error);
}

// A file may omit its version, so later releases must read such a file as version 1.
bool config_parse(const ConfigFile *file, Config *config, Error *error) {
    *config = (Config){0};
    ConfigReader reader = {file, config, false};
    bool valid = toml_read(file->text, file->length, visit, &reader, error) &&
                 acceptances_check(&config->acceptances, error) &&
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
    acceptances_release(&config->acceptances);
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

static void write_number(double value, Buf *out) {
    buf_printf(out, " = %s\n", toml_float(value).text);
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
        toml_write_string(name_filter_pattern(each->filter), out);
        write_fraction(each->fraction, each->source, out);
    }
}

typedef VEC(Field) Fields;

// TOML allows a key once, so only the last entry for a name is written. A NULL text is written as
// true. Releases the entries.
static void write_table(const char *table, Fields *entries, Buf *out) {
    if (entries->count)
        buf_printf(out, "\n[%s]\n", table);
    for (const Field *entry = entries->items; entry < vec_end(entries); entry++) {
        const Field *last = vec_last(entries);
        while (!text_equal(last->name, entry->name))
            last--;
        if (last != entry)
            continue;
        toml_write_string(entry->name, out);
        buf_add(out, entry->text ? " = " : " = true");
        if (entry->text)
            toml_write_string(entry->text, out);
        buf_add_char(out, '\n');
    }
    vec_release(entries);
}

static void write_names(const Directions *directions, const Renames *renames, Buf *out) {
    Fields metrics = {0}, aliases = {0}, ignored = {0};
    for (const DirectionOverride *each = directions->items; each < vec_end(directions); each++)
        vec_push(&metrics, (Field){each->metric, direction_word(each->direction)});
    for (const Rename *each = renames->items; each < vec_end(renames); each++)
        vec_push(each->to ? &aliases : &ignored, (Field){each->from, each->to});
    write_table(METRICS_TABLE, &metrics, out);
    write_table(ALIASES_TABLE, &aliases, out);
    write_table(IGNORED_TABLE, &ignored, out);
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
    write_names(&criteria->directions, &criteria->matching.renames, out);
    for (size_t i = 0; criteria->acceptances && i < criteria->acceptances->list.count; i++)
        acceptance_write(criteria->acceptances->list.items[i], out);
}

// It adds to the text as it is on disk now, in the line ends that that has.
static bool text_with_entries(const char *path, const char *entries, Buf *text, Error *error) {
    Arena arena = {0};
    ConfigFile file = {path, .text = ""};
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode))
        return fail(error, "cannot add to %s: it is not a regular file", path);
    bool done = !exists || config_file_load(&file, &arena, error);
    const char *line_end = strstr(file.text, "\r\n") ? "\r\n" : "\n";
    buf_add_bytes(text, file.text, file.length);
    if (!file.length)
        buf_printf(text, "version = %d", CONFIG_VERSION);
    buf_add(text, text_ends_with(file.text, "\n") ? "" : line_end);
    for (const char *at = entries; *at; at++)
        buf_add(text, *at == '\n' ? line_end : (char[]){*at, '\0'});
    arena_release(&arena);
    return done;
}

bool config_add_acceptances(Acceptances *all, const char *entries, size_t count, Error *error) {
    Buf text = {0};
    Config config = {0};
    bool done = text_with_entries(all->path, entries, &text, error) &&
                config_parse(&(ConfigFile){all->path, buf_text(&text), .length = text.length},
                             &config, error) &&
                file_write(all->path, text.data, text.length, error);
    if (done)
        acceptances_take(all, &config.acceptances, count);
    config_release(&config);
    buf_release(&text);
    return done;
}
