#include "core/base/nearest.h"

#include "core/base/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 64, LONGEST_CANDIDATE = 256 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The fewest edits that make the word a part of the candidate; ties go to the closer length.
static double distance(const char *word, const char *candidate) {
    size_t length = strnlen(word, LONGEST_WORD), end = strnlen(candidate, LONGEST_CANDIDATE);
    size_t edits[LONGEST_WORD + 1], best = length;
    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    for (size_t at = 0; at < end; at++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= length; i++) {
            bool same =
                tolower((unsigned char)word[i - 1]) == tolower((unsigned char)candidate[at]);
            size_t replaced = diagonal + !same;
            diagonal = edits[i];
            edits[i] = least(replaced, least(edits[i], edits[i - 1]) + 1);
        }
        best = least(best, edits[length]);
    }
    size_t surplus = end > length ? end - length : length - end;
    return (double)best + (double)surplus / (LONGEST_CANDIDATE + 1);
}

void nearest_offer(Nearest *nearest, const char *candidate) {
    nearest_offer_at(nearest, candidate, distance(nearest->word, candidate));
}

void nearest_offer_at(Nearest *nearest, const char *candidate, double distance) {
    for (size_t i = 0; i < nearest->count; i++)
        if (text_equal(nearest->candidates[i], candidate))
            return;
    size_t at = nearest->count;
    if (nearest->count < NEAREST_KEPT)
        nearest->count++;
    for (; at > 0 && nearest->distances[at - 1] > distance; at--) {
        if (at < NEAREST_KEPT) {
            nearest->candidates[at] = nearest->candidates[at - 1];
            nearest->distances[at] = nearest->distances[at - 1];
        }
    }
    if (at < NEAREST_KEPT) {
        nearest->candidates[at] = candidate;
        nearest->distances[at] = distance;
    }
}

void nearest_describe(const Nearest *nearest, Buf *out) {
    for (size_t i = 0; i < nearest->count; i++)
        buf_printf(out, "%s%s", i ? ", " : "; nearest: ", nearest->candidates[i]);
}
