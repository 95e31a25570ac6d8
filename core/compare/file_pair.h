// The files of two trees, paired by their relative paths, and what became of reading each.
#pragma once

#include "core/compare/sheet.h"
#include "core/read/reader.h"
#include "core/read/tree.h"

typedef struct {
    char *path; // NULL on a side that lacks the file; not safe to show
    bool is_pending;
    ReadOutcome outcome;
    char *message; // why the outcome is not READ_DONE
    Runs runs;
} FileSide;

// Owns everything that it points to, but for `builder`.
typedef struct {
    char *name; // relative to the trees
    FileSide sides[SIDE_COUNT];
    Sheet *sheet;              // NULL until there is one
    struct SheetTask *builder; // the task at work on its next sheet; or NULL
} FilePair;

typedef VEC(FilePair) FilePairs;

// In CMP's order, then the files that only REF has.
FilePairs file_pairs_from_trees(const Tree trees[SIDE_COUNT], bool only_paired);
void file_pairs_release(FilePairs *pairs);

// The first run of a side; NULL if it has none.
const Result *file_pair_result(const FilePair *pair, Side side);
// It could not be read; or it is no result, though its partner is, as after a crashed run.
bool file_pair_has_failed(const FilePair *pair, Side side);
// Both sides have been read, neither failed, and at least one is a result.
bool file_pair_is_comparable(const FilePair *pair);

// If each side holds just one result and the two have different names, moves REF's beside CMP's.
// Drops the sheets of the two pairs, and returns whether it did so.
bool file_pairs_join_lone_results(FilePairs *pairs);
