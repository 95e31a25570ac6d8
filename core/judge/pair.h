// Turns the series of two of the matched sources into groups of rows, with warnings about how they
// were matched. A state that only one side has gets a row too.
#pragma once

#include "core/judge/row.h"

typedef VEC(Group *) Groups;

// Adds the groups, which live in the arena and borrow the matches. Their rows have no metric yet.
void pair_sources(const Matches *matches, const size_t sources[SIDE_COUNT], Conventions conventions,
                  Arena *arena, Groups *groups);
// The same for the baseline and each of the other sources, with the rows of each state chained.
void pair_with_baseline(const Matches *matches, size_t baseline, Conventions conventions,
                        Arena *arena, Groups *groups);
// The same for a history: CMP is the last of two or more sources, and REF is all the others.
void pair_latest(const Matches *matches, Arena *arena, Groups *groups);
