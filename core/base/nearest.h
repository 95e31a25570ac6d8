// Keeps the few candidates that are spelled most like a word that matched nothing.
// It borrows the word and the candidates.
#pragma once

#include "core/base/buf.h"

enum { NEAREST_KEPT = 5 };

typedef struct {
    const char *word;
    size_t count;
    const char *candidates[NEAREST_KEPT];
    double distances[NEAREST_KEPT];
} Nearest;

void nearest_offer(Nearest *nearest, const char *candidate);
// For candidates whose nearness is not a matter of spelling.
void nearest_offer_at(Nearest *nearest, const char *candidate, double distance);
// Adds "; nearest: a, b", or nothing if there were no candidates.
void nearest_describe(const Nearest *nearest, Buf *out);
