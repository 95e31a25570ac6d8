#include "core/load/inputs.h"

#include "core/base/join.h"
#include "core/base/text.h"
#include "core/load/round_record.h"
#include "core/load/sidecar.h"

static void add_file_set(Inputs *inputs, const JoinEntry *entry) {
    for (size_t source = 0; inputs->rules.only_paired && source < inputs->sources.count; source++)
        if (!join_item(entry, source))
            return;
    const TreeResult *last = join_item(entry, entry->span.end - 1);
    FileSet set = {.name = text_keep_clean(&inputs->arena, last->name)};
    for (size_t source = entry->span.first; source < entry->span.end; source++) {
        const TreeResult *result = join_item(entry, source);
        for (size_t run = 0; result && run < result->runs.count; run++)
            vec_push(&set.files,
                     (RunFile){arena_string(&inputs->arena, result->runs.items[run]->path), source,
                               .round_length = tree_file_round_length(result->runs.items[run])});
    }
    vec_push(&inputs->files, set);
}

static int by_source_and_order(const void *a, const void *b) {
    const RunFile *left = a, *right = b;
    if (left->source != right->source)
        return left->source < right->source ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

void inputs_index_files(Inputs *inputs) {
    for (size_t source = 0; source < inputs->sources.count; source++)
        inputs->sources.items[source].sets.count = 0;
    for (FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        for (size_t i = 0; i < set->files.count; i++) {
            Source *source = &inputs->sources.items[set->files.items[i].source];
            if (!source->sets.count || *vec_last(&source->sets) != set)
                vec_push(&source->sets, set);
            set->files.items[i].order = i;
        }
        vec_sort(&set->files, by_source_and_order);
    }
}

static TreeResults renamed_results(Inputs *inputs, Tree *tree) {
    TreeResults results = tree_results(tree);
    for (TreeResult *result = results.items; result < vec_end(&results); result++) {
        char *name =
            renames_apply_to_file(&inputs->rules.renames, result->name, inputs->renames_applied);
        tree_result_rename(tree, result, name);
        free(name);
    }
    return results;
}

// Files that were each given by their own path belong together whatever their names. So do those of
// a history, often named by date, unless a run of several files has one that another run has too.
static bool matches_by_name(const Inputs *inputs, const TreeResults *results) {
    bool by_name = false;
    Map first_with_key = {0};
    for (size_t source = 0; source < inputs->sources.count; source++) {
        by_name |= !inputs->history.path && inputs->sources.items[source].tree.is_folder;
        for (size_t i = 0; i < results[source].count; i++) {
            void **first = map_slot(&first_with_key, results[source].items[i].key);
            by_name |= *first && (results[source].count > 1 || ((TreeResults *)*first)->count > 1);
            *first = *first ? *first : (void *)&results[source];
        }
    }
    map_release(&first_with_key);
    return by_name;
}

static void match_files(Inputs *inputs) {
    size_t count = inputs->sources.count;
    TreeResults *results = mem_zeroed(count, sizeof *results);
    for (size_t source = 0; source < count; source++)
        results[source] = renamed_results(inputs, &inputs->sources.items[source].tree);
    bool by_name = matches_by_name(inputs, results);
    Join join = {.list_count = count};
    for (size_t source = count; source-- > 0;)
        for (size_t i = 0; i < results[source].count; i++)
            join_add(&join, source, by_name ? results[source].items[i].key : "",
                     &results[source].items[i]);
    for (size_t i = 0; i < join.entries.count; i++)
        add_file_set(inputs, join.entries.items[i]);
    join_release(&join);
    for (size_t source = 0; source < count; source++)
        tree_results_release(&results[source]);
    free(results);
}

static TreeScan scan_for(const Inputs *inputs) {
    return inputs->rules.only_paired                   ? SCAN_FLAT
           : inputs->rules.reading.tables.values.count ? SCAN_WITH_TABLES
                                                       : SCAN_RESULTS;
}

bool inputs_add_source(Inputs *inputs, const char *path, Error *error) {
    vec_push(&inputs->sources, (Source){.path = path});
    Source *source = vec_last(&inputs->sources);
    if (!tree_scan(&source->tree, path, scan_for(inputs), error))
        return false;
    if (source->tree.is_folder)
        source->notes = folder_notes_read(path);
    return true;
}

Inputs *inputs_new(LoadRules rules, Pool *pool, Error *error) {
    Inputs *inputs = mem_zeroed(1, sizeof *inputs);
    *inputs = (Inputs){.rules = rules, .pool = pool};
    inputs->renames_applied = arena_zeroed(&inputs->arena, rules.renames.count, sizeof(bool));
    if (cancellation_init(&inputs->cancellation, error))
        return inputs;
    inputs_free(inputs);
    return NULL;
}

void inputs_start(Inputs *inputs, const Inputs *earlier) {
    match_files(inputs);
    inputs_index_files(inputs);
    inputs_start_reading(inputs, earlier);
}

Inputs *inputs_open(const char *const *paths, size_t path_count, LoadRules rules,
                    const Inputs *earlier, Pool *pool, Error *error) {
    Inputs *inputs = inputs_new(rules, pool, error);
    if (!inputs)
        return NULL;
    for (size_t i = 0; i < path_count; i++) {
        if (!inputs_add_source(inputs, paths[i], error)) {
            inputs_free(inputs);
            return NULL;
        }
    }
    inputs_start(inputs, earlier);
    return inputs;
}

void inputs_cancel(Inputs *inputs) {
    cancellation_request(&inputs->cancellation);
}

// `places` has each source's new index, or SIZE_MAX if its files are to be released.
static void renumber_files(Inputs *inputs, RunFiles *files, const size_t *places) {
    size_t kept = 0;
    for (RunFile *file = files->items; file < vec_end(files); file++) {
        file->source = places[file->source];
        if (file->source != SIZE_MAX) {
            files->items[kept++] = *file;
            continue;
        }
        inputs->history.dropped_stamp += file->stamp;
        result_unref(file->result);
        result_unref(file->unmade);
        result_unref(file->as_shard);
    }
    files->count = kept;
}

static void release_source(Source *source) {
    tree_release(&source->tree);
    folder_notes_release(&source->notes);
    vec_release(&source->sets);
}

void inputs_reorder(Inputs *inputs, const size_t *order, size_t count) {
    size_t total = inputs->sources.count, *places = mem_zeroed(total, sizeof *places);
    Source *all = inputs->sources.items, *kept = mem_zeroed(count, sizeof *kept);
    for (size_t source = 0; source < total; source++)
        places[source] = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        places[order[i]] = i;
        kept[i] = all[order[i]];
    }
    for (size_t source = 0; source < total; source++)
        if (places[source] == SIZE_MAX)
            release_source(&all[source]);
    for (size_t i = 0; i < count; i++)
        all[i] = kept[i];
    inputs->sources.count = count;
    for (size_t set = 0; set < inputs->files.count; set++)
        renumber_files(inputs, &inputs->files.items[set].files, places);
    inputs_index_files(inputs);
    free(kept);
    free(places);
}

void inputs_free(Inputs *inputs) {
    if (!inputs)
        return;
    for (size_t i = 0; i < inputs->deferred.count; i++)
        inputs->deferred.items[i]->discard(inputs->deferred.items[i]);
    vec_release(&inputs->deferred);
    inputs_reorder(inputs, NULL, 0);
    for (size_t set = 0; set < inputs->files.count; set++) {
        vec_release(&inputs->files.items[set].files);
        strings_release(&inputs->files.items[set].merged_names);
    }
    vec_release(&inputs->files);
    vec_release(&inputs->sources);
    problems_release(&inputs->history.problems);
    arena_release(&inputs->arena);
    cancellation_release(&inputs->cancellation);
    free(inputs);
}

static int by_source(const void *source, const void *file) {
    size_t left = *(const size_t *)source, right = ((const RunFile *)file)->source;
    return (left > right) - (left < right);
}

RunFiles file_set_files(const FileSet *set, size_t source) {
    size_t first = vec_lower_bound(&set->files, &source, by_source), end = first;
    while (end < set->files.count && set->files.items[end].source == source)
        end++;
    return end > first ? (RunFiles){set->files.items + first, .count = end - first} : (RunFiles){0};
}

RunRange file_set_span(const FileSet *set) {
    if (!set->files.count)
        return (RunRange){0};
    return (RunRange){set->files.items->source, vec_last(&set->files)->source + 1};
}

Results file_set_runs(const FileSet *set, size_t source) {
    RunFiles files = file_set_files(set, source);
    Results runs = {0};
    for (size_t i = 0; i < files.count; i++) {
        const RunFile *file = &files.items[i];
        for (const Result *run = file->as_shard ? file->as_shard : file->result; run;
             run = run->next_run)
            vec_push(&runs, run);
    }
    return runs;
}

Results inputs_first_runs(const Inputs *inputs, size_t source) {
    Results firsts = {0};
    const Source *own = &inputs->sources.items[source];
    for (FileSet **set = own->sets.items; set < vec_end(&own->sets); set++) {
        Results runs = file_set_runs(*set, source);
        for (size_t i = 0; i < runs.count; i++) {
            size_t first = 0;
            while (runs.items[first]->shard != runs.items[i]->shard)
                first++;
            if (first == i)
                vec_push(&firsts, runs.items[i]);
        }
        vec_release(&runs);
    }
    return firsts;
}

const Result *file_set_result(const FileSet *set, size_t source) {
    RunFiles files = file_set_files(set, source);
    for (size_t run = 0; run < files.count; run++)
        if (files.items[run].result)
            return files.items[run].result;
    return NULL;
}

// A set that was merged from shards has several files in a round, so rounds are counted by folder.
size_t file_set_lost_rounds(const Inputs *inputs, const FileSet *set, size_t source) {
    RunFiles files = file_set_files(set, source);
    const Tree *tree = &inputs->sources.items[source].tree;
    if (!files.count || !files.items->round_length)
        return 0;
    Map present = {0};
    for (const RunFile *file = files.items; file < vec_end(&files); file++) {
        if (!file->round_length)
            continue;
        char *round = string_printf("%.*s", (int)file->round_length - 1, file->path);
        map_first(&present, round, file);
        free(round);
    }
    char *name = text_printf_clean("%s", files.items->path + files.items->round_length);
    size_t explained = present.count;
    for (size_t i = 0; i < tree->partial_rounds.count; i++)
        explained += !map_get(&present, tree->partial_rounds.items[i]) &&
                     !round_expects_file(tree->partial_rounds.items[i], name);
    free(name);
    map_release(&present);
    return tree->round_count > explained ? tree->round_count - explained : 0;
}

bool file_set_has_result(const FileSet *set) {
    for (const RunFile *file = set->files.items; file < vec_end(&set->files); file++)
        if (file->result)
            return true;
    return false;
}

bool run_file_is_unreadable(const Inputs *inputs, const FileSet *set, const RunFile *file) {
    return file->outcome == READ_FAILED ||
           (file->outcome == READ_NOT_A_RESULT &&
            (!inputs->sources.items[file->source].tree.is_folder || inputs->rules.only_paired ||
             file_set_has_result(set)));
}

bool file_set_is_comparable(const FileSet *set) {
    if (set->unread)
        return false;
    for (const RunFile *file = set->files.items; file < vec_end(&set->files); file++)
        if (!file->result && !file_set_result(set, file->source))
            return false;
    return set->files.count;
}

uint64_t source_stamp_on_disk(const Inputs *inputs, const char *path) {
    uint64_t stamp = 0;
    Tree tree;
    Error ignored; // a source that has gone has no files
    tree_scan(&tree, path, scan_for(inputs), &ignored);
    for (size_t i = 0; i < tree.files.count; i++)
        stamp += stamp_with_sidecars(tree.files.items[i].path);
    tree_release(&tree);
    return stamp;
}
