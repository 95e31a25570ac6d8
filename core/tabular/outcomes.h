// Reads the cells that say whether a line of a table is valid. Nothing here keeps a pointer.
#pragma once

#include <stdbool.h>

typedef enum { OUTCOME_UNKNOWN, OUTCOME_PASSED, OUTCOME_SKIPPED, OUTCOME_FAILED } Outcome;

// Whether any word in such a column may be an outcome, as in "status".
bool name_is_of_outcome(const char *name);
// Whether it is just PASS or FAIL, which needs no such name.
bool text_is_verdict(const char *text);
// Whether it has a word such as "ok" anywhere, whatever it means there.
bool text_mentions_success(const char *text);
// What a word means in a column that is known to hold outcomes.
Outcome outcome_of_word(const char *text);
// OUTCOME_UNKNOWN unless the name is that of an outcome, and the text is one.
Outcome outcome_of(const char *name, const char *text);
