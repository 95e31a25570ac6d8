#include "core/load/history.h"

#include "core/base/text.h"
#include "core/load/format.h"
#include "core/read/data_js.h"
#include "core/read/decode.h"
#include "core/read/provenance.h"
#include "core/run/ncu.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>

#define DIGITS "0123456789"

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
    if (done)
        inputs_start(inputs, earlier);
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
                 (FileSet){arena_string(&inputs->arena, data->suites.items[suite]),
                           .sources = arena_zeroed(&inputs->arena, inputs->sources.count,
                                                   sizeof(RunFiles))});
    for (size_t i = 0; i < data->entries.count; i++) {
        DataJsEntry *entry = &data->entries.items[i];
        directions_apply(&inputs->rules.directions, entry->result);
        entry->result = renames_replace(&inputs->rules.renames, entry->result);
        inputs_note_renames(inputs, entry->result);
        vec_push(&inputs->files.items[entry->suite].sources[runs[i]],
                 (RunFile){path, .result = result_ref(entry->result),
                           .stamp = i ? 0 : file_stamp(path)});
    }
}

static bool open_data_js(Inputs *inputs, const char *path, Error *error) {
    if (inputs->history.latest)
        return fail(error,
                    "%s keeps only one number of each result, so %s cannot be matched with it; "
                    "let the action add the run, and leave NEW out",
                    path, inputs->history.latest);
    Bytes bytes;
    DataJs data = {0};
    if (!file_read(path, &bytes, error))
        return false;
    bool done = (decode_text(&bytes, NULL, error) || fail(error, "%s: %s", path, error->text)) &&
                data_js_read(path, bytes.data, bytes.length, &data, error);
    inputs->history.data_js = arena_string(&inputs->arena, path);
    if (done)
        add_suites(inputs, &data, inputs->history.data_js);
    data_js_release(&data);
    free(bytes.data);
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

// What became of the files of one run.
typedef struct {
    size_t results, failures;
} FileCounts;

static FileCounts count_files(const Inputs *inputs, size_t source) {
    FileCounts counts = {.failures = inputs->sources.items[source].tree.problems.count};
    for (size_t set = 0; set < inputs->files.count; set++) {
        const RunFiles *files = &inputs->files.items[set].sources[source];
        for (size_t i = 0; i < files->count; i++) {
            counts.results += files->items[i].result != NULL;
            counts.failures += files->items[i].outcome == READ_FAILED;
        }
    }
    return counts;
}

// The first word of the text that looks like a commit's hash and not like a number; or NULL.
static const char *find_hash(const char *text) {
    for (const char *at = text; at && *at; at++) {
        if (text_starts_with(at, "-g") && commit_hash_length(at + 2)) // as git describe has it
            return at + 2;
        size_t length = at == text || !isalnum((unsigned char)at[-1]) ? commit_hash_length(at) : 0;
        if (length > strspn(at, DIGITS) && length > strcspn(at, DIGITS))
            return at;
    }
    return NULL;
}

// Where no result records its commit, a folder's title or the run's name may.
static void set_provenance(Inputs *inputs, size_t index) {
    Source *source = &inputs->sources.items[index];
    for (size_t set = 0; set < inputs->files.count; set++) {
        const Result *result = file_set_result(&inputs->files.items[set], index);
        if (result && !source->commit && result->commit)
            source->commit = arena_string(&inputs->arena, result->commit);
        if (result && result->date != 0 && (source->date == 0 || result->date < source->date))
            source->date = result->date;
    }
    const char *hash =
        find_hash(find_hash(source->notes.title) ? source->notes.title : path_name(source->name));
    if (hash && !source->commit)
        source->commit =
            arena_take(&inputs->arena, string_printf("%.*s", (int)commit_hash_length(hash), hash));
}

// A source, with its place in the order of the names.
typedef struct {
    const Source *source;
    size_t index;
    bool has_result;
} Place;

typedef VEC(Place) Places;

// A manifest or a folder of pictures is not a run. But a name with a digit is taken for one of the
// series whatever it holds, or a job that wrote nothing would pass a gate on the run before.
static void place_if_run(Inputs *inputs, size_t index, FileCounts counts, Places *places) {
    const Source *source = &inputs->sources.items[index];
    if (counts.results || counts.failures || strpbrk(source->name, DIGITS))
        vec_push(places, (Place){source, index, counts.results});
    else
        problems_add(&inputs->history.problems, PROBLEM_WARNING, NULL,
                     "%s holds no result; passed over", source->path);
}

// Names give an order if each differs from the next in a number that is not part of a hash.
static bool names_give_order(const Places *places) {
    for (size_t i = 1; i < places->count; i++) {
        const char *name = places->items[i - 1].source->name, *hash = find_hash(name), *number;
        text_compare_naturally(name, places->items[i].source->name, &number);
        if (!number || (hash && number >= hash && number < hash + commit_hash_length(hash)))
            return false;
    }
    return true;
}

// An unreadable run has no date. It goes last, since it may be the latest.
static int by_date(const void *a, const void *b) {
    const Place *left = a, *right = b;
    double left_date = left->has_result ? left->source->date : INFINITY;
    double right_date = right->has_result ? right->source->date : INFINITY;
    if (left_date != right_date)
        return left_date < right_date ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

static void order_places(Inputs *inputs, Places *places) {
    if (inputs->history.data_js || names_give_order(places))
        return;
    for (const Place *place = places->items; place < vec_end(places); place++) {
        if (place->has_result && place->source->date == 0) {
            // Unless NEW is given, it is not known which run is to be judged.
            problems_add(&inputs->history.problems,
                         inputs->history.latest ? PROBLEM_WARNING : PROBLEM_INCOMPARABLE, NULL,
                         "the runs are not numbered, and %s records no date, so they are in the "
                         "order of their names",
                         place->source->name);
            return;
        }
    }
    vec_sort(places, by_date);
}

bool history_settle(Inputs *inputs) {
    size_t count = inputs->sources.count, own = count - (inputs->history.latest != NULL);
    Places places = {0};
    for (size_t i = 0; i < count; i++) {
        set_provenance(inputs, i);
        FileCounts counts = count_files(inputs, i);
        inputs->sources.items[i].is_whole = counts.results && !counts.failures;
        if (i < own)
            place_if_run(inputs, i, counts, &places);
    }
    order_places(inputs, &places);
    if (own < count)
        vec_push(&places, (Place){.index = own});
    if (!places.count) // it keeps its sources, for their messages
        return false;
    size_t *order = mem_zeroed(count + 1, sizeof *order);
    bool has_moved = places.count < count;
    for (size_t i = 0; i < places.count; i++) {
        order[i] = places.items[i].index;
        has_moved |= order[i] != i;
    }
    inputs_reorder(inputs, order, places.count);
    free(order);
    vec_release(&places);
    if (!inputs->history.data_js && inputs->files.count > 1)
        has_moved |= inputs_match_by_contents(inputs);
    return has_moved;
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
