// Deals the values into about as many buckets as there are values, by where they lie between the
// least and the greatest. A crowded bucket is dealt again, so outliers cost one more pass, and the
// equal values of a timer's grid only a look.
#include "core/base/sort_positive.h"

#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CROWDED = 16, MOST_BUCKETS = 2048 };

// Positive doubles order as their bit patterns do.
static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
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

// Leaves each value among those of its final bucket, which are few or equal.
static void deal(double *values, double *spare, size_t count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = bits_of(values[i]) < least ? bits_of(values[i]) : least;
        most = bits_of(values[i]) > most ? bits_of(values[i]) : most;
    }
    if (least == most)
        return;
    size_t wanted = count < MOST_BUCKETS / 2 ? 2 * count : MOST_BUCKETS;
    int shift = 0;
    while ((most - least) >> shift >= wanted)
        shift++;
    size_t buckets = (size_t)((most - least) >> shift) + 1;
    uint32_t ends[MOST_BUCKETS + 1];
    memset(ends, 0, (buckets + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[((bits_of(values[i]) - least) >> shift) + 1]++;
    for (uint32_t i = 1, total = 0; i < buckets; i++)
        ends[i] = total += ends[i];
    for (size_t i = 0; i < count; i++)
        spare[ends[(bits_of(values[i]) - least) >> shift]++] = values[i];
    memcpy(values, spare, count * sizeof *values);
    for (size_t i = 0, start = 0; i < buckets; start = ends[i++])
        if (ends[i] - start > CROWDED)
            deal(values + start, spare, ends[i] - start);
}

void sort_positive(double *values, size_t count) {
    if (count > CROWDED) {
        double *spare = mem_to_fill(count, sizeof *spare);
        deal(values, spare, count);
        free(spare);
    }
    insertion_sort(values, count);
}
