// Matching: which benchmarks, devices and states are the same, across any number of sources, each
// with any number of runs. What only some runs have is kept too. Matches own their lists, and
// borrow the results.
//
// Runs are numbered through all the sources in turn, and "by run" means indexed by that number.
// Things are listed in the order of the last source; then come those that only earlier ones have.
#pragma once

#include "core/kernels/repeats.h"
#include "core/match/rules.h"

// The results of one program in one source, and which of their states are to be matched.
typedef struct {
    const Result *const *runs;
    size_t run_count;
    const DeviceList *devices;
    const char *versus_value; // only the states that have it on the versus axis; or NULL
} MatchSource;

typedef struct {
    const char *name;
    const size_t *indices; // by run, among its benchmark's axes; SIZE_MAX if it lacks the axis
    bool is_descriptive, is_setting; // as in Axis
    bool identifies;                 // two states are the same only if they agree on it
} MatchedAxis;

// One state, in every run of every source.
typedef struct {
    const State *const *states; // by run; NULL for a run that lacks the state
    uint64_t id;                // survives a reload; equal across a benchmark's devices
    uint32_t key;               // a hash like the id, but the same whatever the file is called
    uint32_t occurrence;        // among the states with these axis values
    bool is_loose;              // a kernel's launches, matched although their grid or block differs
} Series;

// A benchmark's series on the devices that are at one position in each source's list.
typedef struct {
    const Device *const *devices; // by source; NULL for a source that has none there
    size_t position;
    const Series *series; // at least one
    size_t series_count;
} DeviceMatch;

typedef struct {
    const char *name;
    uint64_t id;                        // survives a reload
    const Benchmark *const *benchmarks; // by run; NULL for a run that lacks the benchmark
    const MatchedAxis *axes;            // all but the versus axis
    size_t axis_count;
    const DeviceMatch *devices;
    size_t device_count;
    // By source: the devices that it ran on, and the positions that its device list gives it.
    const size_t *devices_used, *positions;
    // By source, and NULL for one that lacks its value. NULL unless the versus is on an axis.
    const AxisValue *const *versus_values;
    const char *file; // the matches', or that of the shard that has it
    bool is_device_versus;
    bool is_loose; // kernels, matched by their names without template arguments
} MatchedBenchmark;

typedef struct {
    Arena arena;
    const char *file;
    const Result **runs;
    size_t *first_runs; // by source, and then one past the last run
    size_t source_count;
    VEC(MatchedBenchmark) benchmarks;
    Regrouped regrouped; // owns the benchmarks of kernels whose launches were grouped anew
    size_t off_device;   // benchmarks that ran on none of the listed devices
    size_t off_versus;   // benchmarks that lack the versus axis, or too many of its values
} Matches;

// Of the rules it takes all but the devices. `file` names the results, and is copied.
void matches_init(Matches *matches, const char *file, const MatchSource *sources,
                  size_t source_count, const MatchRules *rules);
void matches_release(Matches *matches);

// A state's value on an axis; NULL if the state is NULL or lacks the axis.
static inline const AxisValue *matched_value(const MatchedAxis *axis, size_t run,
                                             const State *state) {
    return state_value(state, axis->indices[run]);
}

// The device that a run measured the state on; NULL if it did not.
static inline const Device *series_device(const Matches *matches, const Series *series,
                                          size_t run) {
    const State *state = series->states[run];
    return state && state->metric_count ? result_device(matches->runs[run], state->device) : NULL;
}
