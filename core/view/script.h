// The NVBench compare scripts that nvtui can stand in for, each as data: a rule, a column set, a
// summary and a few switches. Static data.
#pragma once

#include "core/judge/rule.h"

// One line of a script's summary.
typedef struct {
    const char *label, *explanation;
    unsigned statuses; // a bit for each Status that it counts
} ScriptTotal;

typedef struct {
    const Rule *rule; // whose name is the script's too
    const char *program;
    const char *display;
    const char *ambiguous;      // its word for AMBG, if not that
    bool threshold_is_fraction; // --threshold-diff 0.05 is 5%
    bool shows_unusable;        // skipped rows, and those with no centre
    bool refuses_unpaired;      // a state on one side only; else it is left out
    bool refuses_no_files;      // folders in which no files pair
    bool scopes_axes;           // -a after -b is for that benchmark alone
    unsigned failures;          // the statuses that its exit status counts
    ScriptTotal totals[6];      // ends with one that has no label
} Script;

const Script *script_find(const char *name, Error *error);
// The script that a link of this name stands in for; or NULL.
const Script *script_for_program(const char *program);

// Whether the script counts the row at all.
bool script_counts(const Script *script, const Row *row);

// What the scripts refuse to compare, and nvtui therefore refuses when it stands in for one.

struct Selection;
// The selection's view must have a script.
bool refusals_check(const struct Selection *selection, Error *error);
