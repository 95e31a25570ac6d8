// Parses numbers as a locale writes them, which ncu and spreadsheets do: 1,049.21 or 1.049,21 or 1
// 049,21. Nothing here keeps a pointer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In "1.049" the point could be a decimal mark or a separator of thousands, so the mark of a file
// is decided by a majority vote of its numbers. A number that parses only one way is a certain
// vote. The likely votes of ambiguous numbers only break a tie.
typedef struct {
    size_t certain[2], likely[2]; // for the point, and for the comma
} DecimalMarkVotes;

// `is_whole` is whether a number in this place is likely to have no fraction.
void decimal_mark_vote(DecimalMarkVotes *votes, const char *text, bool is_whole);
// '.' or ','.
char decimal_mark_by_majority(const DecimalMarkVotes *votes);

// A number as it is written: digits * 10^power. Digits that do not fit are dropped.
typedef struct {
    uint64_t digits;
    int power;
    int fraction_length; // the digits after the mark
    bool is_negative;
    const char *note; // the end of the text, after the number: "" or " (...)"
} Decimal;

// The whole text must be the number, except for a note in parentheses after it.
bool decimal_parse(const char *text, char mark, Decimal *number);
// Gives the number times ten to the `power`, rounded once, so that 431.648 us and 431648 ns are the
// same double.
double decimal_value(Decimal number, int power);
// Both steps. False too if the value is not finite.
bool local_number_parse(const char *text, char mark, int power, double *value);
// Whether it is a number with either mark.
bool local_number_is_valid(const char *text);
// Whether the text is one of the usual ways to write no number, such as "", "nan" and "n/a".
bool local_number_is_absent(const char *text);
