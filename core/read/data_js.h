// The data.js in which github-action-benchmark keeps a project's history: suites, each with an
// entry for every time that it ran, and in each entry a number for every repetition of a benchmark.
#pragma once

#include "core/model/result.h"
#include "core/read/reader.h"

#define DATA_JS_NAME "data.js"

typedef struct {
    Result *result;
    size_t suite, order; // the second is its place in the file
    double date; // never before that of the suite's previous entry, so that a suite keeps its order
} DataJsEntry;

// Owns the names, and a reference to each result.
typedef struct {
    Strings suites;
    VEC(DataJsEntry) entries; // by date
} DataJs;

// The text must have a NUL after it. The path is only recorded. Release `data` even on failure.
// The error is set if the outcome is READ_FAILED.
ReadOutcome data_js_read(const char *path, const char *text, size_t length, DataJs *data,
                         Error *error);
void data_js_release(DataJs *data);
