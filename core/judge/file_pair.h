// The files of two trees, paired by their relative paths, and what became of reading each. The
// files of one name in the folders round-1, round-2 and so on are repeated runs of one result.
#pragma once

#include "core/judge/sheet.h"
#include "core/load/tree.h"
#include "core/read/reader.h"

typedef struct {
    char *path; // not safe to show
    ReadOutcome outcome;
    char *message;  // why the outcome is not READ_DONE
    uint64_t stamp; // from just before it was read
    Result *result; // or NULL. With an outcome of failure, it is what the file held earlier.
    int *holders;   // of the result, which comparisons share
} InputFile;

typedef struct {
    VEC(InputFile) files; // a run each; none on a side that lacks the file
    size_t unread;
} FileSide;

// Owns everything that it points to, but for `builder`.
typedef struct {
    char *name; // relative to the trees, or to their rounds
    FileSide sides[SIDE_COUNT];
    bool is_lone;              // CMP's files stand for REF's too
    Sheet *sheet;              // NULL until there is one
    struct SheetTask *builder; // the task at work on its next sheet; or NULL
} FilePair;

typedef VEC(FilePair) FilePairs;

// Takes ownership of a result, which may be NULL, and lets go of the one that it had.
void input_file_hold(InputFile *file, Result *result);
void input_file_share(InputFile *file, const InputFile *holder);

// In CMP's order, then the files that only REF has.
FilePairs file_pairs_from_trees(const Tree trees[SIDE_COUNT], bool only_paired);
void file_pairs_release(FilePairs *pairs);

// The runs of a side that have been read. The caller releases the list.
Results file_pair_runs(const FilePair *pair, Side side);
// The first of those; NULL if there is none.
const Result *file_pair_result(const FilePair *pair, Side side);
// It could not be read; or it is no result, though its partner is, as after a crashed run.
bool file_pair_has_failed(const FilePair *pair, const InputFile *file);
// Everything has been read, no side has only failures, and at least one has a result.
bool file_pair_is_comparable(const FilePair *pair);

// If each side holds just one result and the two have different names, moves REF's beside CMP's.
// Drops the sheets of the two pairs, and returns whether it did so.
bool file_pairs_join_lone_results(FilePairs *pairs);
