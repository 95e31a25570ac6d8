// The finished rounds of one side: the folders SIDE/round-N, and beside them SIDE.txt, a record of
// what made them. The changes are so ordered that a job killed at any point leaves no round under
// a record that is not its own.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/base/vec.h"

// Owns its strings.
typedef struct {
    char *folder, *record;
    char *recipe;    // the commit and the commands, as lines of text
    bool is_current; // what is stored was made by this recipe
} Rounds;

void rounds_init(Rounds *rounds, const char *place, const char *side, const char *recipe);
void rounds_release(Rounds *rounds);

// These see only what the recipe made. Rounds count from 1.
bool rounds_has(const Rounds *rounds, int number);
int rounds_count(const Rounds *rounds);
// The paths of the stored rounds in their order, whatever made them. The caller releases them.
Strings rounds_list(const Rounds *rounds);

// Unless they are current, discards the stored rounds and starts anew.
bool rounds_begin(Rounds *rounds, Error *error);
// Moves a folder of results into place, after rounds_begin.
bool rounds_add(Rounds *rounds, int number, const char *results, Error *error);
// These two fill `to`, which has the same recipe and has just begun anew.
bool rounds_move(const Rounds *from, Rounds *to, Error *error);
bool rounds_copy(const Rounds *from, Rounds *to, Error *error);
