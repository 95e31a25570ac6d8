// What a comparison compares: two to MOST_VARIANTS variants, each of which is a source or, with
// --versus, a part of the one source. Two variants are REF and CMP. Of three or more, one is the
// baseline, and each of the others is compared with it as a CMP.
#pragma once

#include "core/session/file_rows.h"

#define EVERY_FILE_SET SIZE_MAX

typedef struct {
    const char *title; // safe to show, and different from the others'
    size_t source;     // among the inputs
    size_t set;        // the one file set that it is; or EVERY_FILE_SET
} Variant;

// All zeros is a new one. It owns its strings, which last until it is released.
typedef struct {
    Variant items[MOST_VARIANTS];
    size_t count;
    // False while a versus waits for the files that say what it means, and after a problem. There
    // are then two stand-ins, and no rows.
    bool is_known;
    Error problem;    // an empty text if there is none
    const char *file; // a name for the rows of variants that are different file sets; else NULL
    Arena arena;
} Variants;

// Works out the variants, and completes the criteria's rules for matching to fit them. Those then
// borrow from the variants and the inputs.
void variants_resolve(Variants *variants, const Inputs *inputs, Criteria *criteria);
void variants_release(Variants *variants);

// Narrows resolved criteria to the baseline and one other variant. New strings go in the arena.
Criteria criteria_for_pair(const Criteria *resolved, size_t variant, Arena *arena);
