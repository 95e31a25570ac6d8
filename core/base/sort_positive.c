#include "core/base/sort_positive.h"

#include "core/base/memory.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    DIGITS = 256,
    TABLE_BITS = 10,
    TABLE_SIZE = 1 << TABLE_BITS,
    MOST_DISTINCT = TABLE_SIZE / 2
};

// Positive doubles order as their bit patterns do.
static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void sort_by_digit(const double *from, double *to, size_t count, int shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(bits_of(from[i]) >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(bits_of(from[i]) >> shift) % DIGITS]++] = from[i];
}

// Passes over just the bits that vary.
static void radix_sort(double *values, size_t count) {
    uint64_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= bits_of(values[i]) ^ bits_of(values[0]);
    double *spare = mem_resize(NULL, count, sizeof *spare);
    while (varying) {
        int shift = __builtin_ctzll(varying);
        sort_by_digit(values, spare, count, shift);
        memcpy(values, spare, count * sizeof *values);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    free(spare);
}

typedef struct {
    double value;
    size_t count;
} Tally;

static Tally *find_tally(Tally table[TABLE_SIZE], double value) {
    size_t at = bits_of(value) * 0x9e3779b97f4a7c15U >> (64 - TABLE_BITS);
    while (table[at].count && table[at].value != value)
        at = (at + 1) % TABLE_SIZE;
    return &table[at];
}

// A timer's grid leaves few distinct values, so it is enough to count those and sort them.
// False, with nothing changed, if there are too many.
static bool sort_by_counting(double *values, size_t count) {
    Tally table[TABLE_SIZE] = {0};
    double distinct[MOST_DISTINCT];
    size_t distinct_count = 0;
    for (size_t i = 0; i < count; i++) {
        Tally *tally = find_tally(table, values[i]);
        if (tally->count++)
            continue;
        if (distinct_count == MOST_DISTINCT)
            return false;
        distinct[distinct_count++] = tally->value = values[i];
    }
    radix_sort(distinct, distinct_count);
    for (size_t i = 0; i < distinct_count; i++)
        for (size_t left = find_tally(table, distinct[i])->count; left > 0; left--)
            *values++ = distinct[i];
    return true;
}

void sort_positive(double *values, size_t count) {
    if (!sort_by_counting(values, count))
        radix_sort(values, count);
}
