// The NVBench compare scripts that --compat imitates: each is a rule, a column set, a summary and a
// few switches. src/options/settle.c applies them. All of it is static data.
#pragma once

#include "core/view/selection.h"

// One line of the summary that a script prints.
typedef struct {
    const char *label, *explanation;
    StatusSet statuses; // that the line counts
} ScriptTotal;

typedef struct {
    const Rule *rule;           // whose name is also the value of --compat
    const char *program;        // the script's file name
    DisplayKind display;        // its default columns
    const char *ambiguous;      // its word for AMBG; NULL if it is AMBG
    bool threshold_is_fraction; // --threshold-diff 0.05 means 5%
    bool shows_unusable;        // lists rows that one side skipped, or has no centre for
    bool refuses_unpaired;      // a state on one side only is an error; otherwise it is left out
    bool refuses_no_files;      // folders in which no files pair are an error
    bool scopes_axes;           // -a after -b applies to that benchmark alone
    StatusSet failures;         // its exit status is the number of rows with these statuses
    ScriptTotal totals[6];      // ends with a line that has no label
} Script;

// By the value of --compat; NULL, with an error, for an unknown one.
const Script *script_find(const char *name, Error *error);
// The script that nvtui imitates when it is run through a link of this name; or NULL.
const Script *script_for_program(const char *program);

// Fails on inputs that the scripts refuse: unreadable files, other formats than NVBench's,
// differing devices, and unpaired states that the view has not dropped.
bool script_check_inputs(const Selection *selection, Error *error);
