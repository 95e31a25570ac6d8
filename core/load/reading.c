// The part of inputs.h that has the workers read the files, and takes in what they return.
#include "core/base/text.h"
#include "core/load/inputs.h"
#include "core/load/round_record.h"
#include "core/load/sidecar.h"
#include "core/load/tables.h"

// A worker touches only the members from `path` on, so the two threads share nothing that changes.
typedef struct {
    Task task;
    size_t set;
    RunFile *file;
    const char *path;
    const Cancellation *cancellation;
    LoadRules rules;
    size_t round_length;
    ReadOutcome outcome;
    Result *result;
    Error error;
} ReadTask;

// Takes the result, which may be NULL, and gives it as the rules and its round's record have it.
static Result *apply_rules(const LoadRules *rules, size_t round_length, Result *result) {
    if (result && round_length)
        round_record_apply(result, round_length);
    directions_apply(&rules->directions, result);
    return renames_replace(&rules->renames, result);
}

static void run_read(Task *task) {
    ReadTask *read = (ReadTask *)task;
    read->outcome = result_file_load(read->path, &read->rules.reading, read->cancellation,
                                     &read->result, &read->error);
    if (!read->result || !read->result->cells)
        read->result = apply_rules(&read->rules, read->round_length, read->result);
}

static void discard_read(Task *task) {
    result_unref(((ReadTask *)task)->result);
    free(task);
}

void inputs_note_renames(Inputs *inputs, const Result *result) {
    for (const Result *run = result; run; run = run->next_run)
        for (size_t i = 0; i < inputs->rules.renames.count; i++)
            inputs->renames_applied[i] |= run->renames_applied[i];
}

static void wait_for_tables(Inputs *inputs, RunFile *file, const Result *unmade) {
    file->unmade = result_ref(unmade);
    file->is_waiting = true;
    inputs->waiting_count++;
}

// What an earlier reading of the inputs has to offer.
typedef struct {
    Map files;       // by path: each RunFile that gave a result
    bool has_tables; // all as they are now. The roles of one's columns depend on the others.
} Earlier;

static bool is_unchanged(const RunFile *before, const RunFile *file) {
    return before && before->outcome == READ_DONE &&
           (before->stamp == file->stamp || !file_is_rereadable(file->path));
}

static void start_reading(Inputs *inputs, FileSet *set, RunFile *file, const Earlier *earlier,
                          bool is_deferred) {
    const RunFile *before = map_get(&earlier->files, file->path);
    bool is_same = is_unchanged(before, file);
    file->result = before ? result_ref(before->result) : NULL;
    inputs_note_renames(inputs, file->result);
    if (is_same && (earlier->has_tables || before->result->tool != TOOL_PLAIN_TABLE)) {
        file->unmade = result_ref(before->unmade);
        return;
    }
    set->unread++;
    inputs->file_count++;
    inputs->unread_count++;
    if (is_same && before->unmade) {
        wait_for_tables(inputs, file, before->unmade);
        return;
    }
    ReadTask *read = mem_zeroed(1, sizeof *read);
    *read = (ReadTask){{.run = run_read, .discard = discard_read},
                       (size_t)(set - inputs->files.items),
                       file,
                       file->path,
                       .cancellation = &inputs->cancellation,
                       .rules = inputs->rules,
                       .round_length = file->round_length};
    read->rules.reading.is_named =
        !inputs->sources.items[file->source].tree.is_folder && !inputs->rules.only_paired;
    if (is_deferred)
        vec_push(&inputs->deferred, &read->task);
    else
        pool_submit(inputs->pool, &read->task, false);
}

// Where a table is among the inputs.
typedef struct {
    RunFile *file; // which a worker must not touch
    size_t set, round_length;
} TableOrigin;

// Makes the results of all the tables.
typedef struct {
    Task task;
    VEC(TableJob) jobs;
    VEC(TableOrigin) origins; // by job
    const Cancellation *cancellation;
    LoadRules rules;
} TablesTask;

static void run_tables(Task *task) {
    TablesTask *own = (TablesTask *)task;
    tables_make(own->jobs.items, own->jobs.count, &own->rules.reading.tables, own->rules.jobs,
                own->cancellation);
    for (size_t i = 0; i < own->jobs.count; i++)
        own->jobs.items[i].result =
            apply_rules(&own->rules, own->origins.items[i].round_length, own->jobs.items[i].result);
}

static void discard_tables(Task *task) {
    TablesTask *own = (TablesTask *)task;
    for (size_t i = 0; i < own->jobs.count; i++)
        result_unref(own->jobs.items[i].result);
    vec_release(&own->jobs);
    vec_release(&own->origins);
    free(task);
}

// Tables of different names are compared if each source has just one, or if they are variants.
static bool has_one_group_of_tables(const Inputs *inputs) {
    for (size_t source = 0; source < inputs->sources.count; source++) {
        size_t count = 0;
        const Source *own = &inputs->sources.items[source];
        for (FileSet **set = own->sets.items; set < vec_end(&own->sets); set++)
            count += file_set_files(*set, source).items->is_waiting;
        if (count > 1)
            return inputs->rules.reading.tables.versus &&
                   text_is_keyword(inputs->rules.reading.tables.versus, FILE_AXIS);
    }
    return true;
}

static void start_tables(Inputs *inputs) {
    TablesTask *task = mem_zeroed(1, sizeof *task);
    *task = (TablesTask){{.run = run_tables, .discard = discard_tables},
                         .cancellation = &inputs->cancellation,
                         .rules = inputs->rules};
    bool is_one_group = has_one_group_of_tables(inputs);
    for (size_t set = 0; set < inputs->files.count; set++) {
        RunFiles *files = &inputs->files.items[set].files;
        for (RunFile *file = files->items; file < vec_end(files); file++) {
            if (!file->is_waiting)
                continue;
            vec_push(&task->origins, (TableOrigin){file, set, file->round_length});
            vec_push(&task->jobs, (TableJob){file->unmade, .group = is_one_group ? 0 : set});
        }
    }
    inputs->waiting_count = 0;
    pool_submit(inputs->pool, &task->task, false);
}

void inputs_start_deferred(Inputs *inputs) {
    if (inputs->unread_count > inputs->deferred.count + inputs->waiting_count)
        return;
    if (inputs->waiting_count && !inputs->deferred.count)
        start_tables(inputs);
    for (size_t i = 0; i < inputs->deferred.count; i++)
        pool_submit(inputs->pool, inputs->deferred.items[i], false);
    vec_release(&inputs->deferred);
}

static void take_outcome(Inputs *inputs, size_t set, RunFile *file, ReadOutcome outcome,
                         const Result *result, const Error *error) {
    if (file->is_waiting && file_is_rereadable(file->path)) {
        result_unref(file->unmade);
        file->unmade = NULL;
    }
    file->is_waiting = false;
    file->outcome = outcome;
    file->message = result ? NULL : arena_string(&inputs->arena, error->text);
    if (result) {
        result_unref(file->result);
        file->result = result_ref(result);
        inputs_note_renames(inputs, file->result);
    }
    inputs->files.items[set].unread--;
    inputs->unread_count--;
}

size_t inputs_accept(Inputs *inputs, Task *task) {
    if (task->run == run_tables) {
        const TablesTask *own = (TablesTask *)task;
        for (size_t i = 0; i < own->jobs.count; i++) {
            const TableJob *job = &own->jobs.items[i];
            const TableOrigin *origin = &own->origins.items[i];
            take_outcome(inputs, origin->set, origin->file, job->outcome, job->result, &job->error);
        }
        return own->origins.items[0].set;
    }
    const ReadTask *read = (ReadTask *)task;
    if (read->result && read->result->cells)
        wait_for_tables(inputs, read->file, read->result);
    else
        take_outcome(inputs, read->set, read->file, read->outcome, read->result, &read->error);
    return read->set;
}

// Also stamps the files.
static Earlier survey_earlier(Inputs *inputs, const Inputs *old) {
    Earlier earlier = {.has_tables = true};
    Map others = {0};
    for (size_t set = 0; old && set < old->files.count; set++) {
        const RunFiles *files = &old->files.items[set].files;
        for (RunFile *file = files->items; file < vec_end(files); file++) {
            *map_slot(file->result ? &earlier.files : &others, file->path) = file;
            if (file->result && file->result->tool == TOOL_PLAIN_TABLE && !file->unmade)
                earlier.has_tables &=
                    file->stamp == stamp_with_sidecars(file->path); // or it is gone
        }
    }
    for (FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++) {
        for (RunFile *file = set->files.items; file < vec_end(&set->files); file++) {
            const RunFile *before = map_get(&earlier.files, file->path);
            const RunFile *other = map_get(&others, file->path);
            file->stamp = stamp_with_sidecars(file->path);
            earlier.has_tables &=
                is_unchanged(before, file) || (other && other->stamp == file->stamp);
        }
    }
    map_release(&others);
    return earlier;
}

// Set by set, so that the first rows can be shown while other files wait to be read.
static void start_by_set(Inputs *inputs, const Earlier *earlier) {
    for (FileSet *set = inputs->files.items; set < vec_end(&inputs->files); set++)
        for (RunFile *file = set->files.items; file < vec_end(&set->files); file++)
            start_reading(inputs, set, file, earlier, false);
}

// The first rows of a history come from its two latest runs. The others wait, or every worker would
// be in the middle of one when those rows can be made.
static void start_from_latest(Inputs *inputs, const Earlier *earlier) {
    for (size_t run = inputs->sources.count; run-- > 0;) {
        const Source *source = &inputs->sources.items[run];
        for (FileSet **set = source->sets.items; set < vec_end(&source->sets); set++) {
            RunFiles files = file_set_files(*set, run);
            for (RunFile *file = files.items; file < vec_end(&files); file++)
                start_reading(inputs, *set, file, earlier, run + 2 < inputs->sources.count);
        }
    }
}

void inputs_start_reading(Inputs *inputs, const Inputs *earlier) {
    Earlier results = survey_earlier(inputs, earlier);
    (inputs->history.path ? start_from_latest : start_by_set)(inputs, &results);
    map_release(&results.files);
}
