#include "core/base/join.h"

#include "core/base/buf.h"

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
    Chain *chain = map_object(&join->by_key, key, sizeof *chain);
    const JoinEntry *previous = chain->list == list ? chain->latest : NULL;
    JoinEntry **link = previous ? &chain->latest->next : &chain->first;
    if (!*link)
        *link = add_entry(join, key, previous ? previous->occurrence + 1 : 0);
    chain->latest = *link;
    chain->list = list;
    chain->latest->items[list] = item;
}

// The incomplete entries that have one loose key, and one rank among their owners' entries with it.
typedef struct {
    JoinEntry *first;
    bool is_ambiguous;
    bool owners[]; // that have any of them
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
    Candidates *candidates = map_object(by_key, key, sizeof *candidates + owner_count);
    candidates->first = candidates->first ? candidates->first : entry;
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

// How many incomplete entries each owner has with one loose key.
typedef struct {
    const char *key;
    size_t counts[];
} Tally;

// Counts the entry under the key, and sets its rank among the entries of its owners.
static Tally *add_to_tally(Map *by_key, const char *key, const bool *marks, size_t owner_count,
                           size_t *rank) {
    Tally *tally = map_object(by_key, key, sizeof *tally + owner_count * sizeof *tally->counts);
    tally->key = map_intern(by_key, key);
    for (size_t owner = 0; owner < owner_count; owner++)
        if (marks[owner])
            *rank = tally->counts[owner]++;
    return tally;
}

// Whether the owners that have any have equally many, and no more than `most`.
static bool is_even(const Tally *tally, size_t owner_count, size_t most) {
    size_t count = 0;
    for (size_t owner = 0; owner < owner_count; owner++) {
        if (count && tally->counts[owner] && tally->counts[owner] != count)
            return false;
        count = count ? count : tally->counts[owner];
    }
    return count <= most;
}

static void join_by_rank(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                         void *context, size_t most) {
    Map by_key = {0}, by_rank = {0};
    size_t count = join->entries.count, *ranks = arena_zeroed(&by_key.keys, count, sizeof *ranks);
    Tally **tallies = arena_zeroed(&by_key.keys, count, sizeof(void *));
    Candidates **candidates = arena_zeroed(&by_key.keys, count, sizeof(void *));
    bool *all_marks = arena_zeroed(&by_key.keys, count, owner_count);
    for (size_t i = 0; i < count; i++) {
        bool *marks = all_marks + i * owner_count;
        bool is_complete = mark_owners(join, join->entries.items[i], owners, marks) == owner_count;
        const char *key = is_complete ? NULL : loose_key(join->entries.items[i], key_of, context);
        if (key)
            tallies[i] = add_to_tally(&by_key, key, marks, owner_count, &ranks[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (!tallies[i] || !is_even(tallies[i], owner_count, most))
            continue;
        char *key = string_printf("%zu %s", ranks[i], tallies[i]->key);
        candidates[i] = add_candidate(&by_rank, key, join->entries.items[i],
                                      all_marks + i * owner_count, owner_count);
        free(key);
    }
    merge_entries(join, candidates);
    map_release(&by_key);
    map_release(&by_rank);
}

void join_loosely(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                  void *context) {
    join_by_rank(join, owners, owner_count, key_of, context, 1);
}

void join_in_order(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                   void *context) {
    join_by_rank(join, owners, owner_count, key_of, context, SIZE_MAX);
}

void join_release(Join *join) {
    vec_release(&join->entries);
    map_release(&join->by_key);
}
