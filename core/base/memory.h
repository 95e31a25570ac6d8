// Allocation for the small objects whose failure no caller could do anything about. Allocations
// that an input sizes (a file, a sidecar) use malloc and report an Error instead.
// The caller frees what these return with free().
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// For a function that only prefetches. gcc takes it to have no effect, and drops calls to it.
#define PREFETCHER __attribute__((always_inline)) static inline void

PREFETCHER mem_prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

// Defined by the program that links core, which alone knows how to stop.
_Noreturn void on_out_of_memory(void);

void *mem_zeroed(size_t count, size_t size);
void *mem_resize(void *block, size_t count, size_t size);
// Asks for large pages behind a block of megabytes that is about to be filled. Faulting it in four
// kilobytes at a time can cost more than filling it. Returns the block, which may be NULL.
void *mem_prefer_large_pages(void *block, size_t size);
// A new block, with those.
void *mem_to_fill(size_t count, size_t size);
char *mem_string(const char *text);
