// Applies the entries [[accept]] to the judged rows of a pair or a history. An entry's `from` is a
// mean over all the rows that it matches, so this sees the whole comparison, whatever the filters.
#pragma once

#include "core/accept/scope.h"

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

// The change that a ceiling must cover, as a logarithm like `worsening`.
double row_worst_change(const Row *row);
// Whether the row's state is gone from CMP, with no sign that its program crashed.
bool row_was_removed(const Row *row);
// The first entry that covers the row by any gated metric; or NULL.
const Acceptance *row_first_acceptance(const Row *row);
// The shown metric's entry, if the row failed or may be slower by that metric; else the first.
const Acceptance *row_acceptance(const Row *row);
