#include "core/judge/run_union.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/model/builder.h"

#include <inttypes.h>

// A benchmark, or a state, and what each run has of it.
typedef struct {
    const void **by_run;
    size_t first_run;
} Entry;

typedef struct {
    VEC(Entry *) in_order;
    Map by_key;
    size_t run_count;
} Entries;

// What one run repeats pairs with the other runs' repeats, in order.
static void enter(Entries *entries, uint64_t key, size_t run, const void *item) {
    Arena *arena = &entries->by_key.keys;
    for (;; key = hash_number(key, 1)) {
        void **slot = map_slot(&entries->by_key, label_printf("%" PRIx64, key).text);
        if (!*slot) {
            Entry entry = {arena_zeroed(arena, entries->run_count, sizeof(void *)), run};
            *slot = arena_copy(arena, &entry, 1, sizeof entry);
            vec_push(&entries->in_order, *slot);
        }
        Entry *entry = *slot;
        if (!entry->by_run[run]) {
            entry->by_run[run] = item;
            return;
        }
    }
}

static void entries_release(Entries *entries) {
    vec_release(&entries->in_order);
    map_release(&entries->by_key);
}

// A sum, since the order of the axes does not matter.
static uint64_t state_key(const Benchmark *benchmark, const State *state) {
    uint64_t key = hash_number(0, (uint64_t)state->device);
    for (size_t i = 0; i < benchmark->axis_count; i++)
        if (state_value(state, i) && !benchmark->axes[i].is_descriptive)
            key += hash_text(hash_text(0, benchmark->axes[i].name), state_value(state, i)->text);
    return key;
}

// The first run that measured the state; failing that, the first that has it.
static size_t speaking_run(const Entry *entry, size_t run_count) {
    for (size_t run = 0; run < run_count; run++) {
        const State *state = entry->by_run[run];
        if (state && !state->skip_reason && state->metric_count)
            return run;
    }
    return entry->first_run;
}

static void add_state(Builder *builder, const Benchmark *benchmark, const State *state) {
    for (size_t i = 0; i < benchmark->axis_count; i++) {
        const Axis *axis = &benchmark->axes[i];
        const AxisValue *value = state_value(state, i);
        if (!value || !builder_set_axis(builder, axis->name, value->kind, value->text))
            continue;
        if (axis->is_descriptive)
            builder_mark_descriptive(builder, axis->name);
        if (value->kind == VALUE_INTEGER && !text_equal(value->label, value->text))
            builder_mark_power_of_two(builder, axis->name);
    }
    builder_end_state(builder, state->device, state->skip_reason, state->has_summaries);
    State *added = vec_last(&builder->states), own = *added;
    *added = *state;
    added->values = own.values;
    added->value_count = own.value_count;
}

// Returns the origins of its states.
static const State **add_benchmark(RunUnion *all, Builder *builder, const Entry *versions) {
    Entries states = {.run_count = all->run_count};
    for (size_t run = 0; run < all->run_count; run++) {
        const Benchmark *benchmark = versions->by_run[run];
        for (size_t i = 0; benchmark && i < benchmark->state_count; i++)
            enter(&states, state_key(benchmark, &benchmark->states[i]), run, &benchmark->states[i]);
    }
    const State **origins =
        arena_zeroed(&all->arena, states.in_order.count * all->run_count, sizeof(void *));
    for (size_t i = 0; i < states.in_order.count; i++) {
        const Entry *entry = states.in_order.items[i];
        size_t speaker = speaking_run(entry, all->run_count);
        add_state(builder, versions->by_run[speaker], entry->by_run[speaker]);
        for (size_t run = 0; run < all->run_count; run++)
            origins[i * all->run_count + run] = entry->by_run[run];
    }
    const Benchmark *first = versions->by_run[versions->first_run];
    for (size_t i = 0; i < first->device_count; i++)
        builder_list_device(builder, first->devices[i]);
    builder_end_benchmark(builder, first->name);
    vec_last(&builder->result->benchmarks)->bare_name = first->bare_name;
    entries_release(&states);
    return origins;
}

static void merge(RunUnion *all) {
    Builder builder;
    builder_init(&builder, all->runs[0]->path);
    builder.result->tool = all->runs[0]->tool;
    for (size_t i = 0; i < all->runs[0]->argv.count; i++)
        vec_push(&builder.result->argv, all->runs[0]->argv.items[i]);
    Entries benchmarks = {.run_count = all->run_count};
    for (size_t run = 0; run < all->run_count; run++) {
        const Result *result = all->runs[run];
        for (size_t i = 0; i < result->devices.count; i++)
            builder_add_device(&builder, result->devices.items[i]);
        for (size_t i = 0; i < result->benchmarks.count; i++)
            enter(&benchmarks, hash_text(0, result->benchmarks.items[i].name), run,
                  &result->benchmarks.items[i]);
    }
    all->origins = arena_zeroed(&all->arena, benchmarks.in_order.count, sizeof(void *));
    for (size_t i = 0; i < benchmarks.in_order.count; i++)
        all->origins[i] = add_benchmark(all, &builder, benchmarks.in_order.items[i]);
    entries_release(&benchmarks);
    all->result = all->merged = builder_finish(&builder);
}

void run_union_init(RunUnion *all, const Result *const *runs, size_t count) {
    *all = (RunUnion){.result = count ? runs[0] : NULL, .run_count = count};
    if (count < 2)
        return;
    all->runs = arena_copy(&all->arena, runs, count, sizeof(void *));
    merge(all);
}

void run_union_release(RunUnion *all) {
    result_free(all->merged);
    arena_release(&all->arena);
}

const State *run_union_origin(const RunUnion *all, const Benchmark *benchmark, const State *state,
                              size_t run) {
    if (!all->merged)
        return state;
    const State **origins = all->origins[benchmark - all->merged->benchmarks.items];
    return origins[(size_t)(state - benchmark->states) * all->run_count + run];
}
