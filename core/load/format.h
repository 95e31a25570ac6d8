// Recognises the format of an input, from a file's name, its first bytes or its whole text, and
// hands text to the reader of its format. Nothing here keeps a pointer.
#pragma once

#include "core/read/reader.h"
#include "core/tabular/request.h"

// Gzipped or not.
bool is_named_json(const char *name);
bool is_named_csv(const char *name);

// The length of the name without the suffix of an Nsight Compute report; all of it if it has none.
size_t ncu_report_stem_length(const char *name);
// The same, but the suffix of a CSV export is left out too.
size_t ncu_stem_length(const char *name);
// Whether the bytes start as an Nsight Compute report does.
bool ncu_is_report(const char *bytes, size_t length);

typedef enum {
    HOLDS_NOTHING,
    HOLDS_JSON,
    HOLDS_KERNELS, // a report or an export of Nsight Compute
    HOLDS_NSYS_REPORT,
    HOLDS_EMPTY_TABLE,
    HOLDS_OTHER_TABLE, // CSV or JSON Lines, which in a folder is a result only with --value
} Contents;

// Guesses whether a file in a folder is worth reading. It reads the first bytes, so the path must
// not be a pipe's.
Contents contents_of(const char *path);

// Tries each reader on the text, which must have a NUL after it. The path is only recorded, for
// messages and sidecars. On READ_DONE the caller owns *result; otherwise the error says why not.
// Results that were appended to the first follow it through `next_run`.
ReadOutcome read_result_text(const char *path, const char *text, size_t length,
                             const Cancellation *cancellation, Result **result, Error *error);

// Reads a regular file that starts as a trace does, without holding its text, and sets the last
// three as read_result_text would. Returns false, and sets nothing, for any other file.
bool read_trace_file(const char *path, const Cancellation *cancellation, ReadOutcome *outcome,
                     Result **result, Error *error);

// What the command line says about reading. It borrows its lists.
typedef struct {
    TableRequest tables;
    bool is_named;      // by its own path, so a table of a known layout needs no --value
    bool only_gpu_time; // as in Json
} ReadOptions;

// The same, but text of no known format is tried as a plain table, whose result has just its cells
// so far. If it is one, and the values name none of its columns, the error lists them.
ReadOutcome read_result_or_table(const char *path, const char *text, size_t length,
                                 const ReadOptions *options, const Cancellation *cancellation,
                                 Result **result, Error *error);
// As table_describe, for the start of a file. A pipe is not touched, and gives false.
bool describe_table_file(const char *path, bool unless_known, Buf *columns, Buf *options);
