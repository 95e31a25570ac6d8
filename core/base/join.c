#include "core/base/join.h"

// The entries of one key, and how far along them the list that is being added has come.
typedef struct JoinChain {
    JoinEntry *first, *latest;
    size_t list;
} Chain;

void *join_copy_items(const JoinEntry *entry, RunRange lists, Arena *arena) {
    const void **items = arena_zeroed(arena, run_range_length(lists), sizeof *items);
    for (size_t list = entry->span.first; list < entry->span.end; list++)
        items[list - lists.first] = join_item(entry, list);
    return (void *)items;
}

// The room grows geometrically, so that all the copying costs little more than the last.
static void set_item(Join *join, JoinEntry *entry, size_t list, const void *item) {
    RunRange span = run_range_cover(entry->span, (RunRange){list, list + 1});
    if (!run_range_has(entry->room, list)) {
        size_t spare = run_range_length(span);
        RunRange room = {span.first > spare ? span.first - spare : 0, span.end + spare};
        room = run_range_overlap(room, (RunRange){0, join->list_count});
        entry->stored = join_copy_items(entry, room, &join->arena);
        entry->room = room;
    }
    entry->span = span;
    entry->stored[list - entry->room.first] = item;
}

static JoinEntry *add_entry(Join *join, size_t list, uint64_t key, uint32_t occurrence) {
    JoinEntry entry = {.lead = list, .id = hash_number(key, occurrence), .occurrence = occurrence};
    vec_push(&join->entries, arena_copy(&join->arena, &entry, 1, sizeof entry));
    return *vec_last(&join->entries);
}

void join_add_hashed(Join *join, size_t list, uint64_t key, const void *item) {
    size_t number = numbering_add(&join->keys, key);
    if (number == join->chains.count)
        vec_push(&join->chains, (Chain){0});
    Chain *chain = &join->chains.items[number];
    const JoinEntry *previous = chain->list == list ? chain->latest : NULL;
    JoinEntry **link = previous ? &chain->latest->next : &chain->first;
    if (!*link)
        *link = add_entry(join, list, key, previous ? previous->occurrence + 1 : 0);
    chain->latest = *link;
    chain->list = list;
    set_item(join, chain->latest, list, item);
}

// That an owner has an item in an entry, which is known by its index.
typedef struct {
    size_t owner, entry;
} Claim;

typedef VEC(Claim) Claims;

// Adds one for each owner of the entry.
static void add_claims(Claims *claims, const Join *join, size_t index, const size_t *owners) {
    const JoinEntry *entry = join->entries.items[index];
    size_t last = SIZE_MAX;
    for (size_t list = entry->span.first; list < entry->span.end; list++) {
        size_t owner = owners ? owners[list] : list;
        if (join_item(entry, list) && owner != last)
            vec_push(claims, (Claim){last = owner, index});
    }
}

static int by_owner_and_entry(const void *a, const void *b) {
    const Claim *left = a, *right = b;
    if (left->owner != right->owner)
        return left->owner < right->owner ? -1 : 1;
    return (left->entry > right->entry) - (left->entry < right->entry);
}

// How many of the sorted claims each owner has; 0 unless they all have equally many.
static size_t claims_of_each(const Claims *claims) {
    size_t each = 1;
    while (each < claims->count && claims->items[each].owner == claims->items->owner)
        each++;
    for (size_t i = 1; i < claims->count; i++)
        if ((claims->items[i].owner != claims->items[i - 1].owner) != (i % each == 0))
            return 0;
    return claims->count % each ? 0 : each;
}

// Leaves `from` with an empty span.
static void merge_entry(Join *join, JoinEntry *into, JoinEntry *from) {
    into->is_loose = true;
    for (size_t list = from->span.first; list < from->span.end; list++)
        if (join_item(from, list))
            set_item(join, into, list, join_item(from, list));
    from->span = (RunRange){0};
}

// The entries that have one loose key, and one rank among their last owner's entries with it.
typedef struct {
    const Claim *first, *latest; // on the first of the entries, and by the latest owner so far
    bool is_ambiguous;
} Candidates;

// The claims are those on the entries with one loose key. `ranks` is by entry.
static void merge_by_rank(Join *join, Claims *claims, size_t most, size_t *ranks) {
    vec_sort(claims, by_owner_and_entry);
    size_t each = claims_of_each(claims);
    if (!each || each > most)
        return;
    for (size_t i = 0; i < claims->count; i++)
        ranks[claims->items[i].entry] = i % each;
    Candidates *by_rank = mem_zeroed(each, sizeof *by_rank);
    for (const Claim *claim = claims->items; claim < vec_end(claims); claim++) {
        Candidates *own = &by_rank[ranks[claim->entry]];
        own->is_ambiguous |= own->latest && own->latest->owner == claim->owner;
        own->first = own->first && own->first->entry < claim->entry ? own->first : claim;
        own->latest = claim;
    }
    JoinEntry **entries = join->entries.items;
    for (const Claim *claim = claims->items; claim < vec_end(claims); claim++) {
        const Candidates *own = &by_rank[ranks[claim->entry]];
        if (!own->is_ambiguous && claim->entry != own->first->entry)
            merge_entry(join, entries[own->first->entry], entries[claim->entry]);
    }
    free(by_rank);
}

static void drop_merged(Join *join) {
    size_t kept = 0;
    for (size_t i = 0; i < join->entries.count; i++)
        if (run_range_length(join->entries.items[i]->span))
            join->entries.items[kept++] = join->entries.items[i];
    join->entries.count = kept;
}

static void join_by_rank(Join *join, const size_t *owners, size_t owner_count, LooseKey *key_of,
                         void *context, size_t most) {
    Map by_key = {0};
    VEC(Claims *) keys = {0};
    Claims own = {0};
    for (size_t i = 0; i < join->entries.count; i++) {
        const JoinEntry *entry = join->entries.items[i];
        size_t list = entry->span.first;
        own.count = 0;
        add_claims(&own, join, i, owners);
        const char *key =
            own.count < owner_count ? key_of(context, list, join_item(entry, list)) : NULL;
        if (!key)
            continue;
        Claims *claims = map_object(&by_key, key, sizeof *claims);
        if (!claims->count)
            vec_push(&keys, claims);
        add_claims(claims, join, i, owners);
    }
    size_t *ranks = mem_zeroed(join->entries.count, sizeof *ranks);
    for (size_t i = 0; i < keys.count; i++) {
        merge_by_rank(join, keys.items[i], most, ranks);
        vec_release(keys.items[i]);
    }
    drop_merged(join);
    free(ranks);
    vec_release(&own);
    vec_release(&keys);
    map_release(&by_key);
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
    vec_release(&join->chains);
    numbering_release(&join->keys);
    arena_release(&join->arena);
}
