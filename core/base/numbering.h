// Numbers distinct 64-bit hashes from 0, in the order in which they first come. A hash stands for
// its key: two of a million keys share one in 1 of 30 million sets. All zeros is an empty
// Numbering.
#pragma once

#include "core/base/vec.h"

#include <stdint.h>

typedef struct {
    VEC(uint64_t) hashes; // by number
    uint32_t *slots;      // open addressing: a number plus 1, or 0
    size_t slot_count;
    size_t next; // the number after the one that was last returned
} Numbering;

// Saves growing step by step.
void numbering_reserve(Numbering *numbering, size_t count);
// A hash that is new gets the count of those before it.
size_t numbering_add(Numbering *numbering, uint64_t hash);
void numbering_release(Numbering *numbering);

// For each hash, the index of the first that is equal. The caller frees the array.
uint32_t *first_occurrences(const uint64_t *hashes, size_t count);
