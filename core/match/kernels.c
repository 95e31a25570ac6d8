#include "core/match/kernels.h"

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/kernels/name.h"
#include "core/kernels/totals.h"

#include <inttypes.h>

// Starts the key with a kernel's name without torch.compile's number. False if it has none.
static bool set_stem(Buf *key, const Benchmark *benchmark) {
    size_t length = benchmark->bare_name ? kernel_name_unnumbered_length(benchmark->name) : 0;
    buf_truncate(key, 0);
    buf_add_bytes(key, benchmark->name, length);
    return length;
}

void join_add_benchmarks(Join *join, size_t run, const Result *result) {
    Map numbers_by_stem = {0}; // a hash of them
    Buf key = {0};
    const Benchmark *all = result->benchmarks.items;
    for (size_t i = 0; i < result->benchmarks.count; i++)
        if (set_stem(&key, &all[i]))
            *(uint64_t *)map_object(&numbers_by_stem, key.data, sizeof(uint64_t)) +=
                hash_text(0, all[i].name);
    for (size_t i = 0; i < result->benchmarks.count; i++) {
        const uint64_t *numbers =
            set_stem(&key, &all[i]) ? map_get(&numbers_by_stem, key.data) : NULL;
        if (numbers)
            buf_printf(&key, "%s\1%" PRIx64, all[i].name + key.length, *numbers);
        join_add(join, run, numbers ? key.data : all[i].name, &all[i]);
    }
    buf_release(&key);
    map_release(&numbers_by_stem);
}

// The keys of the passes, from the most specific.

typedef struct {
    Buf key, spare;
    bool is_application;
} Keys;

static const char *stem_and_launches(void *context, size_t run, const void *item) {
    (void)run;
    Buf *key = &((Keys *)context)->key;
    const Benchmark *kernel = item;
    if (!set_stem(key, kernel))
        return NULL;
    uint64_t hash = 0;
    for (const State *state = kernel->states; state < kernel->states + kernel->state_count; state++)
        hash += hash_number(state_hash(kernel, state), bits_of(kernel_launch_count(state)));
    buf_printf(key, "\1%" PRIx64, hash);
    return key->data;
}

// One that names no operation says too little.
static const char *stem(void *context, size_t run, const void *kernel) {
    (void)run;
    Buf *key = &((Keys *)context)->key;
    return set_stem(key, kernel) && !name_ends_with_word(key->data, " fused ") ? key->data : NULL;
}

// An application needs no partner for a kernel, so a doubtful one is not worth a false verdict.
static bool may_pair(const Keys *keys, const Benchmark *kernel) {
    return kernel->bare_name &&
           !(keys->is_application && kernel_name_unnumbered_length(kernel->name));
}

// Tuning changes a kernel's constants more often than its types.
static const char *name_without_numbers(void *context, size_t run, const void *item) {
    (void)run;
    Keys *keys = context;
    const Benchmark *kernel = item;
    if (!may_pair(keys, kernel))
        return NULL;
    buf_truncate(&keys->key, 0);
    kernel_name_without_numbers(kernel->name, &keys->key);
    return buf_text(&keys->key);
}

// In an application, one template such as elementwise_kernel<Op> serves many operations, so its
// types must agree.
static const char *function_name(void *context, size_t run, const void *item) {
    (void)run;
    Keys *keys = context;
    const Benchmark *kernel = item;
    if (!keys->is_application || !may_pair(keys, kernel))
        return keys->is_application ? NULL : kernel->bare_name;
    buf_truncate(&keys->spare, 0);
    buf_truncate(&keys->key, 0);
    kernel_name_brief(kernel->name, &keys->spare);
    kernel_name_without_numbers(buf_text(&keys->spare), &keys->key);
    return buf_text(&keys->key);
}

void join_renamed_kernels(Join *join, const size_t *source_of, size_t source_count,
                          bool is_application) {
    static LooseKey *const passes[] = {stem_and_launches, stem, name_without_numbers,
                                       function_name};
    Keys keys = {.is_application = is_application};
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        join_in_order(join, source_of, source_count, passes[i], &keys);
    buf_release(&keys.key);
    buf_release(&keys.spare);
}
