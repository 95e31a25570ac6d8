// Sorts by whole numbers, in time that grows only with the count. Ties keep their order.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t key;
    uint32_t index; // of whatever has the key
} Keyed;

// There must be under 2^32.
void sort_keyed(Keyed *items, size_t count);
