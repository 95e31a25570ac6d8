// A timer's samples take few distinct values, so it first tries counting those. Failing that, it
// deals the values into about as many buckets as there are values, by where they lie between the
// least and the greatest. A crowded bucket is dealt again, so outliers cost one more pass.
#include "core/base/sort_positive.h"

#include "core/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CROWDED = 16, MOST_BUCKETS = 2048, MOST_SLOT_BITS = 14 };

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

static void sort_by_dealing(double *values, size_t count) {
    if (count > CROWDED) {
        double *spare = mem_to_fill(count, sizeof *spare);
        deal(values, spare, count);
        free(spare);
    }
    insertion_sort(values, count);
}

// How often each value occurs. At most a quarter of its slots are used.
typedef struct {
    uint64_t *keys;
    uint32_t *counts; // 0 in a free slot
    int slot_bits;
} Census;

static size_t slot_of(const Census *census, uint64_t key) {
    size_t slot = key * 0x9e3779b97f4a7c15U >> (64 - census->slot_bits);
    while (census->keys[slot] != key && census->counts[slot])
        slot = (slot + 1) % ((size_t)1 << census->slot_bits);
    return slot;
}

// Lists the distinct values, and returns how many there are; 0 if they are over `most`.
static size_t take_census(const Census *census, const double *values, size_t count,
                          double *distinct, size_t most) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t slot = slot_of(census, bits_of(values[i]));
        if (census->counts[slot]++)
            continue;
        if (found == most)
            return 0;
        census->keys[slot] = bits_of(values[i]);
        distinct[found++] = values[i];
    }
    return found;
}

static bool sort_by_counting(double *values, size_t count) {
    Census census = {.slot_bits = 6};
    while (census.slot_bits < MOST_SLOT_BITS && (size_t)1 << census.slot_bits < count)
        census.slot_bits++;
    size_t slots = (size_t)1 << census.slot_bits;
    census.keys = mem_zeroed(slots, sizeof *census.keys);
    census.counts = mem_zeroed(slots, sizeof *census.counts);
    double *distinct = mem_resize(NULL, slots / 4, sizeof *distinct);
    size_t found = take_census(&census, values, count, distinct, slots / 4);
    sort_by_dealing(distinct, found);
    for (size_t i = 0; i < found; i++) {
        double value = distinct[i];
        for (uint32_t left = census.counts[slot_of(&census, bits_of(value))]; left; left--)
            *values++ = value;
    }
    free(distinct);
    free(census.counts);
    free(census.keys);
    return found;
}

void sort_positive(double *values, size_t count) {
    if (count <= CROWDED || !sort_by_counting(values, count))
        sort_by_dealing(values, count);
}
