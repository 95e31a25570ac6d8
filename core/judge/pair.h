// Turns the series of the matched sources into groups of rows, with warnings about how they
// were matched. A state that only one side has gets a row too.
#pragma once

#include "core/judge/row.h"

typedef VEC(Group *) Groups;

typedef struct {
    size_t baseline;      // the source that is REF
    bool pools_earlier;   // as in Group
    bool has_reruns;      // likewise
    const char *run_file; // likewise; it is copied
    Conventions conventions;
    int jobs; // as in Group
} Pairing;

static inline Side pairing_side(const Pairing *pairing, size_t source) {
    return source == pairing->baseline || (pairing->pools_earlier && source < pairing->baseline)
               ? REF
               : CMP;
}

// Whether CMP is the first of the other variants. In a search, the groups of later ones have no
// rows for the states that only the baseline has, which would take time and memory for each of
// them.
static inline bool group_has_all_of_baseline(const Group *group) {
    return group->sources[CMP] == (group->sources[REF] == 0);
}

// Adds the groups of each source that is a CMP. They live in the arena and borrow the matches.
// Their rows have no metric yet.
void pair_with_baseline(const Matches *matches, const Pairing *pairing, Arena *arena,
                        Groups *groups);
