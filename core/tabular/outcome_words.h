// What a text such as "PASS (0 errors)" says of a result, whichever column has it. Nothing here
// keeps a pointer.
#pragma once

#include "core/base/number.h"

typedef enum {
    OUTCOME_UNKNOWN,
    OUTCOME_PASSED,
    OUTCOME_UNCHECKED, // its check was left out, but it may have been timed
    OUTCOME_SKIPPED,
    OUTCOME_FAILED,
} Outcome;

// Those that come before "error" where it is a distance, and no fault.
#define RESIDUAL_WORDS " max abs rel "

// Whether it is just PASS or FAIL, which needs no such name.
bool text_is_verdict(const char *text);
// Whether it has a word such as "ok" anywhere, whatever it means there.
bool text_mentions_success(const char *text);
// What a word means in a column that is known to hold outcomes.
Outcome outcome_of_word(const char *text);
// The words that name faults. "No NaN or errors" and "max error 1e-5" name none, and a bare NaN is
// an empty cell.
Label faults_in(const char *text);
