#include "core/load/format.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/kernels/kineto.h"
#include "core/kernels/ncu.h"
#include "core/kernels/nsys.h"
#include "core/read/decode.h"
#include "core/run/ncu.h"
#include "core/tabular/table_file.h"

#include <strings.h>

#define NOT_A_RESULT                                                                              \
    "not a result of NVBench, Google Benchmark, pytest-benchmark, Nsight Compute or Systems, or " \
    "the PyTorch profiler"

enum { CSV_HEAD = 1 << 16, OTHER_HEAD = 1 << 12 };

// The length of the extension, in any case, that the name ends with; 0 if it ends otherwise.
static size_t extension_length(const char *name, const char *extension) {
    size_t length = strlen(name), wanted = strlen(extension);
    return length >= wanted && strcasecmp(name + length - wanted, extension) == 0 ? wanted : 0;
}

static size_t csv_extension_length(const char *name) {
    return extension_length(name, ".csv") + extension_length(name, ".csv.gz");
}

bool is_named_json(const char *name) {
    return extension_length(name, ".json") || extension_length(name, ".json.gz");
}

bool is_named_csv(const char *name) {
    return csv_extension_length(name);
}

size_t ncu_report_stem_length(const char *name) {
    static const char *const suffixes[] = {NCU_REPORT_SUFFIX, NCU_COMPRESSED_SUFFIX,
                                           NCU_REPORT_SUFFIX ".gz", ".nsight-cuprof-report"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_ends_with(name, suffixes[i]))
            return strlen(name) - strlen(suffixes[i]);
    return strlen(name);
}

size_t ncu_stem_length(const char *name) {
    return ncu_report_stem_length(name) - csv_extension_length(name);
}

bool ncu_is_report(const char *bytes, size_t length) {
    static const char magic[] = "NVR"; // with its NUL
    return length >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

// The start of a file, gunzipped and decoded as far as that is possible. The caller frees it.
static Bytes read_head(const char *path, size_t size) {
    Stream stream;
    Error ignored;
    stream_open(&stream, path, size);
    Bytes head = {.length = stream.window.length};
    head.data = buf_take(&stream.window);
    stream_close(&stream);
    decode_text(&head, NULL, &ignored);
    return head;
}

static bool looks_like_result(const char *head) {
    return *text_skip_space(head) == '{' &&
           (strstr(head, "\"benchmarks\"") || strstr(head, "\"argv\"") ||
            strstr(head, "\"machine_info\""));
}

// Most CSV files are of other things, so their name is not enough. The output of the profiled
// program comes before an export's header, and can be of any length. A CSV that is empty, or has
// only ncu's errors, is what a failed export leaves, so it is read in order to be reported.
static Contents contents_by_head(const char *path, const Bytes *head, bool is_csv) {
    const char *text = head->data;
    if (is_csv && head->length < CSV_HEAD && !*text_skip_space(text))
        return nsys_names_other_report(path_name(path)) ? HOLDS_NOTHING : HOLDS_EMPTY_TABLE;
    if (looks_like_result(text) || (*text_skip_space(text) == '{' && kineto_starts(text)))
        return HOLDS_JSON;
    if (ncu_is_report(text, head->length) || ncu_table_is_in(text) ||
        (is_csv && (strstr(text, "==PROF== Connected") || strstr(text, "==ERROR== "))))
        return HOLDS_KERNELS;
    if (nsys_table_is_in(text) || (is_csv && nsys_table_why_absent(text)))
        return HOLDS_NSYS_REPORT;
    bool is_table = is_csv || extension_length(path, ".tsv") || extension_length(path, ".tsv.gz");
    // An empty file of records is more likely a log than a table that failed.
    static const char *const records[] = {".jsonl", ".jsonl.gz", ".ndjson"};
    for (size_t i = 0; i < COUNT_OF(records); i++)
        is_table |= extension_length(path, records[i]) && *text_skip_space(text);
    return is_table ? HOLDS_OTHER_TABLE : HOLDS_NOTHING;
}

Contents contents_of(const char *path) {
    if (is_named_json(path))
        return HOLDS_JSON;
    if (path[ncu_report_stem_length(path)])
        return HOLDS_KERNELS;
    Bytes head = read_head(path, is_named_csv(path) ? CSV_HEAD : OTHER_HEAD);
    Contents contents = contents_by_head(path, &head, is_named_csv(path));
    free(head.data);
    return contents;
}

// The readers, in the order in which they are tried. The readers of CSV are first, since the output
// of a profiled program may contain JSON, but they are skipped for text that starts as JSON.
// NVBench's is next: the others parse a whole benchmark to recognise it, and one benchmark of
// NVBench can be the whole file.
enum { CSV_READER_COUNT = 2 };
static Reader *const readers[] = {ncu_read,    nsys_read,   nvbench_read,
                                  gbench_read, pytest_read, kineto_read};

// Finishes the builder. *result is NULL unless the outcome, which is returned, is READ_DONE.
static ReadOutcome keep_result(ReadOutcome outcome, Builder *builder, Result **result) {
    *result = builder_finish_if(builder, outcome == READ_DONE);
    return outcome;
}

static ReadOutcome try_reader(Reader *reader, const char *path, Json *json, Result **result) {
    Builder builder;
    builder_init(&builder, path);
    ReadOutcome outcome = reader(json, &builder);
    if (outcome == READ_NOT_A_RESULT && json->next && !json_fail_on_more_text(json))
        outcome = READ_FAILED; // a result may follow, so the file cannot be passed over
    return keep_result(outcome, &builder, result);
}

// Runs that were appended to one file give their sidecars the same names, so there is no telling
// whose samples a sidecar holds.
static void drop_sidecars(const State *state) {
    for (size_t m = 0; m < state->metric_count; m++) {
        SampleSource *sources = (SampleSource *)state->metrics[m].sources;
        for (SampleKind kind = 0; sources && kind < SAMPLE_KIND_COUNT; kind++)
            sources[kind] = sources[kind].file ? (SampleSource){0} : sources[kind];
    }
}

// Results that have a state in common are runs of one shard.
static void settle_appended(Result *first) {
    Map runs_by_state = {0};
    uint64_t shards = 0;
    for (Result *run = first; run; run = run->next_run) {
        const Result *earlier = run;
        for (size_t b = 0; b < run->benchmarks.count; b++) {
            const Benchmark *benchmark = &run->benchmarks.items[b];
            for (size_t s = 0; s < benchmark->state_count; s++) {
                const State *state = &benchmark->states[s];
                uint64_t scope = hash_text((uint64_t)state->device, benchmark->name);
                const Result *owner =
                    map_first(&runs_by_state, state_hash_key(scope, benchmark, state).text, run);
                earlier = earlier == run ? owner : earlier;
                drop_sidecars(state);
            }
        }
        run->shard = earlier == run ? shards++ : earlier->shard;
    }
    map_release(&runs_by_state);
}

// Reads the results that follow the first in its file, and links them to it.
static ReadOutcome read_appended(Reader *reader, const char *path, Json *json, Result **first) {
    for (Result *last = *first; json->next; last = last->next_run) {
        const char *start = json->at = json->next;
        json->next = NULL;
        ReadOutcome outcome = try_reader(reader, path, json, &last->next_run);
        if (outcome == READ_DONE)
            continue;
        json->value_start = start;
        if (outcome == READ_NOT_A_RESULT)
            json_fail(json, "the JSON that starts here is not a result of the same tool");
        result_unref(*first);
        *first = NULL;
        return READ_FAILED;
    }
    settle_appended(*first);
    return READ_DONE;
}

static bool is_profiler_table(const char *text) {
    return ncu_table_is_in(text) || nsys_table_is_in(text);
}

static const char *why_no_profiler_table(const char *text) {
    const char *reason = ncu_table_why_absent(text);
    return reason ? reason : nsys_table_why_absent(text);
}

// For text that is neither JSON nor an export, a more specific reason than "not a result"; or NULL.
static const char *why_not_a_result(const char *path, const char *text) {
    if (json_starts_at(json_find_start(text)) || is_profiler_table(text))
        return NULL;
    if (extension_length(path, ".nsys-rep") || extension_length(path, ".qdrep"))
        return "a report that only nsys can open; export it with " NSYS_EXPORT_COMMAND;
    const char *reason = why_no_profiler_table(text);
    return reason || !is_named_csv(path)
               ? reason
               : "not an export of Nsight Compute: no header has ID, Kernel Name and a metric";
}

// Each reader gets a copy of the cursor, which must not have been used.
static ReadOutcome read_known_format(const char *path, const Json *cursor, Result **result) {
    const char *text = cursor->start;
    Error *error = cursor->error;
    *result = NULL;
    if (text_skip_space(text) == cursor->end) {
        error_set(error, "%s: the file is empty%s", path,
                  nsys_names_kernel_report(path_name(path))
                      ? ", as nsys leaves it when it recorded no kernels"
                      : "");
        return READ_FAILED;
    }
    const char *reason = why_not_a_result(path, text);
    const char *ncu_error = reason ? strstr(text, "==ERROR== ") : NULL;
    if (ncu_error) {
        error_set(error, "%s: %s; ncu said: %.*s", path, reason, (int)strcspn(ncu_error, "\r\n"),
                  ncu_error);
        return READ_FAILED;
    }
    if (reason) {
        error_set(error, "%s: %s", path, reason);
        return READ_NOT_A_RESULT;
    }
    error_set(error, NOT_A_RESULT);
    ReadOutcome outcome = READ_NOT_A_RESULT;
    size_t first = json_starts_at(text_skip_space(text)) ? CSV_READER_COUNT : 0;
    if (kineto_starts(text)) // the others would parse all its events
        first = COUNT_OF(readers) - 1;
    for (size_t i = first; i < COUNT_OF(readers) && outcome == READ_NOT_A_RESULT; i++) {
        Json json = *cursor;
        json.at = json_find_start(text);
        outcome = try_reader(readers[i], path, &json, result);
        if (outcome == READ_DONE && json.next)
            outcome = read_appended(readers[i], path, &json, result);
        json_release(&json);
    }
    if (outcome != READ_DONE)
        error_set(error, "%s: %s", path, error->text);
    return outcome;
}

ReadOutcome read_result_text(const char *path, const char *text, size_t length,
                             const Cancellation *cancellation, Result **result, Error *error) {
    Json json;
    json_init(&json, text, length, error);
    json.cancellation = cancellation;
    return read_known_format(path, &json, result);
}

// NULL unless the text starts as a trace does.
static Reader *trace_reader_for(const char *head) {
    if (kineto_starts(head))
        return kineto_read;
    return nsys_trace_is_in(head) && !ncu_table_is_in(head) ? nsys_read : NULL;
}

bool read_trace_file(const char *path, const Cancellation *cancellation, ReadOutcome *outcome,
                     Result **result, Error *error) {
    Stream stream;
    stream_open(&stream, path, CSV_HEAD);
    Reader *reader = trace_reader_for(buf_text(&stream.window));
    if (reader) {
        Json json;
        stream_advance(&stream, stream.window.data); // so that no header is cut off
        json_init(&json, stream.window.data, stream.window.length, error);
        json.cancellation = cancellation;
        json.stream = &stream;
        json.at = json_find_start(json.start);
        error_set(error, NOT_A_RESULT);
        Builder builder;
        builder_init(&builder, path);
        *outcome = reader(&json, &builder);
        *outcome = keep_result(*stream.failure.text ? READ_FAILED : *outcome, &builder, result);
        if (*outcome != READ_DONE)
            error_set(error, "%s: %s", path,
                      *stream.failure.text ? stream.failure.text : error->text);
        json_release(&json);
    }
    stream_close(&stream);
    return reader;
}

// A damaged result must not be passed over as a table that has other columns.
static bool may_be_plain_table(const char *path, const char *text) {
    if (table_is_json(text))
        return !looks_like_result(json_find_start(text)) && !kineto_starts(text);
    return *text_skip_space(text) && *text_skip_space(text) != '{' && !is_named_json(path) &&
           !is_profiler_table(text) && !why_no_profiler_table(text);
}

static void advise_on_table(const char *path, const char *text, bool has_values, Error *error) {
    Buf columns = {0}, options = {0};
    bool is_table = table_describe(text, false, &columns, &options);
    if (is_table && has_values)
        error_set(error, "%s: it has no column that --value names; its columns are %s", path,
                  buf_text(&columns));
    else if (is_table)
        error_set(error,
                  "%s: not a result of a known tool, but a table with the columns "
                  "%s; name those that hold measurements, as with%s",
                  path, buf_text(&columns), buf_text(&options));
    buf_release(&columns);
    buf_release(&options);
}

ReadOutcome read_result_or_table(const char *path, const char *text, size_t length,
                                 const ReadOptions *options, const Cancellation *cancellation,
                                 Result **result, Error *error) {
    Json json;
    json_init(&json, text, length, error);
    json.cancellation = cancellation;
    json.only_gpu_time = options->only_gpu_time;
    ReadOutcome known = read_known_format(path, &json, result);
    bool has_values = options->tables.values.count;
    if (known == READ_DONE || !(has_values || options->is_named) || !may_be_plain_table(path, text))
        return known;
    Error own;
    json.error = &own;
    Builder builder;
    builder_init(&builder, path);
    ReadOutcome outcome =
        keep_result(table_read(&json, &options->tables, &builder), &builder, result);
    json_release(&json);
    if (outcome == READ_FAILED ||
        (outcome == READ_NOT_A_RESULT && has_values && !table_is_json(text)))
        error_set(error, "%s: %s", path, own.text);
    if (outcome != READ_NOT_A_RESULT)
        return outcome;
    advise_on_table(path, text, has_values, error);
    return has_values && !is_named_json(path) ? outcome : known;
}

bool describe_table_file(const char *path, bool unless_known, Buf *columns, Buf *options) {
    if (!file_is_rereadable(path))
        return false;
    Bytes head = read_head(path, CSV_HEAD);
    bool is_table = may_be_plain_table(path, head.data) &&
                    table_describe(head.data, unless_known, columns, options);
    free(head.data);
    return is_table;
}
