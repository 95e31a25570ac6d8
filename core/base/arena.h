// A bump allocator: many objects, one lifetime. All zeros is an empty arena. It owns everything
// that it returns, until arena_reset or arena_release.
#pragma once

#include "core/base/memory.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    ArenaChunk *chunk;
    char *next;
    size_t room;
} Arena;

// The contents are undefined. Aligned for pointers and doubles.
void *arena_alloc(Arena *arena, size_t size);
void *arena_zeroed(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *text);
// Moves a string from the heap into the arena, and frees it.
char *arena_take(Arena *arena, char *text);

// Takes over what another arena owns, and leaves that empty.
void arena_adopt(Arena *arena, Arena *other);

// Forgets every object and keeps the newest chunk for the next ones.
void arena_reset(Arena *arena);
void arena_release(Arena *arena);
