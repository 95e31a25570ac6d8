#include "core/load/shards.h"

#include "core/base/text.h"

#include <inttypes.h>

static Label state_key(uint64_t scope, const Benchmark *benchmark, const State *state) {
    return label_printf("%" PRIx64, hash_number(scope, state_hash(benchmark, state)));
}

// Records the run's states, and returns the first run that had one of them; or the run itself.
static const Result *first_with_a_state_of(Map *runs_by_state, Result *run) {
    const Result *first = run;
    for (size_t b = 0; b < run->benchmarks.count; b++) {
        const Benchmark *benchmark = &run->benchmarks.items[b];
        for (size_t s = 0; s < benchmark->state_count; s++) {
            const State *state = &benchmark->states[s];
            uint64_t scope = hash_text((uint64_t)state->device, benchmark->name);
            void **slot = map_slot(runs_by_state, state_key(scope, benchmark, state).text);
            *slot = *slot ? *slot : run;
            first = first == run ? *slot : first;
        }
    }
    return first;
}

void shards_number_appended(Result *first) {
    Map runs_by_state = {0};
    uint64_t count = 0;
    for (Result *run = first; run; run = run->next_run) {
        const Result *earlier = first_with_a_state_of(&runs_by_state, run);
        run->shard = earlier == run ? count++ : earlier->shard;
    }
    map_release(&runs_by_state);
}

// A benchmark in one run of one file.
typedef struct {
    const Benchmark *benchmark;
    size_t set, source;
    bool may_move; // to a file that has a partner by name
} Occurrence;

typedef VEC(Occurrence) Occurrences;

typedef struct {
    Inputs *inputs;
    Map by_name;
    VEC(Occurrences *) names; // the occurrences of each benchmark name
    size_t *parents;          // by set: a disjoint-set forest, whose roots are the lowest indices
    bool *is_linked, *is_ambiguous; // by root
} Merger;

static size_t root_of(const Merger *merger, size_t set) {
    while (merger->parents[set] != set)
        set = merger->parents[set] = merger->parents[merger->parents[set]];
    return set;
}

static bool lacks_a_source(const Inputs *inputs, const FileSet *set) {
    for (size_t source = 0; source < inputs->sources.count; source++)
        if (!set->sources[source].count)
            return true;
    return false;
}

// A benchmark's name means something only within its file, so files that have partners by name keep
// to those. pytest's names are the exception: they hold the path of the test.
static void add_occurrences(Merger *merger, size_t set, size_t source, const Result *run) {
    bool may_move = run->tool == TOOL_PYTEST_BENCHMARK ||
                    lacks_a_source(merger->inputs, &merger->inputs->files.items[set]);
    for (size_t b = 0; b < run->benchmarks.count; b++) {
        void **slot = map_slot(&merger->by_name, run->benchmarks.items[b].name);
        if (!*slot) {
            *slot = arena_zeroed(&merger->by_name.keys, 1, sizeof(Occurrences));
            vec_push(&merger->names, *slot);
        }
        Occurrences *occurrences = *slot;
        vec_push(occurrences, (Occurrence){&run->benchmarks.items[b], set, source, may_move});
    }
}

static void index_set(Merger *merger, size_t set) {
    for (size_t source = 0; source < merger->inputs->sources.count; source++) {
        Results runs = file_set_runs(&merger->inputs->files.items[set], source);
        for (size_t i = 0; i < runs.count; i++)
            if (runs.items[i]->tool != TOOL_PLAIN_TABLE) // whose benchmark has no name of its own
                add_occurrences(merger, set, source, runs.items[i]);
        vec_release(&runs);
    }
}

// Where each key is found: for each, an array with its first occurrence in every source.
typedef struct {
    size_t source_count;
    Map by_key;
    VEC(const Occurrence **) found;
} Places;

static void places_release(Places *places) {
    vec_release(&places->found);
    map_release(&places->by_key);
}

// Fails if the occurrence's source has the key in another file too.
static bool place(Places *places, const char *key, const Occurrence *occurrence) {
    void **slot = map_slot(&places->by_key, key);
    if (!*slot) {
        *slot = arena_zeroed(&places->by_key.keys, places->source_count, sizeof(void *));
        vec_push(&places->found, (const Occurrence **)*slot);
    }
    const Occurrence **first = (const Occurrence **)*slot + occurrence->source;
    *first = *first ? *first : occurrence;
    return (*first)->set == occurrence->set;
}

static bool place_states(Places *places, uint64_t scope, const Occurrence *occurrence) {
    const Benchmark *benchmark = occurrence->benchmark;
    for (size_t s = 0; s < benchmark->state_count; s++)
        if (!place(places, state_key(scope, benchmark, &benchmark->states[s]).text, occurrence))
            return false;
    return true;
}

static void link_sets(Merger *merger, const Occurrence *a, const Occurrence *b) {
    size_t left = root_of(merger, a->set), right = root_of(merger, b->set);
    if (left == right || !(a->may_move || b->may_move))
        return;
    size_t root = left < right ? left : right;
    merger->parents[left] = merger->parents[right] = root;
    merger->is_linked[root] = true;
}

static void link_places(Merger *merger, const Places *places) {
    for (size_t i = 0; i < places->found.count; i++) {
        const Occurrence **by_source = places->found.items[i], *previous = NULL;
        for (size_t source = 0; source < places->source_count; source++) {
            if (previous && by_source[source])
                link_sets(merger, previous, by_source[source]);
            previous = by_source[source] ? by_source[source] : previous;
        }
    }
}

// Links the files that have one benchmark, by its name alone or by each of its states. Fails, and
// links none, if a source has that name or state in two files.
static bool link_files(Merger *merger, const Occurrences *occurrences, bool by_states) {
    Places places = {.source_count = merger->inputs->sources.count};
    bool is_unique = true;
    for (size_t i = 0; i < occurrences->count && is_unique; i++)
        is_unique = by_states ? place_states(&places, 0, &occurrences->items[i])
                              : place(&places, "", &occurrences->items[i]);
    if (is_unique)
        link_places(merger, &places);
    places_release(&places);
    return is_unique;
}

static bool any_may_move(const Occurrences *occurrences) {
    for (size_t i = 0; i < occurrences->count; i++)
        if (occurrences->items[i].may_move)
            return true;
    return false;
}

// Files that were linked through other benchmarks are no shards if two of them have the same state.
static void find_overlaps(Merger *merger, const Occurrences *occurrences) {
    Places places = {.source_count = merger->inputs->sources.count};
    for (size_t i = 0; i < occurrences->count; i++) {
        size_t root = root_of(merger, occurrences->items[i].set);
        if (merger->is_linked[root] && !place_states(&places, root, &occurrences->items[i]))
            merger->is_ambiguous[root] = true;
    }
    places_release(&places);
}

static void mark_as_shard(RunFile *file, const char *name) {
    if (!file->result)
        return;
    file->as_shard = result_copy(file->result);
    for (Result *run = file->as_shard; run; run = run->next_run) {
        run->shard_file = arena_string(&run->arena, name);
        run->shard = hash_text(run->shard, name);
    }
}

// `from` may be `into`.
static void merge_set(const Inputs *inputs, FileSet *into, FileSet *from) {
    vec_push(&into->merged_names, mem_string(from->name));
    for (size_t source = 0; source < inputs->sources.count; source++) {
        RunFiles moved = from->sources[source];
        from->sources[source] = (RunFiles){0};
        for (size_t run = 0; run < moved.count; run++) {
            mark_as_shard(&moved.items[run], from->name);
            vec_push(&into->sources[source], moved.items[run]);
        }
        vec_release(&moved);
    }
}

static bool merge_linked(Merger *merger) {
    FileSet *sets = merger->inputs->files.items;
    bool any = false;
    for (size_t set = 0; set < merger->inputs->files.count; set++) {
        size_t root = root_of(merger, set);
        if (merger->is_linked[root] && !merger->is_ambiguous[root]) {
            merge_set(merger->inputs, &sets[root], &sets[set]);
            any = true;
        }
    }
    return any;
}

bool shards_merge_sets(Inputs *inputs) {
    size_t count = inputs->files.count;
    Merger merger = {.inputs = inputs};
    Arena *arena = &merger.by_name.keys;
    merger.parents = arena_alloc(arena, count * sizeof(size_t));
    merger.is_linked = arena_zeroed(arena, count, sizeof(bool));
    merger.is_ambiguous = arena_zeroed(arena, count, sizeof(bool));
    for (size_t set = 0; set < count; set++) {
        merger.parents[set] = set;
        if (file_set_is_comparable(inputs, &inputs->files.items[set]))
            index_set(&merger, set);
    }
    for (size_t i = 0; i < merger.names.count; i++) {
        const Occurrences *occurrences = merger.names.items[i];
        if (any_may_move(occurrences) && !link_files(&merger, occurrences, false))
            link_files(&merger, occurrences, true);
    }
    for (size_t i = 0; i < merger.names.count; i++) {
        find_overlaps(&merger, merger.names.items[i]);
        vec_release(merger.names.items[i]);
    }
    bool any = merge_linked(&merger);
    vec_release(&merger.names);
    map_release(&merger.by_name);
    return any;
}
