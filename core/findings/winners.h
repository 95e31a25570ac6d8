// Where each of three or more variants wins: regions of one benchmark's axes, in every row of which
// one variant is the best or tied with the best. Winners own their regions, and borrow the rows.
#pragma once

#include "core/findings/findings.h"
#include "core/judge/ranking.h"

enum { MOST_WINS = 10 };

typedef struct {
    size_t variant;
    // Its `ratio` is the geometric mean of this variant over the one that has the rest, or NAN. It
    // has no interval and no status.
    Finding region;
} Win;

typedef struct {
    const Group *group;
    Win wins[MOST_WINS]; // those of one variant are together
    size_t win_count;
    size_t rest;       // the variant for the rows in no region; NO_VARIANT if none was measured
    size_t rest_rows;  // how many those are
    size_t exceptions; // how many of them it loses, for want of more regions
    Arena arena;
} Winners;

// Finds the winners among the first of the rows, as far as those are of one group, and returns how
// many rows that is. There must be one.
size_t winners_init(Winners *winners, const Row *const *rows, size_t count);
void winners_release(Winners *winners);
