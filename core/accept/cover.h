// Applies the entries [[accept]] to the judged rows of a pair or a history. An entry's `from` is a
// mean over all the rows that it matches, so this sees the whole comparison, whatever the filters.
#pragma once

#include "core/judge/timeline.h"
#include "core/load/inputs.h"

// Why an entry accepts nothing, if a report should say so.
typedef enum { ENTRY_IN_FORCE, ENTRY_EXPIRED, ENTRY_UNMATCHED, ENTRY_SPENT } EntryState;

typedef struct {
    const Acceptance *entry;
    VEC(Row *) rows; // that it matches, by its metric
    bool has_states; // it matches some, with its metric, even if that is not judged
    EntryState state;
} EntryMatch;

// One entry accepts a climb whose plateaus have so many runs at most.
enum { LONGEST_IN_CLIMB = 6 };

// A lasting slowdown of a history's row, which is open unless it is accepted.
typedef struct Slowdown {
    const Row *row;
    const MachineSeries *machine;
    const Rise *rise;           // of that machine
    const Acceptance *accepted; // or NULL
} Slowdown;

typedef struct {
    const Slowdown *items;
    size_t count;
} Slowdowns;

// It owns its lists, and borrows the rows and the entries. All zeros is an empty one.
typedef struct {
    VEC(EntryMatch) entries;
    VEC(Slowdown) slowdowns; // by the address of their row
} Covering;

// Sets each row's `accepted`, after the rows were judged or entries were added. `groups` are those
// of the shown metric, and the same in every call. `all` may be NULL, and `history` is unless the
// rows have timelines.
void cover_update(Covering *cover, const Acceptances *all, const Inputs *history,
                  const Group *const *groups, size_t count);
void cover_release(Covering *cover);
Slowdowns cover_slowdowns(const Covering *cover, const Row *row);
// Whether the latest run's verdict is about it too: from the same level, with no later step.
bool slowdown_is_in_latest(const Slowdown *slowdown);

// The caller releases the rows.
EntryMatch entry_match(const Acceptance *entry, const Group *const *groups, size_t count);

// Geometric means over an entry's rows, in the unit of its `from`.
typedef struct {
    double before, after;
} Levels;

// Those before and after a history's steps in some runs; or for no runs, REF's and CMP's.
Levels entry_levels(const EntryMatch *match, RunRange steps);

// The change that a ceiling must cover, as a logarithm like `worsening`.
double row_worst_change(const Row *row);
// Whether the row's state is gone from CMP, with no sign that its program crashed.
bool row_was_removed(const Row *row);
// The first entry that covers the row by any gated metric; or NULL.
const Acceptance *row_first_acceptance(const Row *row);
// The shown metric's entry, if the row failed or may be slower by that metric; else the first.
const Acceptance *row_acceptance(const Row *row);
