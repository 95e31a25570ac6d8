#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *checked(void *block) {
    if (!block)
        on_out_of_memory();
    return block;
}

void *mem_zeroed(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size));
}

void *mem_resize(void *block, size_t count, size_t size) {
    if (count > SIZE_MAX / size)
        on_out_of_memory();
    return checked(realloc(block, (count ? count : 1) * size));
}

char *mem_string(const char *text) {
    return checked(strdup(text));
}

void *mem_prefer_large_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t large = (size_t)2 << 20, lead = -(uintptr_t)block % large;
    if (block && size >= lead + large)
        madvise((char *)block + lead, (size - lead) / large * large, MADV_HUGEPAGE);
#endif
    (void)size;
    return block;
}

void *mem_to_fill(size_t count, size_t size) {
    return mem_prefer_large_pages(mem_resize(NULL, count, size), count * size);
}
