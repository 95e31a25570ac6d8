#include "core/compare/pairing.h"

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

void pairing_release(Pairing *pairing) {
    vec_release(&pairing->pairs);
    vec_release(&pairing->waiting);
    map_release(&pairing->queues);
    arena_release(&pairing->arena);
}
