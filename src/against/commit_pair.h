// Measures two commits in alternating rounds, and stores the rounds in the subfolders ref and cmp
// of one folder. Rounds that would replace stored ones are staged in its subfolder `next` until all
// of them are done, so that a failure loses no stored round.
#pragma once

#include "src/against/job.h"

typedef struct {
    bool is_final;       // the job ends by showing this pair, and its warnings with it
    bool is_forced;      // stored rounds are not reused
    bool is_incremental; // a build may reuse the files of an earlier one
} PairFlags;

// Borrows the job, and owns its strings and its rounds.
typedef struct {
    AgainstJob *job;
    ObjectId commits[SIDE_COUNT];
    PairFlags flags;
    char *titles[SIDE_COUNT];
    Path logs, next;
    Rounds rounds[SIDE_COUNT], staged[SIDE_COUNT];
    const char *folders[SIDE_COUNT]; // those of `rounds`
    bool is_staged[SIDE_COUNT];      // the side's new rounds go to `staged`
    bool runs_alone[SIDE_COUNT]; // the other side's rounds are reused, so the two do not alternate
    int measured;                // the number of rounds asked for so far
    const RoundPlan *plan;       // borrowed, for the rounds to come; NULL for full ones
    double seconds;              // that this job has spent in their runs
    Side failed_side;            // after RUN_FAILED
} CommitPair;

void pair_init(CommitPair *pair, AgainstJob *job, const char *parent,
               const ObjectId commits[SIDE_COUNT], PairFlags flags);
void pair_release(CommitPair *pair);

// Copies the rounds stored under `parent`, if they have the same commits and commands as this pair
// and there are more of them.
bool pair_copy_rounds(CommitPair *pair, const char *parent, Error *error);

// Gives up the stored rounds of both sides from the first that a lower --timeout cut short. The
// folders ref and cmp keep them until their replacements are done.
bool pair_drop_cut_rounds(CommitPair *pair, Error *error);

// The most rounds that either side has, but for a partial one that only one side finished.
int pair_rounds_begun(CommitPair *pair);
// How many rounds there will be once this many of them are full.
int pair_rounds_with_full(CommitPair *pair, int full_count);

// Builds both sides, if this job has not.
RunStatus pair_build(CommitPair *pair, Error *error);
// Builds and runs until each side has `round_count` rounds, which are then in `rounds`.
RunStatus pair_measure(CommitPair *pair, int round_count, Error *error);

// Stores what a comparison of the folders is to show: the job's warnings, the `notes`, which may be
// NULL, and the warnings of the rounds.
bool pair_write_warnings(const CommitPair *pair, const Strings *notes, Error *error);
