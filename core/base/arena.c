#include "core/base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 8, FIRST_CHUNK = 4096, LARGEST_CHUNK = 64 * 1024 };

struct ArenaChunk {
    ArenaChunk *older;
    size_t size;
    char bytes[];
};

static void add_chunk(Arena *arena, size_t needed) {
    size_t size = arena->chunk ? 2 * arena->chunk->size : FIRST_CHUNK;
    if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    if (size < needed)
        size = needed;
    ArenaChunk *chunk = mem_to_fill(1, sizeof *chunk + size);
    chunk->older = arena->chunk;
    chunk->size = size;
    *arena = (Arena){chunk, chunk->bytes, size};
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room || !arena->chunk)
        add_chunk(arena, size);
    void *block = arena->next;
    arena->next += size;
    arena->room -= size;
    return block;
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    return memset(arena_alloc(arena, count * size), 0, count * size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    return count ? memcpy(arena_alloc(arena, count * size), items, count * size) : NULL;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

char *arena_take(Arena *arena, char *text) {
    char *kept = arena_string(arena, text);
    free(text);
    return kept;
}

void arena_adopt(Arena *arena, Arena *other) {
    if (!other->chunk)
        return;
    ArenaChunk **end = &other->chunk;
    while (*end)
        end = &(*end)->older;
    *end = arena->chunk;
    *arena = *other;
    *other = (Arena){0};
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

void arena_reset(Arena *arena) {
    ArenaChunk *chunk = arena->chunk;
    if (!chunk)
        return;
    free_chunks(chunk->older);
    chunk->older = NULL;
    *arena = (Arena){chunk, chunk->bytes, chunk->size};
}

void arena_release(Arena *arena) {
    free_chunks(arena->chunk);
    *arena = (Arena){0};
}
