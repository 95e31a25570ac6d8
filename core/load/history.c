#include "core/load/history.h"

#include "core/base/text.h"
#include "core/load/format.h"
#include "core/load/run_links.h"
#include "core/read/data_js.h"
#include "core/read/decode.h"
#include "core/run/ncu.h"

#include <dirent.h>
#include <errno.h>
#include <time.h>

static int by_name(const void *a, const void *b) {
    const char *left = *(char *const *)a, *right = *(char *const *)b;
    int order = text_compare_naturally(left, right, NULL);
    return order ? order : strcmp(left, right);
}

// A profiler's export is read through the report beside it.
static bool has_report(const char *path) {
    char *stem = string_printf("%.*s", (int)ncu_stem_length(path), path);
    bool found = is_named_csv(path) && ncu_report_suffix(stem);
    free(stem);
    return found;
}

// A broken link and an empty file count, since they are what a failed job leaves.
static bool may_be_run(const char *path) {
    const char *name = path_name(path);
    struct stat info;
    if (*name == '.' || tree_skips_name(name))
        return false;
    if (stat(path, &info) != 0 || S_ISDIR(info.st_mode))
        return true;
    return S_ISREG(info.st_mode) && !has_report(path) &&
           (contents_of(path) != HOLDS_NOTHING || (!info.st_size && is_named_csv(name)));
}

// The paths of the folder's runs, in order, and then the latest even if the folder has it too.
static bool list_runs(const char *folder, const char *latest, Strings *paths, Error *error) {
    DIR *stream = opendir(folder);
    if (!stream)
        return fail(error, "%s: %s", folder, strerror(errno));
    for (const struct dirent *entry; (entry = readdir(stream));) {
        char *path = path_join(folder, entry->d_name);
        if (may_be_run(path) && !same_file_at(path, latest))
            vec_push(paths, path);
        else
            free(path);
    }
    closedir(stream);
    vec_sort(paths, by_name);
    if (latest)
        vec_push(paths, mem_string(latest));
    return true;
}

// A run of the folder that cannot be listed is a gap. The latest was named, so that is an error.
static bool add_runs(Inputs *inputs, const Strings *paths, Error *error) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = arena_string(&inputs->arena, paths->items[i]);
        bool is_new = inputs->history.latest && i + 1 == paths->count;
        bool is_listed = inputs_add_source(inputs, path, error);
        Source *source = vec_last(&inputs->sources);
        if (!is_listed && is_new)
            return false;
        if (!is_listed)
            problems_add_error(&source->tree.problems, PROBLEM_UNREADABLE, path, error->text, "");
        source->is_new = is_new;
        source->name = text_keep_clean(&inputs->arena, is_new ? path : path_name(path));
    }
    return true;
}

static bool open_folder(Inputs *inputs, const Inputs *earlier, Error *error) {
    Strings paths = {0};
    bool done =
        list_runs(inputs->history.path, inputs->history.latest, &paths, error) &&
        (paths.count || fail(error, "%s has no runs: no result file, folder or " DATA_JS_NAME,
                             inputs->history.path)) &&
        add_runs(inputs, &paths, error);
    if (done) {
        history_drop_links(inputs);
        inputs_start(inputs, earlier);
    }
    strings_release(&paths);
    return done;
}

// Each suite is a job of its own. Its entry joins the latest run of the same commit, unless the
// suite is already in that run or in a later one. Returns the run of each entry.
static const size_t *add_entry_runs(Inputs *inputs, const DataJs *data, const char *path) {
    size_t *runs = arena_zeroed(&inputs->arena, data->entries.count, sizeof *runs);
    size_t *next_runs = arena_zeroed(&inputs->arena, data->suites.count, sizeof *next_runs);
    Map by_commit = {0}; // one more than the commit's latest run
    for (size_t i = 0; i < data->entries.count; i++) {
        const DataJsEntry *entry = &data->entries.items[i];
        const char *commit = entry->result->commit;
        size_t *end = map_object(&by_commit, commit ? commit : "", sizeof *end);
        if (*end <= next_runs[entry->suite]) {
            *end = inputs->sources.count + 1;
            Label name = commit ? label_printf("%.7s", commit) : label_printf("entry %zu", *end);
            vec_push(&inputs->sources,
                     (Source){path, .name = arena_string(&inputs->arena, name.text)});
        }
        runs[i] = *end - 1;
        next_runs[entry->suite] = *end;
    }
    map_release(&by_commit);
    return runs;
}

// A suite takes the place of a file.
static void add_suites(Inputs *inputs, DataJs *data, const char *path) {
    const size_t *runs = add_entry_runs(inputs, data, path);
    for (size_t suite = 0; suite < data->suites.count; suite++)
        vec_push(&inputs->files,
                 (FileSet){.name = arena_string(&inputs->arena, data->suites.items[suite])});
    for (size_t i = 0; i < data->entries.count; i++) {
        DataJsEntry *entry = &data->entries.items[i];
        directions_apply(&inputs->rules.directions, entry->result);
        entry->result = renames_replace(&inputs->rules.renames, entry->result);
        inputs_note_renames(inputs, entry->result);
        vec_push(&inputs->files.items[entry->suite].files,
                 (RunFile){path, runs[i], .result = result_ref(entry->result),
                           .stamp = i ? 0 : file_stamp(path)});
    }
    inputs_index_files(inputs);
}

static bool read_data_js(const char *path, DataJs *data, Error *error) {
    Bytes bytes;
    if (!file_read(path, &bytes, error))
        return false;
    ReadOutcome outcome = READ_FAILED;
    if (decode_text(&bytes, NULL, error))
        outcome = data_js_read(path, bytes.data, bytes.length, data, error);
    else
        error_set(error, "%s: %s", path, error->text);
    free(bytes.data);
    if (outcome == READ_NOT_A_RESULT)
        error_set(error,
                  "%s is not a history: --history takes a folder with a file or a folder for each "
                  "run, or the " DATA_JS_NAME " of github-action-benchmark",
                  path);
    return outcome == READ_DONE;
}

static bool open_data_js(Inputs *inputs, const char *path, Error *error) {
    DataJs data = {0};
    bool done = read_data_js(path, &data, error);
    if (done && inputs->history.latest)
        done =
            fail(error,
                 "%s has the action's own names for benchmarks, so %s cannot be matched with it; "
                 "let the action add the run, and leave NEW out",
                 path, inputs->history.latest);
    inputs->history.data_js = arena_string(&inputs->arena, path);
    if (done)
        add_suites(inputs, &data, inputs->history.data_js);
    data_js_release(&data);
    return done;
}

Inputs *history_open(const char *path, const char *latest, LoadRules rules, const Inputs *earlier,
                     Pool *pool, Error *error) {
    Inputs *inputs = inputs_new(rules, pool, error);
    if (!inputs)
        return NULL;
    inputs->history.path = path;
    inputs->history.latest = latest;
    struct stat info;
    char *inside = path_join(path, DATA_JS_NAME);
    bool is_file = text_equal(path, "-") || (stat(path, &info) == 0 && !S_ISDIR(info.st_mode));
    bool done = is_file || stat(inside, &info) == 0
                    ? open_data_js(inputs, is_file ? path : inside, error)
                    : open_folder(inputs, earlier, error);
    free(inside);
    if (!done)
        inputs_free(inputs);
    return done ? inputs : NULL;
}

// In seconds; 0 with a single entry.
static double longest_pause(const Inputs *inputs, const FileSet *suite) {
    double longest = 0, previous = 0;
    for (const RunFile *file = suite->files.items; file < vec_end(&suite->files); file++) {
        double date = inputs->sources.items[file->source].date;
        longest = previous != 0 ? greater(longest, date - previous) : longest;
        previous = date;
    }
    return longest;
}

size_t suite_last_run(const FileSet *suite) {
    return suite->files.count ? vec_last(&suite->files)->source : 0;
}

static bool has_all_benchmarks(const Result *result, const Result *wanted) {
    Map names = {0};
    for (size_t i = 0; i < result->benchmarks.count; i++)
        map_claim(&names, result->benchmarks.items[i].name);
    bool has_all = true;
    for (size_t i = 0; i < wanted->benchmarks.count && has_all; i++)
        has_all = !map_claim(&names, wanted->benchmarks.items[i].name);
    map_release(&names);
    return has_all;
}

// Whether another suite began after this one's last entry, with all the benchmarks of that entry.
static bool suite_was_renamed(const Inputs *inputs, const FileSet *suite) {
    for (const FileSet *other = inputs->files.items; other < vec_end(&inputs->files); other++)
        if (suite->files.count && file_set_span(other).first > suite_last_run(suite) &&
            has_all_benchmarks(other->files.items->result, vec_last(&suite->files)->result))
            return true;
    return false;
}

// The silence starts with the first run that the suite missed, since a whole project may pause.
// A date in the future does not lengthen it.
bool suite_has_stopped(const Inputs *inputs, const FileSet *suite) {
    enum { LEAST_MISSED_RUNS = 3, LEAST_SILENCE = 30 * 24 * 60 * 60 };
    size_t first_missed = suite_last_run(suite) + 1;
    if (inputs->sources.count - first_missed < LEAST_MISSED_RUNS)
        return false;
    double end = lesser(vec_last(&inputs->sources)->date, (double)time(NULL));
    double silence = end - inputs->sources.items[first_missed].date;
    return silence > 2 * longest_pause(inputs, suite) &&
           (silence > LEAST_SILENCE || suite_was_renamed(inputs, suite));
}

uint64_t history_stamp_on_disk(const Inputs *inputs) {
    if (inputs->history.data_js)
        return file_stamp(inputs->history.data_js);
    Strings paths = {0};
    Error ignored; // a folder that has gone has no files
    uint64_t stamp = 0;
    list_runs(inputs->history.path, inputs->history.latest, &paths, &ignored);
    for (size_t i = 0; i < paths.count; i++)
        stamp += source_stamp_on_disk(inputs, paths.items[i]);
    strings_release(&paths);
    return stamp;
}
