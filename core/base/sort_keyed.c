#include "core/base/sort_keyed.h"

#include "core/base/memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const Keyed *from, Keyed *to, size_t count, int shift) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (uint32_t digit = 1, total = 0; digit < DIGITS; digit++)
        starts[digit] = total += starts[digit];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

// Passes over just the bits that vary.
void sort_keyed(Keyed *items, size_t count) {
    uint32_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
        is_sorted &= items[i - 1].key <= items[i].key;
    }
    if (is_sorted)
        return;
    Keyed *spare = mem_resize(NULL, count, sizeof *spare), *from = items, *to = spare;
    while (varying) {
        int shift = __builtin_ctz(varying);
        sort_by_digit(from, to, count, shift);
        varying &= ~((uint32_t)(DIGITS - 1) << shift);
        Keyed *emptied = from;
        from = to;
        to = emptied;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
    free(spare);
}
