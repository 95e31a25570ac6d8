// One measured quantity of a state, with whatever statistics were recorded for it, and its
// numbers as text. The Result that holds a metric owns everything that it points to.
#pragma once

#include "core/base/number.h"

typedef enum {
    UNIT_NONE,
    UNIT_SECONDS,
    UNIT_FRACTION,
    UNIT_ITEMS_PER_SECOND,
    UNIT_BYTES_PER_SECOND,
    UNIT_BYTES,
    UNIT_HERTZ,
    UNIT_COUNT,
    UNIT_FLOPS_PER_SECOND,
    UNIT_FLOPS_PER_BYTE,
} Unit;

static inline bool unit_is_rate(Unit unit) {
    return unit == UNIT_ITEMS_PER_SECOND || unit == UNIT_BYTES_PER_SECOND ||
           unit == UNIT_FLOPS_PER_SECOND;
}

typedef enum { LESS_IS_BETTER, MORE_IS_BETTER } Direction;

// What a metric's direction rests on. All but the first are guesses.
typedef enum { BASIS_TOOL, BASIS_NAME, BASIS_TIMING, BASIS_NOTHING } DirectionBasis;

// How a metric follows from the state's main time: as a rate does, or as a time per item does.
typedef enum {
    NOT_DERIVED,
    DERIVED_INVERSELY,
    DERIVED_PROPORTIONALLY,
    DERIVATION_COUNT
} Derivation;

// What the states of one result share about a metric.
typedef struct {
    const char *name;
    const char *short_name; // "gpu", "bandwidth"; or NULL
    int preference;         // the highest that either side has is compared; 0 never is
    Unit unit;
    Direction direction;
    const char *timing; // the metric that it is a rate of, whose spread and clock it takes; or NULL
    Derivation derivation; // for a user's own metric, which has no `timing`
    DirectionBasis basis;
    bool is_overridden;         // the user gave its direction
    bool is_unsure;             // its name or its hint suggests the direction, but may mislead
    bool is_memory;             // its name is that of a peak of memory, or of allocations
    bool is_peak;               // of memory, so it is exact even in fractions of a MiB
    bool is_integer;            // by its type, so a rate has been rounded
    bool is_tally;              // it counts something, so a whole number is exact
    const char *const *columns; // of a plain table: the names of its columns, then NULL; or NULL
    const char *stated_unit;    // of such a column: its base unit, one that is not known, or ""
    const char *work;           // of such a column: the metric that it grows with; or NULL
} MetricInfo;

// Whether a typed name is the metric's name, its short name, or the end of its name after a slash.
bool metric_is_called(const MetricInfo *info, const char *name);

typedef enum {
    STAT_VALUE, // a lone number
    STAT_MIN,
    STAT_MAX,
    STAT_MEAN,
    STAT_STDEV,
    STAT_STDEV_RELATIVE,
    STAT_Q1,
    STAT_MEDIAN,
    STAT_Q3,
    STAT_IQR,
    STAT_IQR_RELATIVE,
    STAT_STEP,  // the values were rounded to multiples of this
    STAT_ERROR, // the standard error of a lone number
    STAT_CLOCK, // the mean clock rate while it was measured
    STAT_SAMPLES,
    STAT_COUNT,
} Stat;

// What is recorded for each sample: its duration, and the SM clock while it ran.
typedef enum { SAMPLE_TIMES, SAMPLE_CLOCKS, SAMPLE_KIND_COUNT } SampleKind;

// One value per sample, in a sidecar or inline. Neither: it was not declared.
typedef struct {
    const char *file; // as written in the result, so not safe to show
    const double *values;
    int64_t count; // as declared, so not to be trusted
} SampleSource;

typedef struct {
    const MetricInfo *info;
    const double *stats;         // only the recorded ones, in Stat order
    const SampleSource *sources; // indexed by SampleKind; or NULL
    uint16_t recorded;           // a bit per Stat
    uint16_t nulls;              // dispersions recorded as null, which read as infinite
    uint32_t gaps;               // repetitions that have no number, which the rest leaves out
} Metric;

// These take a NULL metric as one that recorded nothing.
static inline bool metric_has(const Metric *metric, Stat stat) {
    return metric && (metric->recorded >> stat & 1);
}

// A single number, with no statistics.
static inline bool metric_is_lone(const Metric *metric) {
    return metric_has(metric, STAT_VALUE) && !metric_has(metric, STAT_MEAN) &&
           !metric_has(metric, STAT_MEDIAN);
}

static inline bool metric_has_center(const Metric *metric) {
    return metric_has(metric, STAT_VALUE) || metric_has(metric, STAT_MEAN) ||
           metric_has(metric, STAT_MEDIAN);
}

// The builtin is a call into libgcc unless the build targets a particular processor.
static inline unsigned count_bits(unsigned bits) {
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0f0f;
    return (bits + (bits >> 8)) & 0x1f;
}

// Prefetches the metric's statistics.
PREFETCHER metric_prefetch(const Metric *metric) {
    if (metric && metric->recorded)
        mem_prefetch(metric->stats, count_bits(metric->recorded) * sizeof(double));
}

// NAN if it was not recorded.
static inline double metric_stat(const Metric *metric, Stat stat) {
    if (!metric || !metric_has(metric, stat))
        return NAN;
    return metric->stats[count_bits(metric->recorded & ((1U << stat) - 1))];
}

static inline double metric_mean_or_value(const Metric *metric) {
    return metric_stat(metric, metric_has(metric, STAT_MEAN) ? STAT_MEAN : STAT_VALUE);
}

bool metric_is_null(const Metric *metric, Stat stat);
// NULL if it was not declared.
const SampleSource *metric_source(const Metric *metric, SampleKind kind);

bool stat_is_dispersion(Stat stat);

// A summary's tag is a metric's name and a statistic: "nv/cold/time/gpu" and "/median".
typedef struct {
    size_t name_length;
    Stat stat;
    bool is_fallback; // counts only where the statistic's other spelling is absent
} TagParts;

TagParts tag_split(const char *tag);

// What a NULL MetricInfo stands for: a time, of which less is better.
const MetricInfo *metric_or_time(const MetricInfo *info);

// The unit that suits `value`, which is `whole` itself, or a difference or an offset of it.
UnitScale quantity_scale(Unit unit, double value, double whole);
// Each gives "n/a" for an absent value.
Label quantity_format(Unit unit, double value);
Label quantity_format_beside(Unit unit, double value, double whole);
// "s", "B/s" and so on; "" for a plain number.
const char *quantity_base_unit(Unit unit);
// "Time", "Rate", "Size", "Count" or "Value".
const char *quantity_kind(Unit unit);
