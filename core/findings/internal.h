// The types and constants that the files of this folder share. Nothing outside it includes this.
//
// suite.c estimates noise from the whole comparison; region.c represents regions of a benchmark's
// axes; search.c splits its rows into segments; report.c turns those into findings; and finder.c
// runs these steps. A change is always the logarithm of cmp over ref.
#pragma once

#include "core/base/number.h"
#include "core/findings/findings.h"
#include "core/findings/observation.h"

// ---- Constants ----

// Thresholds, in standard errors.
#define SIGNIFICANT_ERRORS 3.3      // a region's change must be this far from zero
#define OUTLIER_ERRORS 4.0          // during the search, residuals are winsorised here
#define ISOLATED_OUTLIER_ERRORS 5.0 // a row this far off, in no region, adds to the outlier rate
#define OBVIOUS_ERRORS 5.0          // a row this far off by its own noise is not taken for scatter
#define HUBER_ERRORS 2.5            // beyond this, a row pulls a region's level no harder
#define Z_95 1.96                   // half the width of a 95% interval

// The test of a region.
#define LEAST_EVIDENCE 9.0           // the chi-square that it needs on top of its penalty
#define NOISE_DEGREES_OF_FREEDOM 4.0 // noise has heavy tails, so it is modelled as Student's t
#define UNEVENNESS 0.25              // rows that moved together differ by this share of the change
#define LEAST_SHARED 0.15            // the share of a row's error that pooling never reduces
#define SEARCH_PENALTY_SHARE 0.5     // placing a region's edges takes less proof than its existence
#define DISTINCT 0.4                 // a region is split if its parts differ by this share,
#define LEAST_DIFFERENCE 0.01        // and by at least this change

// The estimate of scatter between runs.
#define LARGE_CHANGE 0.086          // about 9%: such a change is never evidence of scatter
#define MAX_SCATTER 0.1             // steady rows that differ by more have really changed
#define LEAST_FACTOR 0.5            // scatter is at least this share of what is expected
#define MAX_NEIGHBOUR_AGREEMENT 4.0 // shared drift cannot make neighbours agree better than this
#define MEDIAN_DEVIATION 0.6745     // half of all standard normal values lie within this
#define THIRD_DEVIATION 0.4307      // and a third within this

// A shift of the whole suite.
#define NEARLY_ALL 0.8 // the share of the benchmarks that must have moved alike
#define ALIKE 0.5      // a benchmark moved alike if it is within this share of the shift

enum {
    BENCHMARKS_TO_SHIFT = 5, // the fewest that make a shift
    SMALL_BENCHMARK = 12,    // up to this many rows, a single row can be a finding
    FEW_ROWS = 3,            // in a larger benchmark, so few rows may be outliers by chance
    ROWS_FOR_SCATTER = 5,    // a benchmark needs these for its scatter to be pooled at full weight
    LONGEST_STRIDE = 8,      // rows up to this far apart are compared as neighbours,
    FEWEST_PAIRS = 3,        // if there are this many such pairs
    SHORT_LIST = 6,          // simplifying a region never starts a longer list of values
    // Limits on the work for one benchmark.
    MAX_SEGMENTS = 12,
    MAX_GREEDY_STEPS = 12,
    MAX_SEEDS = 64, // rows from which regions of obvious changes are grown
    MAX_OBVIOUS_EACH_WAY = 6,
    MAX_OBVIOUS_SEGMENTS = 2 * MAX_OBVIOUS_EACH_WAY,
    // Iterations of the estimates that alternate between two unknowns.
    HUBER_ROUNDS = 3,
    LIST_ROUNDS = 3,
    FITTING_ROUNDS = 2,
};

// ---- suite.c ----

// Long and short kernels drift for different reasons, so their scatter is estimated apart.
typedef enum { ROWS_STEADY, ROWS_NOISY, ROW_KINDS } RowKind;

// The noise between runs, as the scatter between one benchmark's rows shows it.
typedef struct {
    double least_drift;         // the group's
    double factors[ROW_KINDS];  // the scatter seen, over that expected
    size_t evidence[ROW_KINDS]; // the degrees of freedom of each factor
    double center;              // the typical change
} Scatter;

// Uses medians, so that real changes inflate it little. `spare` has room for `count` values.
Scatter scatter_of(const Observation *observations, size_t count, double least_drift,
                   double *spare);
// Shrinks the factors towards the pooled ones. A few rows can agree by chance, so it takes more of
// them to lower a factor than to raise it.
Scatter scatter_shrunk(Scatter scatter, const double pooled[ROW_KINDS]);
double scatter_variance(const Scatter *scatter, const Observation *observation);

// Rows that moved together by more than this have changed, and not drifted.
static inline double most_drift(const Scatter *scatter) {
    return lesser(8 * scatter->least_drift, 0.05);
}

// The two largest moves down and the two largest up, among those under LARGE_CHANGE. Noise is
// symmetric, so a move that nothing matches in the other direction is not noise.
typedef struct {
    double furthest[2], next[2];
} Extremes;

static inline void extremes_add(Extremes *extremes, double offset) {
    bool is_up = offset > 0;
    double size = fabs(offset) < LARGE_CHANGE ? fabs(offset) : 0;
    extremes->next[is_up] = greater(extremes->next[is_up], lesser(size, extremes->furthest[is_up]));
    extremes->furthest[is_up] = greater(extremes->furthest[is_up], size);
}

// Whether the move is not large, and two others went half as far the other way.
static inline bool extremes_explain(const Extremes *extremes, double offset) {
    return fabs(offset) < lesser(LARGE_CHANGE, 2 * extremes->next[offset < 0]);
}

// One benchmark on one device pair.
typedef struct {
    const Group *group;
    const Observation *observations; // of its rows that have a %Diff
    size_t count;
    Scatter scatter;
    double drift_over_runs;
    bool is_typical; // its scatter goes into the pooled estimate
} SuiteGroup;

// Every benchmark of a comparison, whatever the filters. A suite owns its arrays.
typedef struct {
    double least_change;    // the threshold findings.min_change
    VEC(SuiteGroup) groups; // those that have observations, in input order
    Observation *observations;
    size_t observation_count;
    double *spare;            // room for a value for each row of any group, or for each group
    double pooled[ROW_KINDS]; // the typical factors of scatter
    double drift;             // the scatter between whole benchmarks
    Shift shift;              // with no count of confirming rows
    double baseline;          // the shift without the clock's part; 0 if there is none
} Suite;

// After suite_init, add each of the comparison's groups in order, and then call suite_finish.
void suite_init(Suite *suite, const Comparison *comparison);
void suite_add(Suite *suite, const Group *group);
void suite_finish(Suite *suite);
void suite_release(Suite *suite);
// The standard error that all of a group's rows share. It grows with a shift, because another
// machine does not move every benchmark equally.
double suite_drift(const Suite *suite, const SuiteGroup *member);
// SLOW or FAST.
Status status_of_change(const Row *row, double change);

// ---- region.c ----

// An axis whose value varies among the rows. It has a slot for each value, and then one for the
// rows that lack the axis.
typedef struct {
    size_t axis; // an index into the group's axes
    const AxisValue **values;
    size_t first, count; // its first slot, and its number of values
    bool is_numeric;     // if so, the values are ascending
} Dimension;

// A benchmark's axes as small integers. A row is known by its index among the observations.
//
// A region is an array with a flag for each slot, and holds the rows whose slots are all flagged.
// Regions, and everything else made from a space, live in its arena.
typedef struct {
    Arena *arena;
    Dimension *dimensions;
    size_t dimension_count, slot_count, row_count;
    uint32_t *slots; // use space_column
} Space;

// There must be at least one observation.
void space_init(Space *space, const Observation *observations, size_t count, Arena *arena);

// Each row's slot on one dimension.
static inline const uint32_t *space_column(const Space *space, size_t dimension) {
    return space->slots + dimension * space->row_count;
}

typedef struct {
    double weight, sum;
} WeightedSum;

static inline WeightedSum sum_add(WeightedSum a, WeightedSum b) {
    return (WeightedSum){a.weight + b.weight, a.sum + b.sum};
}

// Some rows, the term that each adds to a sum, and room for the results.
typedef struct {
    uint32_t *rows;
    WeightedSum *terms;
    size_t count;
    uint16_t *misses;       // for each of these rows, on how many dimensions it is outside a region
    WeightedSum *slot_sums; // for each slot
} RowSums;

// Some of a benchmark's rows. `changes` and `variances` cover all its rows, and are indexed by row.
typedef struct {
    const double *changes, *variances;
    uint32_t *rows;
    size_t count;
} RowSet;

// Empty, with room for every row.
RowSums row_sums_new(const Space *space);
bool *region_of_all_rows(const Space *space);
bool *region_of_row(const Space *space, size_t row);
void region_count_misses(const Space *space, const bool *region, RowSums *sums);
// Counts the misses, and then sums in each slot the rows that no other dimension excludes.
void region_sum_by_slot(const Space *space, const bool *region, RowSums *sums);
// The sum of kept_penalty over the dimensions.
double region_penalty(const Space *space, const bool *region);
// The region holds `own`, and perhaps other rows. This excludes those where that is simple to say,
// and drops needless restrictions. It leaves the sums with every row and its misses.
void region_simplify(const Space *space, bool *region, RowSet own, RowSums *sums);

// In these three, `kept` points to a region's flags for one dimension.
static inline bool keeps_all(const Dimension *dimension, const bool *kept) {
    return kept[dimension->count];
}

Span kept_span(const Dimension *dimension, const bool *kept, size_t *count);
// The Bonferroni correction for multiple comparisons, as a chi-square: twice the logarithm of the
// number of choices that are as simple as this one.
double kept_penalty(const Space *space, const Dimension *dimension, const bool *kept);

// ---- search.c ----

// The change that some rows share.
typedef struct {
    double change;
    double error;      // its standard error, from the rows' variances
    double seen_error; // the same, from their residuals
    double row_error;  // the standard error of a typical row
} Level;

// A weighted mean that resists outliers. There must be rows, and `spare` has room for them.
Level level_of(RowSet set, double *spare);

typedef struct {
    double level;
    double variance;  // added to every row's
    double most_each; // a cap on the evidence from one row
} NullHypothesis;

// The likelihood ratio of `change` against the null hypothesis, as a chi-square. The strongest row
// counts for no more than the next, so that one outlier cannot make a region.
double evidence_for(RowSet set, double change, NullHypothesis null);

// Rows that changed by one amount. A segment owns the rows of its region that no later one took.
typedef struct {
    bool *region;
    RowSet own;
    double change;
} Segment;

// The first segment is the background. Each of the others was cut from an earlier one.
typedef struct {
    const Space *space;
    double *changes, *variances, *spare; // by row
    RowSums sums;
    Segment segments[MAX_SEGMENTS];
    size_t count;
} Segmentation;

// The caller then fills in the changes and variances.
void segmentation_init(Segmentation *segmentation, const Space *space);
// Starts afresh, from a background at this level.
void segmentation_fit(Segmentation *segmentation, double background);

// ---- finder.c and report.c ----

// One benchmark's segments, with changes measured from the suite's shift. It borrows the suite and
// the observations; the rest lives in the space's arena.
typedef struct {
    const Suite *suite;
    const Observation *observations;
    Space space;
    Segmentation segmentation;
    Scatter scatter;
    double drift; // the standard error that all its rows share
} GroupFit;

// The lag-1 autocorrelation of the residuals in run order, or 0 if it is not significant. A machine
// that warms up, or is busy for a while, moves consecutive rows together.
double fit_autocorrelation(const GroupFit *fit);
// Appends the fit's findings to the list. What they point to goes in the findings' arena.
void fit_report(GroupFit *fit, Findings *findings);
