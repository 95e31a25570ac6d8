// The rows that an entry [[accept]] matches, and their levels.
#pragma once

#include "core/config/acceptance.h"
#include "core/judge/timeline.h"

// Why an entry accepts nothing, if a report should say so.
typedef enum { ENTRY_IN_FORCE, ENTRY_EXPIRED, ENTRY_UNMATCHED, ENTRY_SPENT } EntryState;

typedef struct {
    const Acceptance *entry;
    VEC(Row *) rows; // that it matches, by its metric
    bool has_states; // it matches some, with its metric, even if that is not judged
    EntryState state;
    size_t run;         // that it names; SIZE_MAX if the history has none such
    RunRange staircase; // from that to its `last_run`, if it has one
} EntryMatch;

// The caller releases the rows.
EntryMatch entry_match(const Acceptance *entry, const Group *const *groups, size_t count);

// Geometric means over an entry's rows, in the unit of its `from`.
typedef struct {
    double before, after;
} Levels;

// Those before and after a history's steps in some runs; or for no runs, REF's and CMP's.
Levels entry_levels(const EntryMatch *match, RunRange steps);
