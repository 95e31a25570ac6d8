#include "core/kernels/sections.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/kernels/counter.h"
#include "core/kernels/emit.h"
#include "core/kernels/roofline.h"

enum { MOST_SECTIONS = 64 }; // more than ncu has

// The launches of one table. It borrows them.
typedef struct {
    const NcuLaunches *owner;
    NcuLaunch **launches;
    size_t count;
    uint64_t hash;
} SectionTable;

static SectionTable part_of(const NcuLaunches *owner, size_t start, size_t end) {
    SectionTable part = {owner, owner->launches.items + start, end - start, end - start};
    for (size_t i = 0; i < part.count; i++) {
        const NcuLaunch *launch = part.launches[i];
        part.hash = hash_text(hash_text(part.hash, launch->kernel), launch->grid);
        part.hash = hash_number(hash_text(part.hash, launch->block), (uint64_t)launch->device);
    }
    return part;
}

static SectionTable whole_of(const NcuLaunches *launches) {
    return part_of(launches, 0, launches->launches.count);
}

uint64_t ncu_sequence_hash(const NcuProfile *profile) {
    return whole_of(&profile->launches).hash;
}

static bool has_counter(const SectionTable *part, const char *name) {
    const NcuCounter *counter = map_get(&part->owner->counters_by_name, name);
    for (size_t i = 0; counter && i < part->count; i++)
        if (!isnan(ncu_launch_value(part->launches[i], counter)))
            return true;
    return false;
}

// The raw page has the launch's attributes whatever the section, but on the details page they are
// two sections' only counters.
typedef enum { KIND_MEASURED, KIND_OF_LAUNCH } CounterKind;

// How many counters of the kind both parts have.
static size_t shared_counters(const SectionTable *a, const SectionTable *b, CounterKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < a->owner->counters.count; i++) {
        const char *name = a->owner->counters.items[i]->info.name;
        bool is_of_launch = text_starts_with(name, "launch__") || strstr(name, "__maximum_warps");
        if (!ncu_counter_is_bookkeeping(name) && !text_starts_with(name, "gpu__time_duration") &&
            is_of_launch == (kind == KIND_OF_LAUNCH))
            count += has_counter(a, name) && has_counter(b, name);
    }
    return count;
}

// Two runs of the same sections have nearly the same counters, and two sections have few in common.
// A table with just durations, beside another with durations, is a run of its own.
static bool are_different_sections(const SectionTable *a, const SectionTable *b) {
    int timed = has_counter(a, DURATION_COUNTER) + has_counter(b, DURATION_COUNTER);
    for (CounterKind kind = KIND_MEASURED; kind <= KIND_OF_LAUNCH; kind++) {
        size_t in_a = shared_counters(a, a, kind), in_b = shared_counters(b, b, kind);
        if (timed == 2)
            return 2 * shared_counters(a, b, kind) < (in_a < in_b ? in_a : in_b);
        if (in_a || in_b)
            return timed || 2 * shared_counters(a, b, kind) < (in_a > in_b ? in_a : in_b);
    }
    return timed;
}

// If one section is there twice, it is not known which of the others belong with which copy.
static bool are_sections(const SectionTable *parts, size_t count) {
    if (count < 2 || count > MOST_SECTIONS)
        return false;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            if (parts[i].hash != parts[k].hash || parts[i].count != parts[k].count ||
                !are_different_sections(&parts[i], &parts[k]))
                return false;
    return true;
}

// If both have a value, the first counts.
static void fill_in(NcuLaunch *launch, size_t index, double value) {
    while (!isnan(value) && launch->values.count <= index)
        vec_push(&launch->values, NAN);
    if (!isnan(value) && isnan(launch->values.items[index]))
        launch->values.items[index] = value;
}

// Adds the part's values to as many launches of `owner`.
static void merge(NcuLaunches *owner, NcuLaunch **into, const SectionTable *part) {
    for (size_t c = 0; c < part->owner->counters.count; c++) {
        const NcuCounter *from = part->owner->counters.items[c];
        size_t index = ncu_launches_counter(owner, from->info)->index;
        for (size_t i = 0; i < part->count; i++)
            fill_in(into[i], index, ncu_launch_value(part->launches[i], from));
    }
    for (size_t i = 0; i < part->count; i++)
        if (!*into[i]->device_name)
            into[i]->device_name = map_intern(&owner->texts, part->launches[i]->device_name);
}

static int by_hash_then_place(const void *a, const void *b) {
    const SectionTable *left = a, *right = b;
    if (left->hash != right->hash)
        return left->hash < right->hash ? -1 : 1;
    return (left->launches > right->launches) - (left->launches < right->launches);
}

// Leaves NULL in place of each launch that was merged into the first part's.
static void join_tables(NcuLaunches *launches, const SectionTable *parts, size_t count) {
    for (const SectionTable *part = parts + 1; part < parts + count; part++) {
        merge(launches, parts->launches, part);
        for (size_t i = 0; i < part->count; i++) {
            vec_release(&part->launches[i]->values);
            part->launches[i] = NULL;
        }
    }
}

void ncu_join_sections(NcuLaunches *launches) {
    VEC(SectionTable) parts = {0};
    NcuLaunch **all = launches->launches.items;
    size_t count = launches->launches.count;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && all[end]->table == all[start]->table)
            end++;
        vec_push(&parts, part_of(launches, start, end));
    }
    vec_sort(&parts, by_hash_then_place);
    for (size_t start = 0, end = 0; start < parts.count; start = end) {
        while (end < parts.count && parts.items[end].hash == parts.items[start].hash)
            end++;
        if (are_sections(parts.items + start, end - start))
            join_tables(launches, parts.items + start, end - start);
    }
    vec_release(&parts);
    launches->launches.count = 0;
    for (size_t i = 0; i < count; i++)
        if (all[i])
            all[launches->launches.count++] = all[i];
}

// What one section lacks, another may have, so those warnings are not carried over.
static void copy_problems(Result *into, const Result *from) {
    if (from->error && !into->error)
        into->error = arena_string(&into->arena, from->error);
    for (size_t i = 0; i < from->problems.count; i++)
        if (i < from->profile->first_counter_warning || i >= from->profile->end_counter_warning)
            problems_add_copy(&into->problems, &from->problems.items[i]);
}

Result *ncu_join_results(const Result *const *results, size_t count) {
    SectionTable parts[MOST_SECTIONS];
    for (size_t i = 0; i < count && i < MOST_SECTIONS; i++)
        parts[i] = whole_of(&results[i]->profile->launches);
    if (!are_sections(parts, count))
        return NULL;
    NcuLaunches launches = {0};
    for (size_t i = 0; i < parts->count; i++) {
        NcuLaunch *launch = ncu_launches_add(&launches, *parts->launches[i]);
        memset(&launch->values, 0, sizeof launch->values);
    }
    Builder builder;
    builder_init(&builder, results[0]->path);
    for (size_t i = 0; i < count; i++) {
        merge(&launches, launches.launches.items, &parts[i]);
        copy_problems(builder.result, results[i]);
    }
    ncu_emit(&launches, NULL, &builder);
    return builder_finish(&builder);
}
