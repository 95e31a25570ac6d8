// `--rounds auto`: after two full rounds, measures only the rows that the tolerance leaves
// undecided, until each is decided, or given up, or the budget or the rounds are spent.
#pragma once

#include "src/against/commit_pair.h"

// Borrows the job and the pair, and owns the rest. Set those two, and leave the rest zero.
typedef struct {
    AgainstJob *job;
    CommitPair *pair;
    Comparison *comparison; // of the stored rounds, at the latest look; or NULL
    double seconds_per_row; // in the latest round; 0 if this job has run none
    bool is_finished;       // no further round is due, unless the user asks for one
    Buf status;             // where the measuring stands, as a short sentence
    Strings notes;          // why rows were left undecided
} AutoRounds;

void auto_release(AutoRounds *rounds);

// Measures the first round, unless it is stored. From then on the folders can be compared.
bool auto_begin(AutoRounds *rounds, Error *error);
bool auto_is_past_full_rounds(const AutoRounds *rounds);
// Runs the next round that is due, or else sets `is_finished`. Once past the full rounds, the rows
// in `requested`, which may be NULL, are measured whatever their verdicts and whatever has been
// spent.
bool auto_step(AutoRounds *rounds, const Marks *requested, Error *error);
