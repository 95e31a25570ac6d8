// What one row says towards a finding: a change, and how far it may be off. Changes are logarithms
// of cmp over ref throughout this folder. An observation borrows its row.
#pragma once

#include "core/base/number.h"
#include "core/judge/row.h"

typedef struct {
    const Row *row;
    double change;   // what is left once the clock and the timer's tick are discounted
    double discount; // what they took
    double expected; // its variance from run to run, at a guess from the row alone
    double least;    // the variance that sampling and the tick give it for certain
} Observation;

// Fills `out`, which has room for every row, from the rows that have a %Diff. Returns how many.
size_t observe_group(const Group *group, Observation *out);

// SLOW or FAST.
Status status_of_change(const Row *row, double change);
