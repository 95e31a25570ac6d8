// A growable array of any type. All zeros is an empty one. It owns its storage, not what the
// items point to, and a push may move the items.
#pragma once

#include "core/base/memory.h"

#include <stdlib.h>

#define VEC(Item)               \
    struct {                    \
        Item *items;            \
        size_t count, capacity; \
    }

#define vec_push(vec, ...)                                                                   \
    ((vec)->items =                                                                          \
         vec_with_room((vec)->items, (vec)->count, &(vec)->capacity, sizeof(*(vec)->items)), \
     (vec)->items[(vec)->count] = (__VA_ARGS__), (void)(vec)->count++)

// For an empty one that may take very many: makes room for them at once.
#define vec_reserve(vec, most) \
    ((void)((vec)->items = mem_to_fill((vec)->capacity = (most), sizeof(*(vec)->items))))

#define vec_last(vec) (&(vec)->items[(vec)->count - 1])
// One past the last item. An empty vector has no array, and adding even 0 to NULL is undefined.
#define vec_end(vec) ((vec)->count ? (vec)->items + (vec)->count : (vec)->items)

#define vec_sort(vec, compare) \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), compare) : (void)0)

// The index of the first of the sorted items that is not below the key, or else their count.
// `compare` is as for bsearch.
static inline size_t lower_bound(const void *key, const void *items, size_t count, size_t size,
                                 int (*compare)(const void *, const void *)) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (compare(key, (const char *)items + middle * size) > 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

#define vec_lower_bound(vec, key, compare) \
    lower_bound(key, (vec)->items, (vec)->count, sizeof(*(vec)->items), compare)

#define vec_release(vec) \
    (free((void *)(vec)->items), (vec)->items = NULL, (void)((vec)->count = (vec)->capacity = 0))

static inline void *vec_with_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity)
        return items;
    *capacity = count ? 2 * count : 8;
    return mem_resize(items, *capacity, size);
}

// A list that owns its strings.
typedef VEC(char *) Strings;

static inline void strings_release(Strings *strings) {
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    vec_release(strings);
}
