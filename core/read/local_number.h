// Numbers as a locale writes them: 1,049.21 or 1.049,21 or 1 049,21. Nothing here keeps a pointer.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// "1.049" alone could be either, so the numbers of a file vote on its decimal mark.
typedef struct {
    size_t proofs[2], hints[2]; // for the point, and for the comma
} MarkVotes;

// `is_whole` is whether a number in this place is likely to have no fraction.
void mark_vote(MarkVotes *votes, const char *text, bool is_whole);
// '.' or ','.
char mark_elected(const MarkVotes *votes);

// Gives the number times ten to the `power`, rounded once, so that 431.648 us and 431648 ns are the
// same double. Takes the whole text, but for a remark in brackets after the number.
bool local_number_parse(const char *text, char mark, int power, double *value);
