// Sorts by a rough key, which says where a value lies between the least and the greatest, in two
// radix passes. They have no branch that depends on the data. Only the values that share a key and
// are out of order then need more, and are sorted in the same way, so outliers cost one more round.
#include "core/base/sort_positive.h"

#include "core/base/memory.h"
#include "core/base/number.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FEW = 24, MOST_DIGIT_BITS = 9, MOST_DIGITS = 1 << MOST_DIGIT_BITS };

typedef struct {
    uint64_t least;
    int shift, digit_bits;
} Ruler;

static size_t key_of(Ruler ruler, double value) {
    return (size_t)((bits_of(value) - ruler.least) >> ruler.shift);
}

static Ruler ruler_for(const double *values, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = bits_of(values[i]) < least ? bits_of(values[i]) : least;
        most = bits_of(values[i]) > most ? bits_of(values[i]) : most;
    }
    Ruler ruler = {least, .digit_bits = 5};
    while (ruler.digit_bits < MOST_DIGIT_BITS && (size_t)2 << ruler.digit_bits < count)
        ruler.digit_bits++;
    while ((most - least) >> ruler.shift >> 2 * ruler.digit_bits)
        ruler.shift++;
    return ruler;
}

static void sort_by_key(Ruler ruler, double *values, double *spare, size_t count) {
    size_t digits = (size_t)1 << ruler.digit_bits;
    uint32_t low[MOST_DIGITS], high[MOST_DIGITS];
    memset(low, 0, digits * sizeof *low);
    memset(high, 0, digits * sizeof *high);
    for (size_t i = 0; i < count; i++) {
        size_t key = key_of(ruler, values[i]);
        low[key & (digits - 1)]++;
        high[key >> ruler.digit_bits]++;
    }
    for (uint32_t i = 0, lows = 0, highs = 0; i < digits; i++) {
        low[i] = lows += low[i];
        high[i] = highs += high[i];
    }
    for (size_t i = count; i--;)
        spare[--low[key_of(ruler, values[i]) & (digits - 1)]] = values[i];
    for (size_t i = count; i--;)
        values[--high[key_of(ruler, spare[i]) >> ruler.digit_bits]] = spare[i];
}

static void insertion_sort(double *values, size_t count) {
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t at = i;
        for (; at > 0 && values[at - 1] > value; at--)
            values[at] = values[at - 1];
        values[at] = value;
    }
}

static void sort(double *values, double *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(values, count);
        return;
    }
    Ruler ruler = ruler_for(values, count);
    sort_by_key(ruler, values, spare, count);
    for (size_t end = 1; end < count; end++) {
        if (bits_of(values[end - 1]) <= bits_of(values[end]))
            continue;
        size_t start = end, key = key_of(ruler, values[end]);
        while (start > 0 && key_of(ruler, values[start - 1]) == key)
            start--;
        while (end < count && key_of(ruler, values[end]) == key)
            end++;
        sort(values + start, spare, end - start);
    }
}

void sort_positive(double *values, size_t count) {
    double *spare = count > FEW ? mem_to_fill(count, sizeof *spare) : NULL;
    sort(values, spare, count);
    free(spare);
}
