// A Row is the unit of comparison: one state's runs on two sides, REF and CMP, with the evidence
// and the judgement. A Group has the rows of one benchmark on one pair of devices. A FileRows owns
// both, and keeps alive the results that they point into.
#pragma once

#include "core/config/criteria.h"
#include "core/judge/verdict.h"
#include "core/load/sidecar.h"
#include "core/match/series.h"
#include "core/stats/distribution.h"
#include "core/stats/noise.h"

// One run's measurement of a state.
typedef struct {
    const Result *result;
    const Metric *metric;
    double scale;  // already applied to the metric's summaries, and still to be to its samples
    size_t number; // among the matches' runs
    double center; // the median or the mean; the same kind for all the runs of a row
} Run;

// One side of a row.
typedef struct {
    Run *items;        // the runs that measured the state, in their order
    const Run *middle; // the one with the median centre; NULL if there are none
    uint32_t count;
    uint32_t usable; // of those, the ones with a good centre
    uint32_t total;  // the side's runs that could have had the state, measured or not
} RunList;

// What the samples showed. It depends on no threshold but those of the CoverageRule, so the others
// can move without a file being read. Figures are NAN where the samples were not needed.
typedef struct {
    double tick;      // the timer's tick if the medians are just one tick apart; else 0
    bool has_problem; // on either side
    struct {
        SampleState states[SAMPLE_KIND_COUNT];
        Estimate times;
        Interval cycles;
        const char *problem; // with a sidecar; or NULL
    } sides[SIDE_COUNT];
    Coverage time_coverage, cycle_coverage; // the lower of the two sides' shares
} Evidence;

// How a row failed on CMP's side, if it did. See failure.h.
typedef enum {
    FAILURE_NONE,
    FAILURE_ERROR,
    FAILURE_SKIPPED,
    FAILURE_MISSING, // from some runs
    FAILURE_NO_DATA,
    FAILURE_GAPS,     // some of its repetitions have no value
    FAILURE_UNTIMED,  // some of a kernel's launches have no duration, as when they crashed
    FAILURE_VANISHED, // from all runs
    FAILURE_COUNT,
} Failure;

// Why a row that looks worse is not SLOW. Only another run can tell.
typedef enum {
    DOUBT_NONE,
    DOUBT_NOISE,     // its whole interval is beyond the tolerance, or its estimate is a doubling
    DOUBT_ONCE,      // the same, with one run a side
    DOUBT_CLOCK,     // only a lower clock excuses it
    DOUBT_BOTH_WAYS, // it is SLOW unless the many other changes in both directions are noise
    DOUBT_ZERO,      // REF's time is zero, so there is no ratio
    DOUBT_SPIKE,     // it is SLOW unless the one measurement of a history's latest run is a spike
    DOUBT_CUT_SHORT, // most of an application's work is gone, or a table's row did less of it
    DOUBT_RUN,       // one run is far worse than the others
    DOUBT_SAMPLES,   // a clear share of the samples is far worse than the others
    DOUBT_COUNT,
} Doubt;

// What the noise model and the tolerance say of a row, whichever rule the table shows.
typedef struct {
    Status status; // SLOW means worse, for either direction of metric
    Reason reason;
    Doubt doubt;
    Failure failure;
    Interval change;  // the 95% interval, in fractions signed as the metric is shown; or all NAN
    double worsening; // a logarithm, of which positive is worse; infinite from or to zero; or NAN
    double tolerance; // the least change that counts, as the larger side over the smaller, less 1
    double centers[SIDE_COUNT]; // that `change` compares, as they are shown; or NAN
    const Acceptance *accepted; // the entry that covers its slowdown or its removal; or NULL
} Judgement;

// A run or a sample is far worse than others if it is this many times as bad.
#define SEVERAL_TIMES 2.5

// What the noise model's robust estimate leaves out. Both are logarithms like `worsening`, and are
// 0 unless something is far worse.
typedef struct {
    float run;  // CMP's worst run against REF's worst
    float mean; // the sides' plain means, if clearly more of CMP's samples are far worse than most
} Outliers;

// What the conclusion does with a row's metric.
typedef enum {
    METRIC_SHOWN,
    METRIC_NAMED,   // by a further --metric or --value, and gated just as the shown one is
    METRIC_MEMORY,  // gated, since none was named
    METRIC_WATCHED, // another time, or an exact number: it is named if it is worse, but not gated
} MetricRole;

typedef struct Group Group;

// The members that every pass over all rows reads come first, to share cache lines.
typedef struct Row {
    Verdict verdict; // what the table shows: the judgement, unless one of NVBench's rules is chosen
    Judgement judgement;
    const Change *log_change; // the noise model's figures, signed as `worsening`
    Outliers outliers;
    bool is_gpu_time;       // what is measured is, so the tolerance in seconds applies
    bool is_too_fast;       // for NVBench's --skip-time, on both sides
    bool may_be_spike;      // in a history: it was measured once, and a spike could be as large
    bool has_precedent;     // in a history: it was once as much worse for as long, and came back
    bool does_other_work;   // an application's kernel whose launches changed; see launches.h
    bool is_total;          // of an application's kernels; see core/session/applications.h
    bool is_cut_short;      // as DOUBT_CUT_SHORT says
    const char *damage;     // what is wrong with a sidecar that some run has; or NULL
    const char *other_unit; // of a run, if it cannot be compared with that of `info`; else NULL
    const struct Row *next_metric;   // the same state by another metric; see MetricRole
    const struct Timeline *timeline; // NULL unless the row is of a history
    const struct Standing *standing; // NULL unless it is one of three or more variants' rows
    const Group *group;
    // From the first run that measured it, else the first that has it; NULL if the side lacks it.
    const State *states[SIDE_COUNT];
    const Metric *metrics[SIDE_COUNT]; // what is judged: the middle run's; NULL if there is none
    const MetricInfo *info;            // what is shown; NULL if neither side has it
    // A rate is judged by the time that it was derived from, and shown as `amount` over that time.
    // For other metrics this is 0. Runs that did another amount of work have their times scaled.
    double amount;
    double factor; // likewise for a multiple of the time, such as the time for each item
    // By side: the median of the runs' centres, between the lowest and the highest, with their
    // scatter as its noise. NULL unless each side has a usable run, and one side has several.
    const Estimate *run_stats;
    uint64_t id; // as in the Series
    uint32_t occurrence;
    const Evidence *evidence; // never NULL
    RunList runs[SIDE_COUNT];
    const Series *series;
} Row;

typedef VEC(const Row *) RowList;

typedef struct {
    const char *name;
    const Axis
        *axes[SIDE_COUNT]; // with the values of all the side's runs; NULL if it lacks the axis
    bool is_descriptive;
    // By place: NULL for a row that lacks the axis, then CMP's values, then REF's.
    const AxisValue **values;
    size_t place_count;
    int widest;             // of the values' labels
    const char *only_label; // if they all have the same; else NULL
} GroupAxis;

struct Group {
    const char *file, *name;
    const char *run_file;  // for a reason: the file of CMP's own runs, if they name it otherwise
    uint64_t benchmark_id; // survives a reload
    const Matches *matches;
    const MatchedBenchmark *matched;
    const DeviceMatch *match;
    size_t sources[SIDE_COUNT]; // of the matches
    size_t variant;             // that is CMP
    bool pools_earlier;         // REF also has the runs of all the sources before its own
    // The sources are the runs of a history that usually have one round. A later round is then a
    // rerun, which is there to tell a spike from a slowdown, and may leave out any row.
    bool has_reruns;
    const Result *results[SIDE_COUNT]; // its shard's first run; NULL if the side lacks the file
    const Benchmark *benchmarks[SIDE_COUNT]; // that of the first run that has it; or NULL
    const Device *devices[SIDE_COUNT];       // NULL on a side that has no part in the group
    size_t position;                         // among its benchmark's device pairs
    const GroupAxis *axes;                   // in the order of the matched benchmark's
    size_t axis_count;
    Row *rows; // CMP's order, then the rows that only REF has
    size_t row_count;
    const char *brief_name; // a kernel's without "void" and the parameters
    const char *label;      // the brief name after the file's, as in "sort: radix"
    // A benchmark on one position of the devices has a group for each variant but the baseline. The
    // one with the most rows is first, so that as a rule a view takes all its rows from that one.
    const Group *const *pairs;
    size_t pair_count, pair; // the latter is this group's index
    size_t first_count;      // of the rows that are their states' first; see row_is_first
    const uint32_t *places;  // use group_places
    NoiseGroup noise;        // by row
    uint64_t fit;            // a hash of the model that was applied to that last
    Tolerance tolerance;     // that the rows were judged by
    bool is_judged;          // by that tolerance, and by the latest fit of the noise
    MetricRole role;
    const char *metric; // the name that its rows were measured by; NULL for the main time
    size_t lost_rounds, ref_lost_rounds; // of CMP's and REF's, those that lack the group's file
    // If the shapes of an application's kernel changed on average: the launches of those that moved
    // that way, negative if they got shorter. Else 0.
    double moved_launches;
    Conventions conventions;
    Derivation derivation; // of the chosen metric, by the vote of its file's rows
    const char *axis_warning, *pairing_warning, *device_warning; // or NULL
    int jobs;              // the threads that may share a pass over its rows
    bool has_other_models; // not all of its runs were on one model of device
};

// Prefetch this many rows ahead: a pass over all rows is bound by memory latency.
enum { ROWS_AHEAD = 12 };

PREFETCHER rows_prefetch(const Group *group, size_t index, size_t bytes) {
    if (index + ROWS_AHEAD < group->row_count)
        mem_prefetch(&group->rows[index + ROWS_AHEAD], bytes);
}

// Each row's index into the `values` of one axis. With these, a pass over all rows can work out
// what it needs once for each value, and need not fetch the rows' states.
static inline const uint32_t *group_places(const Group *group, size_t axis) {
    return group->places + axis * group->row_count;
}

// CMP's, unless only REF has the axis.
static inline const Axis *group_axis_either(const GroupAxis *axis) {
    return axis->axes[axis->axes[CMP] ? CMP : REF];
}

// Whether the side has all the runs of a history but the latest.
static inline bool group_side_is_past(const Group *group, Side side) {
    return side == REF && group->pools_earlier;
}

// A side's runs are those from this number, among the matches' runs, up to group_end_run.
static inline size_t group_first_run(const Group *group, Side side) {
    return group_side_is_past(group, side)
               ? 0
               : matches_first_run(group->matches, group->sources[side]);
}

static inline size_t group_end_run(const Group *group, Side side) {
    return matches_first_run(group->matches, group->sources[side] + 1);
}

// The side's runs that are in a span, such as that of the benchmark or of a row's series.
static inline RunRange group_runs_in(const Group *group, Side side, RunRange span) {
    RunRange all = {group_first_run(group, side), group_end_run(group, side)};
    return run_range_overlap(all, span);
}

// The side's runs that may have the row's state.
static inline RunRange row_span(const Row *row, Side side) {
    return group_runs_in(row->group, side, row->series->span);
}

static inline Contrast *row_contrast(const Row *row) {
    return &row->group->noise.contrasts[row - row->group->rows];
}

// Whether the row is judged by the scatter between its runs, and not by one run's samples.
static inline bool runs_decide(const Row *row) {
    return row->run_stats;
}

// Whether the row shows another metric than the time that it is judged by.
static inline bool row_is_derived(const Row *row) {
    return row->amount != 0 || row->factor != 0;
}

// Whether either side was run more than once.
static inline bool row_has_repeats(const Row *row) {
    return row->runs[REF].total > 1 || row->runs[CMP].total > 1;
}

// 1 if a rise in the metric that is shown is worse, and -1 if it is better.
static inline double row_shown_sign(const Row *row) {
    return row->info && row->info->direction == MORE_IS_BETTER ? -1 : 1;
}

// The same for what was measured, which for a rate is the time that it was derived from.
static inline double row_measured_sign(const Row *row) {
    return row->amount != 0 ? -row_shown_sign(row) : row_shown_sign(row);
}

// A logarithm that is signed as `worsening` is, as a fraction signed as the metric is shown.
static inline double row_shown_change(const Row *row, double worsening) {
    return expm1(worsening * row_shown_sign(row)) + 0.0; // no negative zero
}

// The part of the row's change that a change of clock explains, as such a fraction.
static inline double row_clock_part(const Row *row) {
    return isfinite(row->log_change->clock) ? row_shown_change(row, row->log_change->clock) : 0;
}

// The number, among the matches' runs, of the run that `states[side]` is from. It must not be NULL.
size_t row_state_run(const Row *row, Side side);

// How many of a side's rounds have the group's file. A run outside any round counts as one.
size_t group_round_count(const Group *group, Side side);

bool row_is_kernel(const Row *row);
// How many of the side's runs have the row's state or were meant to measure it. Another shard was
// not, nor was a rerun, or a round that selected other states.
size_t row_count_expected(const Row *row, Side side);
// A state as its program wrote it, before any alias. That is how the program knows it.
typedef struct {
    const Result *result;
    const Benchmark *benchmark;
    const State *state;
} StateAsRead;

// The run must have the row's state.
StateAsRead row_state_as_read(const Row *row, size_t run);
// A side's value on one of the group's axes; NULL if it lacks the state or the axis.
const AxisValue *row_side_value(const Row *row, Side side, size_t axis);
// CMP's, else REF's.
const AxisValue *row_value(const Row *row, size_t axis);
// Google Benchmark's label: CMP's, else REF's, else NULL.
const char *row_label(const Row *row);
// NAN if neither the summaries nor a sidecar's declaration give it.
double row_sample_count(const Row *row, Side side);
// The short name if there is one, such as "gpu".
const char *metric_shortest_name(const MetricInfo *info);
// That of the row's metric; NULL if neither side has it.
const char *row_metric_name(const Row *row);
// That of a time if neither side has the metric.
const MetricInfo *row_metric(const Row *row);
// The result that `metrics[side]` is from.
const Result *row_result(const Row *row, Side side);
// The middle run's `scale`; 1 if there is none.
double row_scale(const Row *row, Side side);
// A derived metric's interval from that of its time, and the other way round. Others stay the same.
Interval row_as_shown(const Row *row, Interval judged);
Interval row_as_judged(const Row *row, Interval shown);
// "T=F64 Elements=2^20", and "#2" for the second state with those values.
void row_describe(const Row *row, Buf *out);
// The same, with the longest values shortened if it would be wider than `room`.
void row_describe_within(const Row *row, int room, Buf *out);

// The index of the one axis that a typed name fits best; SIZE_MAX if there is none.
size_t axis_find(const Group *group, const char *typed);
// Clears the flag of each row that fails the filter. For a group of the shown metric.
void group_apply_filter(const Group *group, const AxisFilter *filter, bool *passes);
// The id, or NO_DEVICE on a side that has none.
int group_device_id(const Group *group, Side side);
// Whether it is the only benchmark in CMP's runs of its file; or in REF's, if CMP has none.
bool group_is_alone_in_file(const Group *group);
// "sort/keys.json: base".
void group_describe(const Group *group, Buf *out);
// "[0] H100", or "[0] H100 vs. [1] A100".
void group_describe_devices(const Group *group, Buf *out);
// Adds the separator and that description; or nothing, if no side says what it ran on.
void group_append_devices(const Group *group, const char *separator, Buf *out);
