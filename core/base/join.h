// A full outer join of any number of lists by a key. Where a list repeats a key, its n-th
// item with that key joins the other lists' n-th. No item is left out. A join borrows the items.
#pragma once

#include "core/base/map.h"
#include "core/base/numbering.h"
#include "core/base/run_range.h"
#include "core/base/vec.h"

typedef struct JoinEntry {
    RunRange span;          // the lists from the first that has an item to the last
    size_t lead;            // the list whose item was added first
    const void **stored;    // use join_item
    RunRange room;          // the lists that `stored` is for
    uint64_t id;            // a hash of the key and the occurrence
    uint32_t occurrence;    // 0 for the first entry with its key
    bool is_loose;          // join_loosely has merged other entries into it
    struct JoinEntry *next; // with the same key
} JoinEntry;

// Set `list_count`, and leave the rest zero.
typedef struct {
    size_t list_count;
    VEC(JoinEntry *) entries; // in the order in which their first items were added
    Numbering keys;
    VEC(struct JoinChain) chains; // by the keys' numbers
    Arena arena;
} Join;

// All the items of one list must be added before the first of the next. Lists may come in any
// order.
void join_add_hashed(Join *join, size_t list, uint64_t key, const void *item);

static inline void join_add(Join *join, size_t list, const char *key, const void *item) {
    join_add_hashed(join, list, hash_text(0, key), item);
}

// NULL for a list that has no such item.
static inline const void *join_item(const JoinEntry *entry, size_t list) {
    return run_range_has(entry->span, list) ? entry->stored[list - entry->room.first] : NULL;
}

// The items of some lists, which must include the entry's span, as an array in the arena.
void *join_copy_items(const JoinEntry *entry, RunRange lists, Arena *arena);

// Gives an item's second, less specific key, or NULL if it has none. The key need last only until
// the next call.
typedef const char *LooseKey(void *context, size_t list, const void *item);

// A second pass, for when all items are added. Each list belongs to an owner, and the owners'
// numbers rise with the lists'. The entries that lack some owner are merged by their loose key,
// unless one owner has two of them. If `owners` is NULL, each list is its own.
void join_loosely(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                  void *context);
// Like join_loosely, but where the owners have equally many such entries with one key, the n-th of
// each are merged.
void join_in_order(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                   void *context);
void join_release(Join *join);
