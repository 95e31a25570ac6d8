#include "core/base/numbering.h"

// The slot that holds the hash's number, or the free one where that belongs.
static uint32_t *find(const Numbering *numbering, uint64_t hash) {
    for (size_t at = hash;; at++) {
        uint32_t *slot = &numbering->slots[at & (numbering->slot_count - 1)];
        if (!*slot || numbering->hashes.items[*slot - 1] == hash)
            return slot;
    }
}

void numbering_reserve(Numbering *numbering, size_t count) {
    if (2 * count <= numbering->slot_count)
        return;
    for (numbering->slot_count = 16; numbering->slot_count < 2 * count;)
        numbering->slot_count *= 2;
    free(numbering->slots);
    numbering->slots = mem_zeroed(numbering->slot_count, sizeof *numbering->slots);
    for (uint32_t i = 0; i < numbering->hashes.count; i++)
        *find(numbering, numbering->hashes.items[i]) = i + 1;
}

// Hashes tend to come again in the same order, and to follow it saves the cache misses of the
// slots.
size_t numbering_add(Numbering *numbering, uint64_t hash) {
    size_t count = numbering->hashes.count;
    if (numbering->next < count && numbering->hashes.items[numbering->next] == hash)
        return numbering->next++;
    numbering_reserve(numbering, count + 1);
    uint32_t *slot = find(numbering, hash);
    if (!*slot) {
        vec_push(&numbering->hashes, hash);
        *slot = (uint32_t)count + 1;
    }
    numbering->next = *slot;
    return *slot - 1;
}

void numbering_release(Numbering *numbering) {
    vec_release(&numbering->hashes);
    free(numbering->slots);
    *numbering = (Numbering){0};
}

uint32_t *first_occurrences(const uint64_t *hashes, size_t count) {
    Numbering numbering = {0};
    numbering_reserve(&numbering, count);
    uint32_t *firsts = mem_to_fill(count, sizeof *firsts);
    uint32_t *by_number = mem_zeroed(count, sizeof *by_number);
    for (uint32_t i = 0; i < count; i++) {
        size_t known = numbering.hashes.count, number = numbering_add(&numbering, hashes[i]);
        if (number == known)
            by_number[number] = i;
        firsts[i] = by_number[number];
    }
    free(by_number);
    numbering_release(&numbering);
    return firsts;
}
