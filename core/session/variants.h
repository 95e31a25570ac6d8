// What a comparison compares: two to MOST_VARIANTS variants, each of which is a source, some
// runs of a history or, with --versus, a part of the one source. Two variants are REF and CMP. Of
// three or more, one is the baseline, and each of the others is compared with it as a CMP.
#pragma once

#include "core/base/suggest.h"
#include "core/session/file_rows.h"

typedef struct {
    const char *title; // short, safe to show, and different from the others'
    const char *name;  // in full, for a heading: its label, its own title, its value or its path
    const char *path;  // as it was given; not safe to show
    const char *own_title; // that its folder gives it; or NULL
    RunRange sources;      // among the inputs; only a history's sides have more than one
    size_t source;         // the last of those
    size_t set;            // the one file set that it is, if the variants have a `file`
    bool tolerates_gaps;   // what is wrong with one of its sources is only a warning
} Variant;

// The first run of the newest of these sources that has one; or NULL.
static inline const Result *file_set_last_result(const FileSet *set, RunRange sources) {
    const Result *result = NULL;
    sources = run_range_overlap(sources, file_set_span(set));
    for (size_t source = sources.end; !result && source-- > sources.first;)
        result = file_set_result(set, source);
    return result;
}

typedef VEC(const Benchmark *) Benchmarks;

// Releases the list of results. The caller releases the new one.
Benchmarks benchmarks_of(Results results);

// Adds the suggestions to the error, and returns false.
bool fail_with_nearest(Error *error, const Suggestions *nearest);

// All zeros is a new one. Its strings last until it is released.
typedef struct {
    Variant *items;
    size_t count, capacity;
    // False while a versus waits for the files that say what it means, and after a problem. There
    // are then two stand-ins, and no rows.
    bool is_known;
    bool is_browsing; // there is nothing to compare a lone source with, so it is only shown
    Error problem;    // an empty text if there is none
    const char *file; // a name for the rows of variants that are different file sets; else NULL
    Arena arena;
} Variants;

void variants_release(Variants *variants);

// Sets the count, and each variant's sources, path and name.
typedef void FindVariants(Variants *variants, const Inputs *inputs, Criteria *criteria);
// For ordinary paths.
FindVariants variants_of_paths;

// Finds the variants, gives them their titles and labels, and completes the criteria's rules for
// matching to fit them. Those then borrow from the variants and the inputs.
void variants_resolve(Variants *variants, FindVariants *find, const Inputs *inputs,
                      Criteria *criteria);

// Narrows resolved criteria to the baseline and one other variant. New strings go in the arena.
Criteria criteria_for_pair(const Criteria *resolved, size_t variant, Arena *arena);
