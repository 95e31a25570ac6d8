// What one run of a benchmark program recorded, whichever tool wrote it.
//
// A Result owns everything that it points to, and never changes once read, so any thread may use
// it. Its text is safe to show, except where a comment says otherwise.
#pragma once

#include "core/base/arena.h"
#include "core/base/map.h"
#include "core/base/number.h"
#include "core/base/vec.h"
#include "core/model/metric.h"
#include "core/model/problem.h"

#include <stdatomic.h>

typedef enum { VALUE_TEXT, VALUE_INTEGER, VALUE_REAL } ValueKind;

typedef struct {
    const char *text;  // equal numbers have equal text: 1.0 is "1"
    const char *label; // for people: "2^20"
    ValueKind kind;
    uint32_t index; // among its axis's values
} AxisValue;

typedef struct {
    const char *name;
    const AxisValue **values; // the ones that states use, in order of appearance
    size_t value_count;
    bool is_partial;     // some states lack it
    bool is_descriptive; // it plays no part in matching
    bool is_setting;     // it says how a state was measured, so states match if only it differs
} Axis;

typedef struct {
    const char *name, *text;
} Field;

enum { NO_DEVICE = -1 };                // the id of the host, for benchmarks that use no GPU
#define UNKNOWN_DEVICE "unknown device" // the name where a format says nothing of the hardware

typedef struct {
    int id;
    const char *name;
    const Field *fields;
    size_t field_count;
} Device;

// In a versus it stands for the files of a source, unless a benchmark has an axis so named.
#define FILE_AXIS "File"

// The name under which a state's texts hold Google Benchmark's label.
#define LABEL_TEXT "label"

typedef struct {
    const AxisValue **values; // by the benchmark's axes; use state_value
    const Metric *metrics;
    // Summaries that are not numbers. A table's are symptoms: cells that mean a failure unless REF
    // has them too. Those with one name are alike, and each text names its column.
    const Field *texts;
    const char *name;        // Google Benchmark's full name for it, not safe to show; else NULL
    const char *skip_reason; // NULL if the state ran
    uint32_t value_count, metric_count, text_count;
    int device;
    bool has_summaries;
    bool has_error; // it was skipped because it failed, and not by choice
    // It was skipped because its warm-up was under NVBench's --skip-time, and has that time.
    bool is_too_fast;
    bool may_be_stub; // a table says that it was skipped, and its time beats all that passed
} State;

// Whether it has no measurement for that reason. A state that was too fast has a rough one.
static inline bool state_was_skipped(const State *state) {
    return state->skip_reason && !state->is_too_fast;
}

typedef struct {
    const char *name;
    const char *bare_name; // a kernel's, without template arguments and parameters; else NULL
    const Axis *axes;
    const State *states;
    const int *devices; // the ids that it ran on
    size_t axis_count, state_count, device_count;
    const struct NcuKernel *kernel; // its launches in order, if a profile lists them; else NULL
} Benchmark;

typedef enum {
    TOOL_NVBENCH,
    TOOL_OLD_NVBENCH,
    TOOL_GOOGLE_BENCHMARK,
    TOOL_PYTEST_BENCHMARK,
    TOOL_NSIGHT_COMPUTE,
    TOOL_NSIGHT_SYSTEMS,
    TOOL_PYTORCH_PROFILER,
    TOOL_PLAIN_TABLE,
    TOOL_GITHUB_ACTION,
} Tool;

// How a plain table was read.
typedef struct {
    const Field *roles; // for each column that is not empty: its name, and a word such as "key"
    size_t role_count;
    uint64_t values, keys; // a bit for each name of --value, and of --key, that it has
    char decimal_mark;
    bool is_mark_guessed; // its numbers could be read with the other mark too
} TableFacts;

typedef struct Result {
    Arena arena;
    atomic_size_t other_references; // besides its reader's
    Tool tool;
    bool is_application;    // its benchmarks are all the kernels of one run of a program
    bool has_copies;        // and its copies too, although it has no `profile`
    const char *path;       // not safe to show
    VEC(const char *) argv; // not safe to show
    VEC(Device) devices;    // has every id that a state uses
    VEC(Benchmark) benchmarks;
    MetricInfo *const *metrics; // all that its states have
    size_t metric_count;
    Problems problems;
    const char *error; // that the tool reported of the whole run, so states may be missing; or NULL
    const char *lone_advice;     // static; set if a time was measured just once
    TableFacts table;            // all zeros unless it is a plain table
    const char *commit, *driver; // NULL unless recorded
    double date;                 // in seconds since 1970; 0 unless recorded
    // From the record of its round: whether the number of rounds depended on their results, and
    // whether only the states with these keys were asked for.
    bool is_sequential, is_partial;
    Map selected;
    uint64_t round;          // equal for the results of one round's folder; 0 outside any
    bool is_later_round;     // that folder is round-2, or a later one
    struct Result *next_run; // the result that was appended to this one in its file; or NULL
    // Results that hold the same part of a suite have the same shard, and are repeated runs of it.
    uint64_t shard;
    const char *shard_file; // what its file is called, if it was paired by its benchmarks; or NULL
    // For a copy: the result that it was made from, which has the same benchmarks and states in the
    // same order; and a flag for each of the Renames that changed something. Else NULL.
    const struct Result *original;
    const bool *renames_applied;
    bool has_new_duplicates; // renames left states or benchmarks that only their order tells apart
    // Every launch, if the result is a profile of kernels (core/kernels/profile.h); else NULL.
    struct NcuProfile *profile;
    void (*free_profile)(struct NcuProfile *profile);
    // Of a plain table whose states are yet to be made (core/tabular/table_file.h); else NULL.
    struct Cells *cells;
    void (*free_cells)(struct Cells *cells);
} Result;

typedef enum { REF, CMP, SIDE_COUNT } Side;

static inline Side other_side(Side side) {
    return side == REF ? CMP : REF;
}

// Results are reference-counted, and a reader gives its caller the first reference. Both take NULL.
const Result *result_ref(const Result *result);
void result_unref(const Result *shared);
// A copy of a result and of the runs appended to it, for the caller to change before sharing it.
// Each has its own arena, problems and list of benchmarks, and keeps alive what it borrows.
Result *result_copy(const Result *result);
// The result that a copy, or a copy of a copy, was made from; else the result itself.
const Result *result_as_read(const Result *result);

// How to have the tool save its samples.
const char *tool_samples_option(Tool tool);

// "REF" or "CMP".
const char *side_name(Side side);

// Each returns NULL if there is none.
const Device *result_device(const Result *result, int id);

static inline const AxisValue *state_value(const State *state, size_t axis) {
    return state && axis < state->value_count ? state->values[axis] : NULL;
}

// Google Benchmark's label. It is free text that may change from run to run, so it is no axis: it
// is only shown, and nothing is matched, searched or grouped by it.
const char *state_label(const State *state);
const Metric *state_metric(const State *state, const char *name);
// By a name as a user types it; see metric_is_called. The end of a name must be unambiguous.
const Metric *state_find_metric(const State *state, const char *name);
// The metric with the highest preference.
const Metric *state_main_metric(const State *state);

// A hash of the axes and values that identify a state, whatever their order and their tags.
uint64_t state_hash(const Benchmark *benchmark, const State *state);
// That and `scope`, as the key of a Map.
Label state_hash_key(uint64_t scope, const Benchmark *benchmark, const State *state);

// How much of the name is left without a tag like "{ct}" or "{io}" at its end.
size_t axis_bare_length(const char *name);
