// "Did you mean" suggestions: keeps the few candidates that are spelled most like a word that
// matched nothing. It borrows the word and the candidates.
#pragma once

#include "core/base/buf.h"

enum { MAX_SUGGESTIONS = 5 };

typedef struct {
    const char *word;
    size_t count;
    const char *candidates[MAX_SUGGESTIONS + 1]; // the nearest first; one more is being dropped
    double distances[MAX_SUGGESTIONS + 1];
} Suggestions;

void suggestions_offer(Suggestions *suggestions, const char *candidate);
// Offers a candidate at a distance that the caller has measured, such as that between two numbers.
void suggestions_offer_at(Suggestions *suggestions, const char *candidate, double distance);
// Adds "; nearest: a, b", or nothing if there were no candidates.
void suggestions_describe(const Suggestions *suggestions, Buf *out);
