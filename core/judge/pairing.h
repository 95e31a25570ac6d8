// Pairs two lists by key. Equal keys pair in order of appearance, and nothing is left out.
#pragma once

#include "core/base/map.h"
#include "core/model/result.h"

typedef struct {
    const void *items[SIDE_COUNT]; // NULL on a side that has no partner
    uint64_t id;                   // of the key and the occurrence
    uint32_t occurrence;
    bool is_loose; // made by pairing_loosen
} Pair;

static inline bool pair_is_whole(const Pair *pair) {
    return pair->items[REF] && pair->items[CMP];
}

typedef struct Waiting Waiting;

// All zeros is an empty one. It borrows the items.
typedef struct {
    VEC(Pair) pairs; // after pairing_finish: CMP's order, then what only REF has
    Map queues;
    VEC(Waiting *) waiting;
    Arena arena;
} Pairing;

// All of REF's items must come before the first of CMP's.
void pairing_add(Pairing *pairing, Side side, const char *key, const void *item);
void pairing_finish(Pairing *pairing);
// Gives a looser key, or NULL for an item that has none. The key need last only until the next
// call.
typedef const char *LooseKey(void *context, Side side, const void *item);
// After pairing_finish: pairs two items that were left over, if no other such item has their key.
void pairing_loosen(Pairing *pairing, LooseKey *key_of, void *context);
void pairing_release(Pairing *pairing);
