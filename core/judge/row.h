// The unit of comparison: one state on both sides, with its evidence and its verdict, inside the
// group of its benchmark and device pair. A Sheet owns both; they borrow from the results.
#pragma once

#include "core/base/buf.h"
#include "core/judge/distribution.h"
#include "core/judge/runs.h"
#include "core/load/sidecar.h"

// What the samples showed. It depends on no threshold but the CoverageRule, so the others can
// move without a file being read. Figures are NAN where the samples were not needed.
typedef struct {
    double tick;       // 0 unless the medians are one timer tick apart
    bool has_problem;  // on either side
    bool is_set_aside; // kept from an earlier rule, for when that is chosen again
    struct {
        SampleState series[SAMPLE_KIND_COUNT];
        Estimate times;
        Interval cycles;
        const char *problem; // with a sidecar; or NULL
    } sides[SIDE_COUNT];
    Coverage time_coverage, cycle_coverage; // the lower of the two sides' shares
} Evidence;

typedef struct Group Group;

// What every selection reads of every row comes first.
typedef struct {
    Verdict verdict;
    const Group *group;
    const State *states[SIDE_COUNT];   // NULL on a side that lacks the state
    const Metric *metrics[SIDE_COUNT]; // what is judged; NULL on a side with no measurement
    const MetricInfo *info;            // what is shown; NULL if neither side has it
    // A rate is judged by its timing, and shown as `amount` over that; for other metrics this is 0.
    // Where CMP did another amount of work, its times are scaled to REF's.
    double amount, cmp_scale;
    const RowRuns *runs; // NULL unless a side was run more than once
    uint64_t id;         // survives a reload; equal across device pairs
    uint32_t occurrence; // among the states with these axis values
    bool is_loose;       // a kernel's launches, paired although their grid or block differs
    Evidence evidence;
} Row;

typedef struct {
    const char *name;
    const Axis *axes[SIDE_COUNT]; // NULL on a side that lacks it
    size_t index[SIDE_COUNT];
    bool is_descriptive;
    bool identifies; // false for that, and for a one-valued axis that only one side has
    // By place: NULL for a row that lacks the axis, then CMP's values, then REF's.
    const AxisValue **values;
    size_t place_count;
    int widest;             // of the values' labels
    const char *only_label; // if they all have the same; else NULL
} GroupAxis;

struct Group {
    const char *file, *name;
    uint64_t benchmark_id; // survives a reload
    const Result *results[SIDE_COUNT];
    const Benchmark *benchmarks[SIDE_COUNT];
    const Device *devices[SIDE_COUNT]; // NULL on a side that has no part in the group
    size_t position;                   // among its benchmark's device pairs
    const GroupAxis *axes;             // CMP's, then those that only REF has
    size_t axis_count;
    Row *rows; // CMP's order, then the rows that only REF has
    size_t row_count;
    const uint32_t *places;                     // use group_places
    bool is_literal;                            // as in MatchRules
    bool is_loose;                              // two kernels, paired by their bare name
    const AxisValue *versus_values[SIDE_COUNT]; // that the sides' states have; or NULL
    size_t versus_axis;                         // of those, among the benchmark's
    const char *axis_warning, *pairing_warning, *device_warning; // or NULL
};

// A pass over all rows spends most of its time waiting for memory, unless it sends for each this
// many rows early.
enum { ROWS_AHEAD = 12 };

PREFETCHER rows_prefetch(const Group *group, size_t index, size_t bytes) {
    if (index + ROWS_AHEAD < group->row_count)
        mem_prefetch(&group->rows[index + ROWS_AHEAD], bytes);
}

// Each row's place among the values of one axis. With these, a pass over all rows can work out what
// it needs once for each value, and need not fetch the rows' states.
static inline const uint32_t *group_places(const Group *group, size_t axis) {
    return group->places + axis * group->row_count;
}

// CMP's, unless only REF has the axis.
static inline const Axis *group_axis_either(const GroupAxis *axis) {
    return axis->axes[axis->axes[CMP] ? CMP : REF];
}

// These tell of the evidence only while it is not set aside, so that a view is the same however it
// was reached.
static inline double row_tick(const Row *row) {
    return row->evidence.is_set_aside ? 0 : row->evidence.tick;
}

static inline bool row_has_problem(const Row *row) {
    return row->evidence.has_problem && !row->evidence.is_set_aside;
}

// CMP's value on one of the group's axes, else REF's; or NULL.
const AxisValue *row_value(const Row *row, size_t axis);
// NAN if neither the summaries nor a sidecar's declaration say.
double row_sample_count(const Row *row, Side side);
// The short name if there is one, such as "gpu"; NULL if neither side has the metric.
const char *row_metric_name(const Row *row);
// That of a time if neither side has the metric.
const MetricInfo *row_metric(const Row *row);
// The run that `metrics[side]` is from.
const Result *row_result(const Row *row, Side side);
// A rate's interval from that of its time, or the other way round. Others stay as they are.
Interval row_inverted(const Row *row, Interval interval);
// The status of a rise in the metric: SLOW for a time, FAST for a rate.
Status row_status_of_rise(const Row *row);
// "T=F64 Elements=2^20", and "#2" for the second of its kind.
void row_describe(const Row *row, Buf *out);
// The same, with the longest values shortened if it would be wider than `room`.
void row_describe_within(const Row *row, int room, Buf *out);

// The id, or NO_DEVICE on a side that has none.
int group_device_id(const Group *group, Side side);
// How much of a group's file name is left without its extension.
size_t file_stem_length(const char *file);
// Its name; a kernel's without "void" and the parameters, which take room and seldom tell it apart.
void group_describe_briefly(const Group *group, Buf *out);
// "sort/keys.json: base".
void group_describe(const Group *group, Buf *out);
// "[0] H100", or "[0] H100 vs. [1] A100".
void group_describe_devices(const Group *group, Buf *out);
