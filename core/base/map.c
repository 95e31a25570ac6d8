#include "core/base/map.h"

#include <stdlib.h>
#include <string.h>

struct MapEntry {
    const char *key;
    void *value;
    uint64_t hash;
};

uint64_t hash_text(uint64_t hash, const char *text) {
    size_t length = strlen(text);
    uint64_t word;
    hash = hash_number(hash, length);
    for (; length >= sizeof word; length -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        hash = hash_number(hash, word);
    }
    for (word = 0; *text; text++)
        word = word << 8 | (unsigned char)*text;
    return hash_number(hash, word);
}

// The entry that holds the key, or the free one where it belongs.
static MapEntry *find(const Map *map, const char *key, uint64_t hash) {
    for (size_t at = hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static void grow(Map *map) {
    MapEntry *old = map->entries;
    size_t old_capacity = map->capacity;
    map->capacity = old_capacity ? 2 * old_capacity : 16;
    map->entries =
        mem_prefer_large_pages(mem_zeroed(map->capacity, sizeof *old), map->capacity * sizeof *old);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *find(map, old[i].key, old[i].hash) = old[i];
    free(old);
}

static MapEntry *find_or_add(Map *map, const char *key) {
    if (2 * map->count >= map->capacity)
        grow(map);
    uint64_t hash = hash_text(0, key);
    MapEntry *entry = find(map, key, hash);
    if (!entry->key) {
        *entry = (MapEntry){arena_string(&map->keys, key), NULL, hash};
        map->count++;
    }
    return entry;
}

void **map_slot(Map *map, const char *key) {
    return &find_or_add(map, key)->value;
}

void *map_first(Map *map, const char *key, const void *value) {
    void **slot = map_slot(map, key);
    return *slot ? *slot : (*slot = (void *)value);
}

void *map_object(Map *map, const char *key, size_t size) {
    void **slot = map_slot(map, key);
    return *slot ? *slot : (*slot = arena_zeroed(&map->keys, 1, size));
}

const char *map_intern(Map *map, const char *key) {
    return find_or_add(map, key)->key;
}

const char *map_key_of(void **slot) {
    return ((MapEntry *)((char *)slot - offsetof(MapEntry, value)))->key;
}

void *map_get(const Map *map, const char *key) {
    return map->count ? find(map, key, hash_text(0, key))->value : NULL;
}

bool map_claim(Map *map, const char *key) {
    size_t before = map->count;
    map_slot(map, key);
    return map->count > before;
}

void map_forget(Map *map) {
    free(map->entries);
    *map = (Map){.keys = map->keys};
}

void map_release(Map *map) {
    free(map->entries);
    arena_release(&map->keys);
    *map = (Map){0};
}
