// The config file, whose thresholds are in the form that nvbench-compare-robust reads too; and the
// tolerances of a project's .nvtui.toml. Errors name the file, the line and the key.
#pragma once

#include "core/judge/file_rows.h"
#include "core/read/toml.h"

#define PROJECT_FILE ".nvtui.toml"

// What a config file says. All zeros says nothing.
typedef struct {
    Thresholds thresholds;
    ToleranceSettings tolerances;
    Renames renames;
    Directions directions;
    Arena arena; // of those two
} Config;

// Release the config whether or not these succeed.
bool config_read(const char *path, Config *config, Error *error);
// The text must have a NUL after it.
bool config_parse(const char *text, size_t length, Config *config, Error *error);
void config_release(Config *config);
// Copies the config's renames and directions into the arena, and puts them before the criteria's
// own, which therefore beat them.
void config_add_names(const Config *config, Criteria *criteria, Arena *arena);

// Visits the entries of a project's file that are in its table [against], and adds its tolerances
// to the settings. `visit_against` may be NULL.
bool project_file_read(const char *path, ToleranceSettings *tolerances, TomlVisitor *visit_against,
                       void *context, Error *error);

// Fails if an output at this path would replace the config file, which may be NULL, or a project's.
bool config_check_output(const char *config_file, const char *path, Error *error);

// Every threshold in force; and the tolerances, unless they are the defaults and unused by the
// rule, since that table selects the interval rule; and any directions and renames. `for_script`
// leaves out what the script does not know.
void config_write(const Criteria *criteria, bool for_script, Buf *out);
