// Corrects the pairing of files, which went by their names, once it is known what they hold.
#include "core/base/file.h"
#include "core/kernels/nsys.h"
#include "core/kernels/roofline.h"
#include "core/kernels/sections.h"
#include "core/load/inputs.h"

// ---- Files of one folder that describe the same launches ----

typedef struct {
    RunFile *file;
    uint64_t key;        // of its folder; for ncu, also of its launches
    bool is_timed;       // for ncu
    NsysOutline outline; // for nsys
} Profile;

typedef VEC(Profile) Profiles;

static Profiles profiles_of(const Inputs *inputs, size_t source, Tool tool) {
    Profiles found = {0};
    const Source *own = &inputs->sources.items[source];
    for (FileSet **set = own->sets.items; set < vec_end(&own->sets); set++) {
        RunFiles files = file_set_files(*set, source);
        for (RunFile *file = files.items; file < vec_end(&files); file++) {
            if (file->outcome != READ_DONE || !file->result || file->result->tool != tool)
                continue;
            char *folder = path_folder(file->path);
            vec_push(&found, (Profile){file, .key = hash_text(0, folder)});
            free(folder);
        }
    }
    return found;
}

// The file that stays takes the other's stamp too. Their sum is what a watch compares, and since it
// is no longer that file's own, a reload reads the file again and does not reuse a joined result.
static void absorb(RunFile *stays, RunFile *leaves) {
    stays->stamp += leaves->stamp;
    result_unref(leaves->result);
    *leaves = (RunFile){.source = leaves->source};
}

static void drop_absorbed(Inputs *inputs) {
    for (size_t set = 0; set < inputs->files.count; set++) {
        RunFiles *files = &inputs->files.items[set].files;
        size_t kept = 0;
        for (size_t i = 0; i < files->count; i++)
            if (files->items[i].path)
                files->items[kept++] = files->items[i];
        files->count = kept;
    }
}

static int by_key_with_timed_first(const void *a, const void *b) {
    const Profile *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->is_timed != right->is_timed ? right->is_timed - left->is_timed
                                             : strcmp(left->file->path, right->file->path);
}

// The joined result replaces that of the first file, which has the durations.
static bool join_files(const Profile *profiles, size_t count, const Renames *renames) {
    Results results = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&results, profiles[i].file->result);
    Result *joined = renames_replace(renames, ncu_join_results(results.items, count));
    vec_release(&results);
    if (!joined)
        return false;
    result_unref(profiles->file->result);
    profiles->file->result = joined;
    for (size_t i = 1; i < count; i++)
        absorb(profiles->file, profiles[i].file);
    return true;
}

// Makes one result of ncu's exports of one section each.
static bool join_sections(Inputs *inputs, size_t source) {
    Profiles found = profiles_of(inputs, source, TOOL_NSIGHT_COMPUTE);
    for (Profile *each = found.items; each < vec_end(&found); each++) {
        const NcuProfile *profile = each->file->result->profile;
        each->key = hash_number(each->key, ncu_sequence_hash(profile));
        each->is_timed = map_get(&profile->launches.counters_by_name, DURATION_COUNTER);
    }
    vec_sort(&found, by_key_with_timed_first);
    bool any = false;
    for (size_t start = 0, end = 0; start < found.count; start = end) {
        while (end < found.count && found.items[end].key == found.items[start].key)
            end++;
        any |=
            end - start > 1 && join_files(found.items + start, end - start, &inputs->rules.renames);
    }
    vec_release(&found);
    return any;
}

static int preference(const Profile *file, unsigned common_kinds) {
    NsysDetail detail = file->outline.detail;
    return (int)detail + (common_kinds >> detail & 1 ? NSYS_DETAIL_COUNT : 0);
}

static bool choose_among(const Profiles *files, unsigned common_kinds) {
    bool any = false;
    for (const Profile *own = files->items; own < vec_end(files); own++) {
        for (const Profile *other = files->items; own->file->path && other < vec_end(files);
             other++) {
            if (other->file->path && other->key == own->key &&
                preference(other, common_kinds) > preference(own, common_kinds) &&
                nsys_is_same_run(own->outline, other->outline)) {
                absorb(other->file, own->file);
                any = true;
            }
        }
    }
    return any;
}

// Of nsys's reports of one run, the one that stays is of the most detailed kind that every source
// has, so that the sides still pair.
static bool choose_nsys_reports(Inputs *inputs) {
    Profiles *by_source = mem_zeroed(inputs->sources.count, sizeof *by_source);
    unsigned common_kinds = ~0U;
    for (size_t source = 0; source < inputs->sources.count; source++) {
        Profiles found = by_source[source] = profiles_of(inputs, source, TOOL_NSIGHT_SYSTEMS);
        unsigned kinds = found.count ? 0 : ~0U;
        for (Profile *each = found.items; each < vec_end(&found); each++) {
            each->outline = nsys_outline(each->file->result);
            kinds |= 1U << each->outline.detail;
        }
        common_kinds &= kinds;
    }
    bool any = false;
    for (size_t source = 0; source < inputs->sources.count; source++) {
        any |= choose_among(&by_source[source], common_kinds);
        vec_release(&by_source[source]);
    }
    free(by_source);
    return any;
}

// ---- Shards: files that each hold a part of one run's states ----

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
    VEC(Occurrences *) names; // the occurrences of each benchmark name, in the order of the sources
    bool *is_comparable, *lacks_a_source; // by set
    size_t *parents; // by set: a disjoint-set forest, whose roots are the lowest indices
    bool *is_linked, *is_ambiguous; // by root
} Merger;

static size_t root_of(const Merger *merger, size_t set) {
    while (merger->parents[set] != set)
        set = merger->parents[set] = merger->parents[merger->parents[set]];
    return set;
}

static bool lacks_a_source(const Inputs *inputs, const FileSet *set) {
    for (size_t source = 0; source < inputs->sources.count; source++)
        if (!file_set_files(set, source).count)
            return true;
    return false;
}

// A benchmark's name means something only within its file, so files that have partners by name keep
// to those. pytest's names are the exception: they hold the path of the test.
static void add_occurrences(Merger *merger, Occurrence occurrence, const Result *run) {
    occurrence.may_move |= run->tool == TOOL_PYTEST_BENCHMARK;
    for (size_t b = 0; b < run->benchmarks.count; b++) {
        occurrence.benchmark = &run->benchmarks.items[b];
        Occurrences *occurrences =
            map_object(&merger->by_name, occurrence.benchmark->name, sizeof *occurrences);
        if (!occurrences->count)
            vec_push(&merger->names, occurrences);
        vec_push(occurrences, occurrence);
    }
}

static void index_source(Merger *merger, size_t source) {
    const Source *own = &merger->inputs->sources.items[source];
    for (FileSet **set = own->sets.items; set < vec_end(&own->sets); set++) {
        size_t index = (size_t)(*set - merger->inputs->files.items);
        Occurrence place = {NULL, index, source, merger->lacks_a_source[index]};
        Results runs = merger->is_comparable[index] ? file_set_runs(*set, source) : (Results){0};
        for (size_t i = 0; i < runs.count; i++)
            if (runs.items[i]->tool != TOOL_PLAIN_TABLE) // whose benchmark has no name of its own
                add_occurrences(merger, place, runs.items[i]);
        vec_release(&runs);
    }
}

// The occurrences that are placed under one key: the first in each source that has it.
typedef VEC(const Occurrence *) Found;

// Occurrences must be placed in the order of their sources.
typedef struct {
    Map by_key;
    VEC(Found *) found;
} Places;

static void places_release(Places *places) {
    for (size_t i = 0; i < places->found.count; i++)
        vec_release(places->found.items[i]);
    vec_release(&places->found);
    map_release(&places->by_key);
}

// Fails if the occurrence's source has the key in another file too.
static bool place(Places *places, const char *key, const Occurrence *occurrence) {
    Found *found = map_object(&places->by_key, key, sizeof *found);
    if (!found->count)
        vec_push(&places->found, found);
    if (!found->count || (*vec_last(found))->source != occurrence->source)
        vec_push(found, occurrence);
    return (*vec_last(found))->set == occurrence->set;
}

static bool place_states(Places *places, uint64_t scope, const Occurrence *occurrence) {
    const Benchmark *benchmark = occurrence->benchmark;
    for (size_t s = 0; s < benchmark->state_count; s++)
        if (!place(places, state_hash_key(scope, benchmark, &benchmark->states[s]).text,
                   occurrence))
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
        const Found *found = places->found.items[i];
        for (size_t k = 1; k < found->count; k++)
            link_sets(merger, found->items[k - 1], found->items[k]);
    }
}

// Links the files that have one benchmark, by its name alone or by each of its states. Fails, and
// links none, if a source has that name or state in two files.
static bool link_files(Merger *merger, const Occurrences *occurrences, bool by_states) {
    Places places = {0};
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
    Places places = {0};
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
static void merge_set(FileSet *into, FileSet *from) {
    vec_push(&into->merged_names, mem_string(from->name));
    RunFiles moved = from->files;
    from->files = (RunFiles){0};
    for (RunFile *file = moved.items; file < vec_end(&moved); file++) {
        mark_as_shard(file, from->name);
        vec_push(&into->files, *file);
    }
    vec_release(&moved);
}

static bool merge_linked(Merger *merger) {
    FileSet *sets = merger->inputs->files.items;
    bool any = false;
    for (size_t set = 0; set < merger->inputs->files.count; set++) {
        size_t root = root_of(merger, set);
        if (merger->is_linked[root] && !merger->is_ambiguous[root]) {
            merge_set(&sets[root], &sets[set]);
            any = true;
        }
    }
    return any;
}

// Merges the file sets that hold the same benchmarks in different sources, where that is
// unambiguous.
static bool merge_shards(Inputs *inputs) {
    size_t count = inputs->files.count;
    Merger merger = {.inputs = inputs};
    Arena *arena = &merger.by_name.keys;
    merger.parents = arena_alloc(arena, count * sizeof(size_t));
    merger.is_comparable = arena_alloc(arena, count * sizeof(bool));
    merger.lacks_a_source = arena_alloc(arena, count * sizeof(bool));
    merger.is_linked = arena_zeroed(arena, count, sizeof(bool));
    merger.is_ambiguous = arena_zeroed(arena, count, sizeof(bool));
    for (size_t set = 0; set < count; set++) {
        merger.parents[set] = set;
        merger.is_comparable[set] = file_set_is_comparable(&inputs->files.items[set]);
        merger.lacks_a_source[set] = lacks_a_source(inputs, &inputs->files.items[set]);
    }
    for (size_t source = 0; source < inputs->sources.count; source++)
        index_source(&merger, source);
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

// ---- One result in each source ----

static bool may_be_result(RunFiles files) {
    for (size_t run = 0; run < files.count; run++)
        if (files.items[run].outcome != READ_NOT_A_RESULT)
            return true;
    return false;
}

// NULL unless exactly one file of the source is, or may be, a result.
static FileSet *lone_result(const Inputs *inputs, size_t source) {
    const Source *own = &inputs->sources.items[source];
    FileSet *lone = NULL;
    for (FileSet **set = own->sets.items; set < vec_end(&own->sets); set++) {
        if (!may_be_result(file_set_files(*set, source)))
            continue;
        if (lone || !file_set_result(*set, source))
            return NULL;
        lone = *set;
    }
    return lone;
}

// Each source's lone result changes places with what the source has in the last one's set.
static bool swap_into_last(Inputs *inputs, FileSet *const *lone) {
    FileSet *sets = inputs->files.items, *into = lone[inputs->sources.count - 1];
    RunFiles *by_set = mem_zeroed(inputs->files.count, sizeof *by_set);
    bool has_moved = false;
    for (FileSet *set = sets; set < vec_end(&inputs->files); set++) {
        for (const RunFile *file = set->files.items; file < vec_end(&set->files); file++) {
            FileSet *home = set == into ? lone[file->source] : set;
            home = set == lone[file->source] ? into : home;
            vec_push(&by_set[home - sets], *file);
            has_moved |= home != set;
        }
        vec_release(&set->files);
    }
    for (size_t set = 0; set < inputs->files.count; set++)
        sets[set].files = by_set[set];
    free(by_set);
    return has_moved;
}

static bool join_lone_results(Inputs *inputs) {
    FileSet **lone = mem_zeroed(inputs->sources.count, sizeof(FileSet *));
    bool all_have_one = inputs->sources.count;
    for (size_t source = 0; source < inputs->sources.count && all_have_one; source++) {
        lone[source] = lone_result(inputs, source);
        all_have_one = lone[source];
    }
    bool has_moved = all_have_one && swap_into_last(inputs, lone);
    free((void *)lone);
    return has_moved;
}

bool inputs_match_by_contents(Inputs *inputs) {
    bool has_fewer_files = false;
    for (size_t source = 0; source < inputs->sources.count; source++)
        has_fewer_files |= join_sections(inputs, source);
    has_fewer_files |= choose_nsys_reports(inputs);
    drop_absorbed(inputs);
    bool has_moved =
        join_lone_results(inputs) ||
        (inputs->sources.count > 1 && !inputs->rules.only_paired && merge_shards(inputs));
    inputs_index_files(inputs);
    return has_moved || has_fewer_files;
}
