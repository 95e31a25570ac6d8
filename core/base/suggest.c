#include "core/base/suggest.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_WORD = 64, LONGEST_CANDIDATE = 256 };

// The least edit distance between the word and any substring of the candidate, ignoring case
// (Sellers' algorithm). A fraction is added so that ties go to the candidate of closer length.
static double distance(const char *word, const char *candidate) {
    int length = (int)strnlen(word, LONGEST_WORD), end = (int)strnlen(candidate, LONGEST_CANDIDATE);
    int edits[LONGEST_WORD + 1], best = length;
    for (int i = 0; i <= length; i++)
        edits[i] = i;
    for (int at = 0; at < end; at++) {
        int diagonal = 0;
        for (int i = 1; i <= length; i++) {
            bool same =
                tolower((unsigned char)word[i - 1]) == tolower((unsigned char)candidate[at]);
            int replaced = diagonal + !same;
            diagonal = edits[i];
            edits[i] = min_int(replaced, min_int(edits[i], edits[i - 1]) + 1);
        }
        best = min_int(best, edits[length]);
    }
    return best + (double)abs(end - length) / (LONGEST_CANDIDATE + 1);
}

void suggestions_offer(Suggestions *suggestions, const char *candidate) {
    suggestions_offer_at(suggestions, candidate, distance(suggestions->word, candidate));
}

void suggestions_offer_at(Suggestions *suggestions, const char *candidate, double distance) {
    for (size_t i = 0; i < suggestions->count; i++)
        if (text_equal(suggestions->candidates[i], candidate))
            return;
    size_t at = suggestions->count;
    if (suggestions->count < MAX_SUGGESTIONS)
        suggestions->count++;
    for (; at > 0 && suggestions->distances[at - 1] > distance; at--) {
        suggestions->candidates[at] = suggestions->candidates[at - 1];
        suggestions->distances[at] = suggestions->distances[at - 1];
    }
    suggestions->candidates[at] = candidate;
    suggestions->distances[at] = distance;
}

void suggestions_describe(const Suggestions *suggestions, Buf *out) {
    for (size_t i = 0; i < suggestions->count; i++)
        buf_printf(out, "%s%s", i ? ", " : "; nearest: ", suggestions->candidates[i]);
}
