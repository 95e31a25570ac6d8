#include "core/load/result_file.h"

#include "core/base/text.h"
#include "core/load/format.h"
#include "core/read/decode.h"
#include "core/run/ncu.h"
#include "core/run/origin.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// The arguments of result_file_load, which every step needs.
typedef struct {
    const Cancellation *cancellation;
    Result **result;
    Error *error;
    const ReadOptions *options;
} LoadRequest;

// Reads the first bytes of a file, and returns how many. A pipe is not touched, and gives none.
static size_t read_start(const char *path, char *into, size_t size) {
    int fd = file_is_rereadable(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return 0;
    ssize_t count = fd_read(fd, into, size);
    close(fd);
    return count > 0 ? (size_t)count : 0;
}

// Runs `ncu --import` and parses its output. `name` is what messages call the report, and differs
// from `report` if that is a temporary copy.
static ReadOutcome import_report(const char *name, const char *report, LoadRequest load) {
    Buf csv = {0};
    ReadOutcome outcome = READ_FAILED;
    char *ncu = ncu_find(NULL, load.error);
    if (!ncu || !ncu_export(ncu, report, name != report, load.cancellation, &csv, load.error))
        error_set(load.error, "%s: %s", name, load.error->text);
    else if (!strstr(buf_text(&csv), "Kernel Name"))
        error_set(load.error, "%s: ncu --import found no kernels in it", name);
    else
        outcome = read_result_text(name, buf_text(&csv), csv.length, load.cancellation, load.result,
                                   load.error);
    buf_release(&csv);
    free(ncu);
    return outcome == READ_DONE ? READ_DONE : READ_FAILED;
}

// ncu needs a file, so a report that came through a pipe or gzip is copied to a temporary one.
static ReadOutcome import_report_bytes(const char *path, const Bytes *bytes, LoadRequest load) {
    const char *folder = getenv("TMPDIR");
    char *copy = path_join(folder && *folder ? folder : "/tmp", "nvtui-XXXXXX" NCU_REPORT_SUFFIX);
    int fd = mkstemps(copy, (int)strlen(NCU_REPORT_SUFFIX));
    ReadOutcome outcome = READ_FAILED;
    if (fd >= 0 && fd_write(fd, bytes->data, bytes->length))
        outcome = import_report(path, copy, load);
    else
        error_set(load.error, "%s: cannot copy it to %s for ncu: %s", path, copy, strerror(errno));
    if (fd >= 0) {
        close(fd);
        unlink(copy);
    }
    free(copy);
    return outcome;
}

static ReadOutcome load_bytes(const char *path, LoadRequest load) {
    ReadOutcome outcome = READ_FAILED;
    if (file_is_rereadable(path) &&
        read_trace_file(path, load.cancellation, &outcome, load.result, load.error))
        return outcome;
    Bytes bytes;
    if (!file_read_cancellable(path, load.cancellation, &bytes, load.error))
        return READ_FAILED;
    if (!decode_text(&bytes, load.cancellation, load.error))
        error_set(load.error, "%s: %s", path, load.error->text);
    else if (ncu_is_report(bytes.data, bytes.length))
        outcome = import_report_bytes(path, &bytes, load);
    else
        outcome = read_result_or_table(path, bytes.data, bytes.length, load.options,
                                       load.cancellation, load.result, load.error);
    free(bytes.data);
    return outcome;
}

static void discard_result(LoadRequest load) {
    result_unref(*load.result);
    *load.result = NULL;
}

// Loads the CSV beside a report, which must be an export of Nsight Compute.
static ReadOutcome load_export(const char *path, LoadRequest load) {
    if (load_bytes(path, load) == READ_DONE && (*load.result)->tool != TOOL_NSIGHT_COMPUTE) {
        error_set(load.error, "%s: not an export of Nsight Compute", path);
        discard_result(load);
    }
    return *load.result ? READ_DONE : READ_FAILED;
}

// What is known about the CSV beside a report.
typedef enum {
    EXPORT_ABSENT,
    EXPORT_STALE,   // the origin file says that it was made from another report
    EXPORT_CURRENT, // the origin file says that it was made from this report
    EXPORT_OLDER,   // no origin file describes it, so only the modification times are known
    EXPORT_NEWER,
} ExportStatus;

static ExportStatus export_status(const char *stem, const char *report, const char *csv,
                                  const Cancellation *cancellation) {
    struct stat report_info, csv_info;
    if (stat(csv, &csv_info) != 0 || !S_ISREG(csv_info.st_mode))
        return EXPORT_ABSENT;
    Origin origin;
    bool is_recorded = origin_read(&origin, stem) &&
                       fingerprint_matches(origin.csv, fingerprint_file(csv, cancellation));
    origin_release(&origin);
    if (is_recorded)
        return fingerprint_matches(origin.report, fingerprint_file(report, cancellation))
                   ? EXPORT_CURRENT
                   : EXPORT_STALE;
    return stat(report, &report_info) == 0 && csv_info.st_mtime < report_info.st_mtime
               ? EXPORT_OLDER
               : EXPORT_NEWER;
}

// On entry the error says why the report itself could not be imported. A host without ncu is
// expected to read the export, so that alone is not worth a warning.
static ReadOutcome fall_back_to_export(const char *csv, ExportStatus status, LoadRequest load) {
    Error *error = load.error, csv_error;
    if (status == EXPORT_ABSENT)
        error_set(error, "%s; and there is no %s to read instead", error->text, csv);
    else if (status == EXPORT_STALE)
        error_set(error, "%s; and %s is the export of another report", error->text, csv);
    else if (load_export(csv, (LoadRequest){load.cancellation, load.result, &csv_error,
                                            load.options}) != READ_DONE)
        error_set(error, "%s; and %s", error->text, csv_error.text);
    Result *result = *load.result;
    char *ncu = ncu_find(NULL, &csv_error);
    if (result && status == EXPORT_OLDER)
        problems_add(&result->problems, PROBLEM_INCOMPARABLE, NULL,
                     "%s is older than its report and may be stale, but is read in its place: %s",
                     csv, error->text);
    else if (result && ncu)
        problems_add(&result->problems, PROBLEM_WARNING, NULL,
                     "%s is read in place of its report: %s", csv, error->text);
    free(ncu);
    return result ? READ_DONE : READ_FAILED;
}

// The path of the report's CSV, gzipped if only that form exists. The caller frees it.
static char *export_path(const char *stem) {
    char *gzipped = string_printf("%s.csv.gz", stem), *csv = string_printf("%s.csv", stem);
    bool is_gzipped = access(csv, F_OK) != 0 && access(gzipped, F_OK) == 0;
    free(is_gzipped ? csv : gzipped);
    return is_gzipped ? gzipped : csv;
}

static ReadOutcome load_report(const char *path, LoadRequest load) {
    char *stem = string_printf("%.*s", (int)ncu_report_stem_length(path), path);
    char *csv = export_path(stem);
    ExportStatus status = export_status(stem, path, csv, load.cancellation);
    ReadOutcome outcome =
        status == EXPORT_CURRENT ? load_export(csv, load) : import_report(path, path, load);
    if (outcome != READ_DONE && status != EXPORT_CURRENT)
        outcome = fall_back_to_export(csv, status, load);
    free(csv);
    free(stem);
    return outcome;
}

// Whether ncu can open the file as it is: a report, by its name or first bytes, and not gzipped.
static bool is_report_file(const char *path) {
    char start[8];
    size_t count = read_start(path, start, sizeof start);
    return count && (ncu_is_report(start, count) ||
                     (path[ncu_report_stem_length(path)] && !text_ends_with(path, ".gz")));
}

// For a result that was read from a CSV named by the user.
static void warn_if_stale(Result *result, const Cancellation *cancellation) {
    const char *csv = result->path;
    char *stem = string_printf("%.*s", (int)ncu_stem_length(csv), csv);
    const char *suffix = ncu_report_suffix(stem);
    char *report = suffix ? string_printf("%s%s", stem, suffix) : NULL;
    if (report && export_status(stem, report, csv, cancellation) == EXPORT_STALE)
        problems_add(&result->problems, PROBLEM_INCOMPARABLE, NULL,
                     "%s is stale: %s has changed since it was exported", csv, report);
    free(report);
    free(stem);
}

static bool has_origin(const char *path, size_t stem_length) {
    char *origin = string_printf("%.*s" ORIGIN_SUFFIX, (int)stem_length, path);
    bool found = access(origin, F_OK) == 0;
    free(origin);
    return found;
}

// Gives every state the context's strings as its texts.
static void share_context(Result *result, const cJSON *context) {
    enum { FIELD_LIMIT = 64 };
    Field *fields = arena_zeroed(&result->arena, FIELD_LIMIT, sizeof *fields);
    uint32_t count = 0;
    for (const cJSON *item = context->child; item && count < FIELD_LIMIT; item = item->next)
        if (cJSON_IsString(item))
            fields[count++] = (Field){text_keep_clean(&result->arena, item->string),
                                      text_keep_clean(&result->arena, item->valuestring)};
    for (size_t b = 0; b < result->benchmarks.count; b++) {
        State *states = (State *)result->benchmarks.items[b].states;
        for (size_t s = 0; s < result->benchmarks.items[b].state_count; s++) {
            states[s].texts = fields;
            states[s].text_count = count;
        }
    }
}

// Returns whether the file has a context, and adds it to the result unless that is NULL. Google
// Benchmark writes its context first, so the start of the file is enough.
static bool read_context(const char *path, Result *result) {
    enum { START_SIZE = 1 << 16 };
    char *text = mem_zeroed(START_SIZE + 1, 1);
    read_start(path, text, START_SIZE);
    Json json;
    Error ignored;
    json_init(&json, text, strlen(text), &ignored);
    bool is_first = json_enter(&json, '{', "the file") && json_next_member(&json) &&
                    text_equal(json.key, "context");
    const cJSON *context = is_first ? json_value(&json) : NULL;
    bool found = context && cJSON_IsObject(context);
    if (found && result)
        share_context(result, context);
    json_release(&json);
    free(text);
    return found;
}

// A run that launched no kernels leaves its JSON and its origin file, but no report.
bool is_profile_context(const char *path, bool has_profile) {
    return (has_profile || has_origin(path, strlen(path) - strlen(".json"))) &&
           read_context(path, NULL);
}

// In a folder that `nvtui profile` did not make, the JSON may have been meant as a result, so its
// use as context is worth a warning.
static void add_context(Result *result) {
    size_t stem_length = ncu_stem_length(result->path);
    char *path = string_printf("%.*s.json", (int)stem_length, result->path);
    if (result->path[stem_length] && read_context(path, result) &&
        !has_origin(result->path, stem_length))
        problems_add(&result->problems, PROBLEM_WARNING, NULL,
                     "%s is taken to be from the profiled run, so its times are not compared",
                     path);
    free(path);
}

ReadOutcome result_file_load(const char *path, const ReadOptions *options,
                             const Cancellation *cancellation, Result **result, Error *error) {
    LoadRequest load = {cancellation, result, error, options};
    *result = NULL;
    bool is_report = is_report_file(path);
    ReadOutcome outcome = is_report ? load_report(path, load) : load_bytes(path, load);
    if (*result && (*result)->tool == TOOL_NSIGHT_COMPUTE) {
        if (!is_report)
            warn_if_stale(*result, cancellation);
        add_context(*result);
    }
    if (!is_cancelled(cancellation))
        return outcome;
    // A step that was cut short may have left a partial result or a misleading error.
    discard_result(load);
    error_set(error, "%s: " CANCELLED_MESSAGE, path);
    return READ_FAILED;
}
