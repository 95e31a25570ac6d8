#include "core/judge/pairing.h"

// One of REF's items.
struct Waiting {
    Pair pair;
    bool taken;
    Waiting *next;
};

// What has been seen of one key.
typedef struct {
    Waiting *first, *last;
    uint32_t counts[SIDE_COUNT];
} Queue;

static void wait_for_partner(Pairing *pairing, Queue *queue, Pair pair) {
    Waiting *waiting = arena_zeroed(&pairing->arena, 1, sizeof *waiting);
    waiting->pair = pair;
    *(queue->first ? &queue->last->next : &queue->first) = waiting;
    queue->last = waiting;
    vec_push(&pairing->waiting, waiting);
}

void pairing_add(Pairing *pairing, Side side, const char *key, const void *item) {
    void **slot = map_slot(&pairing->queues, key);
    if (!*slot)
        *slot = arena_zeroed(&pairing->arena, 1, sizeof(Queue));
    Queue *queue = *slot;
    Pair pair = {.occurrence = queue->counts[side]++};
    pair.id = hash_text(pair.occurrence, key);
    pair.items[side] = item;
    if (side == REF) {
        wait_for_partner(pairing, queue, pair);
        return;
    }
    if (queue->first) {
        pair.items[REF] = queue->first->pair.items[REF];
        queue->first->taken = true;
        queue->first = queue->first->next;
    }
    vec_push(&pairing->pairs, pair);
}

void pairing_finish(Pairing *pairing) {
    for (size_t i = 0; i < pairing->waiting.count; i++)
        if (!pairing->waiting.items[i]->taken)
            vec_push(&pairing->pairs, pairing->waiting.items[i]->pair);
}

typedef struct {
    Pair *pairs[SIDE_COUNT];
    size_t counts[SIDE_COUNT];
} Leftovers;

static void join_if_unique(const Leftovers *left) {
    if (left->counts[REF] != 1 || left->counts[CMP] != 1)
        return;
    left->pairs[CMP]->items[REF] = left->pairs[REF]->items[REF];
    left->pairs[CMP]->is_loose = true;
    left->pairs[REF]->items[REF] = NULL;
}

static void drop_empty_pairs(Pairing *pairing) {
    size_t kept = 0;
    for (size_t i = 0; i < pairing->pairs.count; i++)
        if (pairing->pairs.items[i].items[REF] || pairing->pairs.items[i].items[CMP])
            pairing->pairs.items[kept++] = pairing->pairs.items[i];
    pairing->pairs.count = kept;
}

void pairing_loosen(Pairing *pairing, LooseKey *key_of, void *context) {
    Map by_key = {0};
    VEC(Leftovers *) all = {0};
    for (size_t i = 0; i < pairing->pairs.count; i++) {
        Pair *pair = &pairing->pairs.items[i];
        Side side = pair->items[REF] ? REF : CMP;
        const char *key = pair_is_whole(pair) ? NULL : key_of(context, side, pair->items[side]);
        void **slot = key ? map_slot(&by_key, key) : NULL;
        if (slot && !*slot)
            vec_push(&all, *slot = arena_zeroed(&pairing->arena, 1, sizeof(Leftovers)));
        if (slot) {
            ((Leftovers *)*slot)->pairs[side] = pair;
            ((Leftovers *)*slot)->counts[side]++;
        }
    }
    for (size_t i = 0; i < all.count; i++)
        join_if_unique(all.items[i]);
    drop_empty_pairs(pairing);
    vec_release(&all);
    map_release(&by_key);
}

void pairing_release(Pairing *pairing) {
    vec_release(&pairing->pairs);
    vec_release(&pairing->waiting);
    map_release(&pairing->queues);
    arena_release(&pairing->arena);
}
