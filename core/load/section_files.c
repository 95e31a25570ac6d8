#include "core/load/section_files.h"

#include "core/base/file.h"
#include "core/kernels/roofline.h"
#include "core/kernels/sections.h"

#include <string.h>

typedef struct {
    RunFile *file;
    uint64_t key; // of its folder and its launches
    bool is_timed;
} Candidate;

typedef VEC(Candidate) Candidates;

static void offer(Candidates *candidates, RunFile *file) {
    const NcuProfile *profile =
        file->result && file->outcome == READ_DONE ? file->result->profile : NULL;
    if (!profile)
        return;
    char *folder = path_folder(file->path);
    vec_push(candidates,
             (Candidate){file, hash_text(ncu_sequence_hash(profile), folder),
                         map_get(&profile->launches.counters_by_name, DURATION_COUNTER)});
    free(folder);
}

static int by_key_with_timed_first(const void *a, const void *b) {
    const Candidate *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->is_timed != right->is_timed ? right->is_timed - left->is_timed
                                             : strcmp(left->file->path, right->file->path);
}

// The first file takes the others' stamps too. Their sum is what a watch compares, and since it is
// no longer that file's own, a reload reads the file again and does not reuse the joined result.
static bool join(const Candidate *candidates, size_t count, const Renames *renames) {
    Results results = {0};
    for (size_t i = 0; i < count; i++)
        vec_push(&results, candidates[i].file->result);
    Result *joined = ncu_join_results(results.items, count);
    vec_release(&results);
    if (joined && renames->count) {
        Result *as_read = joined;
        joined = renames_apply(renames, as_read);
        result_unref(as_read);
    }
    for (size_t i = 0; joined && i < count; i++) {
        RunFile *file = candidates[i].file;
        result_unref(file->result);
        file->result = i ? NULL : joined;
        if (i) {
            candidates->file->stamp += file->stamp;
            free(file->path);
            file->path = NULL;
        }
    }
    return joined;
}

static void drop_joined(RunFiles *files) {
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].path)
            files->items[kept++] = files->items[i];
    files->count = kept;
}

static bool join_in_source(Inputs *inputs, size_t source) {
    Candidates found = {0};
    for (size_t set = 0; set < inputs->files.count; set++) {
        RunFiles *files = &inputs->files.items[set].sources[source];
        for (size_t run = 0; run < files->count; run++)
            offer(&found, &files->items[run]);
    }
    vec_sort(&found, by_key_with_timed_first);
    bool any = false;
    for (size_t start = 0, end = 0; start < found.count; start = end) {
        while (end < found.count && found.items[end].key == found.items[start].key)
            end++;
        any |= end - start > 1 && join(found.items + start, end - start, &inputs->rules.renames);
    }
    vec_release(&found);
    for (size_t set = 0; any && set < inputs->files.count; set++)
        drop_joined(&inputs->files.items[set].sources[source]);
    return any;
}

bool inputs_join_sections(Inputs *inputs) {
    bool any = false;
    for (size_t source = 0; source < inputs->sources.count; source++)
        any |= join_in_source(inputs, source);
    return any;
}
