#include "core/base/join.h"

#include <string.h>

// The entries of one key, and how far along them the list that is being added has come.
typedef struct {
    JoinEntry *first, *latest;
    size_t list;
} Chain;

static JoinEntry *add_entry(Join *join, const char *key, uint32_t occurrence) {
    Arena *arena = &join->by_key.keys;
    JoinEntry entry = {arena_zeroed(arena, join->list_count, sizeof(void *)),
                       hash_text(occurrence, key), .occurrence = occurrence};
    vec_push(&join->entries, arena_copy(arena, &entry, 1, sizeof entry));
    return *vec_last(&join->entries);
}

void join_add(Join *join, size_t list, const char *key, const void *item) {
    void **slot = map_slot(&join->by_key, key);
    if (!*slot)
        *slot = arena_zeroed(&join->by_key.keys, 1, sizeof(Chain));
    Chain *chain = *slot;
    const JoinEntry *previous = chain->list == list ? chain->latest : NULL;
    JoinEntry **link = previous ? &chain->latest->next : &chain->first;
    if (!*link)
        *link = add_entry(join, key, previous ? previous->occurrence + 1 : 0);
    chain->latest = *link;
    chain->list = list;
    chain->latest->items[list] = item;
}

// The incomplete entries that have one loose key.
typedef struct {
    JoinEntry *first;
    bool *owners; // that have any of them
    bool is_ambiguous;
} Candidates;

// Returns how many owners the entry has.
static size_t mark_owners(const Join *join, const JoinEntry *entry, const size_t *owners,
                          bool *marks) {
    size_t count = 0;
    for (size_t list = 0; list < join->list_count; list++) {
        if (entry->items[list]) {
            size_t owner = owners ? owners[list] : list;
            count += !marks[owner];
            marks[owner] = true;
        }
    }
    return count;
}

static const char *loose_key(const JoinEntry *entry, LooseKey *key_of, void *context) {
    size_t list = 0;
    while (!entry->items[list])
        list++;
    return key_of(context, list, entry->items[list]);
}

static Candidates *add_candidate(Map *by_key, const char *key, JoinEntry *entry, const bool *marks,
                                 size_t owner_count) {
    void **slot = map_slot(by_key, key);
    if (!*slot) {
        Candidates first = {entry, arena_zeroed(&by_key->keys, owner_count, sizeof(bool)), false};
        *slot = arena_copy(&by_key->keys, &first, 1, sizeof first);
    }
    Candidates *candidates = *slot;
    for (size_t owner = 0; owner < owner_count; owner++) {
        candidates->is_ambiguous |= candidates->owners[owner] && marks[owner];
        candidates->owners[owner] |= marks[owner];
    }
    return candidates;
}

static void merge_entries(Join *join, Candidates *const *candidates) {
    size_t kept = 0;
    for (size_t i = 0; i < join->entries.count; i++) {
        JoinEntry *entry = join->entries.items[i];
        JoinEntry *into =
            candidates[i] && !candidates[i]->is_ambiguous ? candidates[i]->first : entry;
        if (into == entry) {
            join->entries.items[kept++] = entry;
            continue;
        }
        into->is_loose = true;
        for (size_t list = 0; list < join->list_count; list++)
            into->items[list] = entry->items[list] ? entry->items[list] : into->items[list];
    }
    join->entries.count = kept;
}

void join_loosely(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                  void *context) {
    Map by_key = {0};
    Candidates **candidates = arena_zeroed(&by_key.keys, join->entries.count, sizeof(void *));
    bool *marks = arena_alloc(&by_key.keys, owner_count);
    for (size_t i = 0; i < join->entries.count; i++) {
        JoinEntry *entry = join->entries.items[i];
        memset(marks, false, owner_count);
        bool is_complete = mark_owners(join, entry, owners, marks) == owner_count;
        const char *key = is_complete ? NULL : loose_key(entry, key_of, context);
        if (key)
            candidates[i] = add_candidate(&by_key, key, entry, marks, owner_count);
    }
    merge_entries(join, candidates);
    map_release(&by_key);
}

void join_release(Join *join) {
    vec_release(&join->entries);
    map_release(&join->by_key);
}
