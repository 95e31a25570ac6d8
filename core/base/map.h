// A hash table from strings to pointers. All zeros is an empty one. It owns copies of its keys,
// and not the values.
#pragma once

#include "core/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct MapEntry MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
    Arena keys;
} Map;

// Where the key's value is kept, NULL at first. Good until the next call.
void **map_slot(Map *map, const char *key);
void *map_get(const Map *map, const char *key);
// The key's value, which is `value` if it had none.
void *map_first(Map *map, const char *key, const void *value);
// The key's value, which starts as `size` zero bytes that the map owns.
void *map_object(Map *map, const char *key, size_t size);
// The map's own copy of the key, which it adds if it is new.
const char *map_intern(Map *map, const char *key);
// The same for the key of a slot.
const char *map_key_of(void **slot);
// For a map used as a set: adds the key, and returns whether it is new.
bool map_claim(Map *map, const char *key);
// Empties it, but keeps its copies of the keys and its objects until it is released.
void map_forget(Map *map);
void map_release(Map *map);

// Chains: hash_text(hash_text(0, a), b) tells ("a", "bc") from ("ab", "c").
uint64_t hash_text(uint64_t hash, const char *text);

// The mixer of SplitMix64 (Steele, Lea and Flood), in which every bit affects all others. Hashes
// stand for their keys, so a difference must not be one that the next number can cancel.
static inline uint64_t hash_number(uint64_t hash, uint64_t number) {
    hash += number + 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
    return hash ^ hash >> 31;
}
