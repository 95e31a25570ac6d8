// Matching: which benchmarks, devices and states are the same, across any number of sources, each
// with any number of runs. What only some runs have is kept too. Matches own their lists, and
// borrow the results.
//
// Runs are numbered through all the sources in turn, and "by run" means indexed by that number.
// What is kept by run or by source is stored only for a span, and is read through a function.
// Things are listed in the order of the last source; then come those that only earlier ones have.
#pragma once

#include "core/base/run_range.h"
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
    RunRange span;
    const size_t *stored;            // use matched_axis_index
    bool is_descriptive, is_setting; // as in Axis
    bool identifies;                 // two states are the same only if they agree on it
} MatchedAxis;

// One state, in every run of every source.
typedef struct {
    RunRange span;
    const State *const *stored; // use series_state
    uint64_t id;                // survives a reload; equal across a benchmark's devices
    uint32_t key;               // a hash like the id, but the same whatever the file is called
    uint32_t occurrence;        // among the states with these axis values
    bool is_loose;              // a kernel's launches, matched although their grid or block differs
} Series;

// A benchmark's series on the devices that are at one position in each source's list.
typedef struct {
    RunRange sources;            // its benchmark's
    const Device *const *stored; // use match_device
    size_t position;
    const Series *series; // at least one
    size_t series_count;
} DeviceMatch;

// Of one benchmark in one source.
typedef struct {
    size_t used;      // the devices that it ran on
    size_t positions; // that the source's device list gives it
} DeviceCounts;

typedef struct {
    const char *name;
    uint64_t id; // survives a reload
    RunRange span, sources;
    const Benchmark *const *stored; // use matched_benchmark
    const MatchedAxis *axes;        // all but the versus axis
    size_t axis_count;
    const DeviceMatch *devices;
    size_t device_count;
    const DeviceCounts *stored_counts; // use matched_device_counts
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
    RunRange span;         // the sources that may have runs
    size_t *stored_firsts; // use matches_first_run
    size_t *source_of;     // by run
    size_t source_count;
    bool has_whole_runs; // none is a shard or a part of a round, so each should have every state
    bool is_application; // each run is that of a whole program, whose total GPU time is judged
    VEC(MatchedBenchmark) benchmarks;
    Regrouped regrouped; // owns the benchmarks of kernels whose launches were grouped anew
    size_t off_device;   // benchmarks that ran on none of the listed devices
    size_t off_versus;   // benchmarks that lack the versus axis, or too many of its values
} Matches;

// Of the rules it takes all but the devices. `file` names the results, and is copied. `sources`
// are those of the span; the others have no runs. A versus needs them all.
void matches_init(Matches *matches, const char *file, const MatchSource *sources, RunRange span,
                  size_t source_count, const MatchRules *rules);
void matches_release(Matches *matches);

// Whether sources that are variants are more than paths could give, as in a tuning search.
static inline bool matches_are_search(const Matches *matches) {
    return matches->source_count > MOST_PATHS;
}

// The number of a source's first run, which is that of the runs before it.
static inline size_t matches_first_run(const Matches *matches, size_t source) {
    RunRange span = matches->span;
    return source <= span.first
               ? 0
               : matches->stored_firsts[(source < span.end ? source : span.end) - span.first];
}

static inline size_t matches_run_count(const Matches *matches) {
    return matches_first_run(matches, matches->source_count);
}

// The sources of a span of runs.
static inline RunRange matches_sources_of(const Matches *matches, RunRange span) {
    return (RunRange){matches->source_of[span.first], matches->source_of[span.end - 1] + 1};
}

// NULL for a run that lacks the benchmark.
static inline const Benchmark *matched_benchmark(const MatchedBenchmark *matched, size_t run) {
    return run_range_has(matched->span, run) ? matched->stored[run - matched->span.first] : NULL;
}

static inline DeviceCounts matched_device_counts(const MatchedBenchmark *matched, size_t source) {
    return run_range_has(matched->sources, source)
               ? matched->stored_counts[source - matched->sources.first]
               : (DeviceCounts){0};
}

// Among the axes of the run's benchmark; SIZE_MAX if that lacks the axis.
static inline size_t matched_axis_index(const MatchedAxis *axis, size_t run) {
    return run_range_has(axis->span, run) ? axis->stored[run - axis->span.first] : SIZE_MAX;
}

// NULL for a source that has no device at the position.
static inline const Device *match_device(const DeviceMatch *match, size_t source) {
    return run_range_has(match->sources, source) ? match->stored[source - match->sources.first]
                                                 : NULL;
}

// NULL for a run that lacks the state.
static inline const State *series_state(const Series *series, size_t run) {
    return run_range_has(series->span, run) ? series->stored[run - series->span.first] : NULL;
}

// A state's value on an axis; NULL if the state is NULL or lacks the axis.
static inline const AxisValue *matched_value(const MatchedAxis *axis, size_t run,
                                             const State *state) {
    return state_value(state, matched_axis_index(axis, run));
}

// The device that a run measured the state on; NULL if it did not.
static inline const Device *series_device(const Matches *matches, const Series *series,
                                          size_t run) {
    const State *state = series_state(series, run);
    return state && state->metric_count ? result_device(matches->runs[run], state->device) : NULL;
}
