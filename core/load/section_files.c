#include "core/load/section_files.h"

#include "core/base/file.h"
#include "core/kernels/nsys.h"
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

// The file that stays takes the other's stamp too. Their sum is what a watch compares, and since it
// is no longer that file's own, a reload reads the file again and does not reuse a joined result.
static void absorb(RunFile *stays, RunFile *leaves) {
    stays->stamp += leaves->stamp;
    result_unref(leaves->result);
    free(leaves->path);
    *leaves = (RunFile){0};
}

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
    if (!joined)
        return false;
    result_unref(candidates->file->result);
    candidates->file->result = joined;
    for (size_t i = 1; i < count; i++)
        absorb(candidates->file, candidates[i].file);
    return true;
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
    drop_absorbed(inputs, source);
    return any;
}

bool inputs_join_sections(Inputs *inputs) {
    bool any = false;
    for (size_t source = 0; source < inputs->sources.count; source++)
        any |= join_in_source(inputs, source);
    return any;
}

typedef struct {
    RunFile *file;
    uint64_t folder; // a hash of its path
    NsysOutline outline;
} NsysFile;

typedef VEC(NsysFile) NsysFiles;

static NsysFiles nsys_files_of(const Inputs *inputs, size_t source) {
    NsysFiles found = {0};
    for (size_t set = 0; set < inputs->files.count; set++) {
        const RunFiles *files = &inputs->files.items[set].sources[source];
        for (RunFile *file = files->items; file < vec_end(files); file++) {
            if (file->outcome != READ_DONE || !file->result ||
                file->result->tool != TOOL_NSIGHT_SYSTEMS)
                continue;
            char *folder = path_folder(file->path);
            vec_push(&found, (NsysFile){file, hash_text(0, folder), nsys_outline(file->result)});
            free(folder);
        }
    }
    return found;
}

// The kinds of report that are there, as bits; all bits if there are none.
static unsigned kinds_among(const NsysFiles *files) {
    unsigned kinds = files->count ? 0 : ~0U;
    for (size_t i = 0; i < files->count; i++)
        kinds |= 1U << files->items[i].outline.detail;
    return kinds;
}

static int preference(const NsysFile *file, unsigned common_kinds) {
    NsysDetail detail = file->outline.detail;
    return (int)detail + (common_kinds >> detail & 1 ? NSYS_DETAIL_COUNT : 0);
}

static bool choose_among(const NsysFiles *files, unsigned common_kinds) {
    bool any = false;
    for (const NsysFile *own = files->items; own < vec_end(files); own++) {
        for (const NsysFile *other = files->items; own->file->path && other < vec_end(files);
             other++) {
            if (other->file->path && other->folder == own->folder &&
                preference(other, common_kinds) > preference(own, common_kinds) &&
                nsys_is_same_run(own->outline, other->outline)) {
                absorb(other->file, own->file);
                any = true;
            }
        }
    }
    return any;
}

bool inputs_choose_nsys_reports(Inputs *inputs) {
    NsysFiles *by_source = mem_zeroed(inputs->sources.count, sizeof *by_source);
    unsigned common_kinds = ~0U;
    for (size_t source = 0; source < inputs->sources.count; source++) {
        by_source[source] = nsys_files_of(inputs, source);
        common_kinds &= kinds_among(&by_source[source]);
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
