// The config file, whose thresholds are in the form that nvbench-compare-robust reads too; and a
// project's .nvtui.toml, which may hold a part of the same. Errors name the file, the line and the
// key.
#pragma once

#include "core/config/criteria.h"
#include "core/read/toml.h"

#define PROJECT_FILE ".nvtui.toml"

// What a config file says. All zeros says nothing.
typedef struct {
    const Rule *rule;
    Thresholds thresholds;
    bool has_preset;
    ToleranceSettings tolerances;
    Acceptances acceptances;
    Renames renames;
    Directions directions;
    Arena arena; // of those two
} Config;

// A file's text, and how to read it. It borrows everything.
typedef struct {
    const char *path;
    const char *text; // with a NUL after it
    size_t length;
    bool is_project;            // it may hold only tolerances, [[accept]] and [against]
    bool needs_version;         // as NVBench's script demands
    TomlVisitor *visit_against; // for the entries of that table; or NULL
    void *context;
} ConfigFile;

// Reads the text of the file at `path` into the arena, since a pipe can be read only once.
bool config_file_load(ConfigFile *file, Arena *arena, Error *error);
// Release the config whether or not it succeeds.
bool config_parse(const ConfigFile *file, Config *config, Error *error);
void config_release(Config *config);
// Copies the config's renames and directions into the arena, and puts them before the criteria's
// own, which therefore beat them.
void config_add_names(const Config *config, Criteria *criteria, Arena *arena);

// Fails if an output at this path would replace the config file, which may be NULL, or a project's.
bool config_check_output(const char *config_file, const char *path, Error *error);

// Every setting in force. `for_script` leaves out what the script does not know.
void config_write(const Criteria *criteria, bool for_script, Buf *out);
// Appends that many entries, as acceptance_write gives them, to the list and to its file, which
// need not exist. If it fails, neither changes.
bool config_add_acceptances(Acceptances *all, const char *entries, size_t count, Error *error);
