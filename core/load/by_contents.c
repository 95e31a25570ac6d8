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
    for (size_t set = 0; set < inputs->files.count; set++) {
        const RunFiles *files = &inputs->files.items[set].sources[source];
        for (RunFile *file = files->items; file < vec_end(files); file++) {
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
    *leaves = (RunFile){0};
}

static void drop_absorbed(Inputs *inputs, size_t source) {
    for (size_t set = 0; set < inputs->files.count; set++) {
        RunFiles *files = &inputs->files.items[set].sources[source];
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
    drop_absorbed(inputs, source);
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
        drop_absorbed(inputs, source);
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
        Occurrences *occurrences =
            map_object(&merger->by_name, run->benchmarks.items[b].name, sizeof *occurrences);
        if (!occurrences->count)
            vec_push(&merger->names, occurrences);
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
    const Occurrence **by_source =
        map_object(&places->by_key, key, places->source_count * sizeof(void *));
    if (places->by_key.count > places->found.count)
        vec_push(&places->found, by_source);
    const Occurrence **first = &by_source[occurrence->source];
    *first = *first ? *first : occurrence;
    return (*first)->set == occurrence->set;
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

// Merges the file sets that hold the same benchmarks in different sources, where that is
// unambiguous.
static bool merge_shards(Inputs *inputs) {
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

// ---- One result in each source ----

static bool may_be_result(const RunFiles *files) {
    for (size_t run = 0; run < files->count; run++)
        if (files->items[run].outcome != READ_NOT_A_RESULT)
            return true;
    return false;
}

// NULL unless exactly one file of the source is, or may be, a result.
static FileSet *lone_result(const Inputs *inputs, size_t source) {
    FileSet *lone = NULL;
    for (size_t set = 0; set < inputs->files.count; set++) {
        if (!may_be_result(&inputs->files.items[set].sources[source]))
            continue;
        if (lone || !file_set_result(&inputs->files.items[set], source))
            return NULL;
        lone = &inputs->files.items[set];
    }
    return lone;
}

static bool join_lone_results(Inputs *inputs) {
    for (size_t source = 0; source < inputs->sources.count; source++)
        if (!lone_result(inputs, source))
            return false;
    FileSet *into = lone_result(inputs, inputs->sources.count - 1);
    bool has_moved = false;
    for (size_t source = 0; into && source < inputs->sources.count; source++) {
        FileSet *from = lone_result(inputs, source);
        if (!from || from == into)
            continue;
        RunFiles displaced = into->sources[source];
        into->sources[source] = from->sources[source];
        from->sources[source] = displaced;
        has_moved = true;
    }
    return has_moved;
}

bool inputs_match_by_contents(Inputs *inputs) {
    bool has_fewer_files = false;
    for (size_t source = 0; source < inputs->sources.count; source++)
        has_fewer_files |= join_sections(inputs, source);
    has_fewer_files |= choose_nsys_reports(inputs);
    return join_lone_results(inputs) ||
           (inputs->sources.count > 1 && !inputs->rules.only_paired && merge_shards(inputs)) ||
           has_fewer_files;
}
