#include "core/read/reader.h"

#include "core/base/text.h"
#include "core/load/contents.h"
#include "core/read/decode.h"
#include "core/read/formats.h"
#include "core/read/ncu_context.h"
#include "core/read/ncu_report.h"
#include "core/read/ncu_table.h"

#include <string.h>

// The reader of CSV comes first, since the output of a profiled program may have JSON in it, but
// is passed over for text that starts as JSON. NVBench's comes next: the others parse a whole
// benchmark to recognise it, and one of NVBench's can be the whole file.
static Reader *const readers[] = {ncu_read, nvbench_read, gbench_read, pytest_read};

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\r\n");
}

// Tells JSON from log lines such as "[info] ..." and "{run 1}".
static bool starts_json(const char *text) {
    return (*text == '{' || *text == '[') &&
           strchr(*text == '{' ? "\"}" : "\"{[]", *skip_space(text + 1));
}

// A result that was captured from standard output has log lines before it.
static const char *find_json(const char *text) {
    const char *first = skip_space(text);
    if (starts_json(first))
        return first;
    for (const char *line = strstr(text, "\n{"); line; line = strstr(line + 1, "\n{"))
        if (starts_json(line + 1))
            return line + 1;
    return first;
}

static ReadOutcome try_reader(Reader *reader, const char *path, Json *json, Result **result) {
    Builder builder;
    builder_init(&builder, path);
    json->at = find_json(json->start);
    ReadOutcome outcome = reader(json, &builder);
    *result = builder_finish(&builder);
    if (outcome != READ_DONE) {
        result_free(*result);
        *result = NULL;
    }
    return outcome;
}

// Why a text that is neither JSON nor an export is no result, if there is more to say than that.
static const char *excuse_for(const char *path, const char *text) {
    if (starts_json(find_json(text)) || ncu_table_is_in(text))
        return NULL;
    const char *excuse = ncu_table_excuse(text);
    return excuse || !is_named_csv(path)
               ? excuse
               : "not an export of Nsight Compute: no header has ID, Kernel Name and a metric";
}

ReadOutcome read_result_text(const char *path, const char *text, size_t length, Result **result,
                             Error *error) {
    *result = NULL;
    if (skip_space(text) == text + length) {
        error_set(error, "%s: the file is empty", path);
        return READ_FAILED;
    }
    const char *excuse = excuse_for(path, text);
    if (excuse) {
        error_set(error, "%s: %s", path, excuse);
        return READ_NOT_A_RESULT;
    }
    error_set(error,
              "not a result of NVBench, Google Benchmark, pytest-benchmark or Nsight Compute");
    ReadOutcome outcome = READ_NOT_A_RESULT;
    size_t first = starts_json(skip_space(text)) ? 1 : 0;
    for (size_t i = first; i < COUNT_OF(readers) && outcome == READ_NOT_A_RESULT; i++) {
        Json json;
        json_init(&json, text, length, error);
        outcome = try_reader(readers[i], path, &json, result);
        json_release(&json);
    }
    if (outcome != READ_DONE)
        error_set(error, "%s: %s", path, error->text);
    return outcome;
}

static ReadOutcome read_bytes(const char *path, Result **result, Error *error) {
    *result = NULL;
    Bytes bytes;
    if (!file_read(path, &bytes, error))
        return READ_FAILED;
    ReadOutcome outcome = READ_FAILED;
    if (!decode_text(&bytes, error))
        error_set(error, "%s: %s", path, error->text);
    else if (ncu_is_report(bytes.data, bytes.length))
        outcome = ncu_report_read_bytes(path, &bytes, result, error);
    else
        outcome = read_result_text(path, bytes.data, bytes.length, result, error);
    free(bytes.data);
    return outcome;
}

ReadOutcome read_export_file(const char *path, Result **result, Error *error) {
    if (read_bytes(path, result, error) == READ_DONE && (*result)->tool != TOOL_NSIGHT_COMPUTE) {
        error_set(error, "%s: not an export of Nsight Compute", path);
        result_free(*result);
        *result = NULL;
    }
    return *result ? READ_DONE : READ_FAILED;
}

ReadOutcome read_result_file(const char *path, Result **result, Error *error) {
    *result = NULL;
    bool is_report = ncu_is_report_file(path);
    ReadOutcome outcome =
        is_report ? ncu_report_read(path, result, error) : read_bytes(path, result, error);
    if (*result && (*result)->tool == TOOL_NSIGHT_COMPUTE) {
        if (!is_report)
            ncu_check_export(*result);
        ncu_add_context(*result);
    }
    return outcome;
}
