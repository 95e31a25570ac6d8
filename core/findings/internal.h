// The types and constants that the files of this folder share. Nothing outside it includes this.
//
// suite.c takes each row's change and noise from the noise model; region.c represents regions of a
// benchmark's axes; search.c finds the best region; segments.c uses that to split the rows into
// segments; report.c turns those into findings; and finder.c runs these steps. A change is always a
// logarithm, of which positive is worse.
#pragma once

#include "core/base/number.h"
#include "core/findings/findings.h"

#define UNEVENNESS 0.25       // rows that moved together differ by about this share of the change
#define LEAST_DIFFERENCE 0.01 // levels that differ by less are never told apart

enum { MAX_SEGMENTS = 12 }; // bounds the work for one benchmark

// ---- suite.c ----

// What the noise model says of one row, copied so that the search reads contiguous memory.
typedef struct {
    const Row *row;
    double change; // without the part that the clock explains
    double own;    // the variance of the change that is the row's own
    double shared; // the standard error that it shares with its benchmark's other rows
} Observation;

static inline double variance_of(const Observation *observation) {
    return observation->own + square(observation->shared);
}

// Some of a benchmark's rows, as indices into all its observations.
typedef struct {
    const Observation *all;
    uint32_t *rows;
    size_t count;
} RowSet;

// The change that some rows share, and the parts of its variance.
typedef struct {
    double change;
    double own;      // from the rows' own noise, which pooling reduces
    double seen;     // the same, from their residuals (the sandwich estimate)
    double shared;   // the part that pooling does not reduce
    double unsteady; // what that would gain in a benchmark that drifts more than most
    double freedom;
} Level;

// Huber's M-estimate of the rows' common change. There must be rows, and `spare` has room for them.
double center_of(RowSet set, double *spare);
// The rows' weighted mean, winsorised around `center`, with its variance. The weights are the best
// ones for a change of `weighted_for`: the centre for an estimate, and 0 for a test of no change.
Level level_of(RowSet set, double center, double weighted_for);

// What all the rows of a benchmark have in common, by which a shift is found.
typedef enum {
    LEVEL_IN_TIME, // with the part that the clock explains, since machines can differ in their
                   // clock
    LEVEL_WITHOUT_CLOCK,
    SHARED_ERROR,
    FIGURE_COUNT,
} GroupFigure;

// One benchmark on one device pair.
typedef struct {
    const Group *group;
    const Observation *observations; // of its rows that have a %Diff
    size_t count;
    double figures[FIGURE_COUNT];
} SuiteGroup;

// Every benchmark of a comparison, whatever the filters. A suite owns its arrays.
typedef struct {
    const RowsRef *rows;
    size_t groups_added;    // how many of their groups it has so far
    double least_change;    // the threshold findings.min_change
    VEC(SuiteGroup) groups; // those that have observations, in input order
    Observation *observations;
    size_t observation_count;
    double *spare;       // room for a value for each row of any group, or for each group
    uint32_t *every_row; // 0, 1, 2 and so on, as many
    Shift shift;         // with no count of confirming rows
    double baseline;     // the shift without the clock's part; 0 if there is none
} Suite;

void suite_init(Suite *suite, const RowsRef *rows, double least_change);
// Adds the comparison's next group, and returns its number of rows. The last completes the suite.
size_t suite_add_next(Suite *suite);
void suite_release(Suite *suite);
// Whether there is a shift, and a change that is uncertain by `margin` is about as large.
bool suite_shift_explains(const Suite *suite, double change, double margin);

// ---- region.c ----

// An axis whose value varies among the rows. It has a slot for each value, and then one for the
// rows that lack the axis.
typedef struct {
    size_t axis; // an index into the group's axes
    const AxisValue **values;
    size_t first, count; // its first slot, and its number of values
    bool is_numeric;     // if so, the values are ascending
} Dimension;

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

// A benchmark's axes as small integers. A row is known by its index in `rows`, which it borrows.
//
// A region is an array with a flag for each slot, and holds the rows whose slots are all flagged.
// Regions, and everything else made from a space, live in its arena.
typedef struct Space {
    Arena *arena;
    const Row *const *rows;
    Dimension *dimensions;
    size_t dimension_count, slot_count, row_count;
    uint32_t *slots; // for each dimension in turn, each row's slot
    RowSums sums;
} Space;

// There must be at least one row, and all of one group.
void space_init(Space *space, const Row *const *rows, size_t count, Arena *arena);
// Makes the sums those of every row, in order, and returns their terms to be filled.
WeightedSum *space_sum_all_rows(Space *space);
bool *region_of_all_rows(const Space *space);
bool *region_of_row(const Space *space, size_t row);
void region_count_misses(Space *space, const bool *region);
// Counts the misses, and then sums in each slot the rows that no other dimension excludes. Returns
// the sum of the rows in the region.
WeightedSum region_sum_by_slot(Space *space, const bool *region);
// The rows in the region, in order, without observations. It leaves the sums with every row.
RowSet region_rows(Space *space, const bool *region);
// The sum of kept_penalty over the dimensions.
double region_penalty(const Space *space, const bool *region);
// The region holds `own`, and perhaps other rows. This excludes those where that is simple to say,
// drops needless restrictions, and returns region_rows. The term of an own row then has a sum of 1.
RowSet region_simplify(Space *space, bool *region, RowSet own);
// A finding with just its group, the region's restrictions and these rows, which go in the arena.
Finding region_finding(const Space *space, const bool *region, RowSet listed, Arena *arena);

// The Bonferroni correction for multiple comparisons, as a chi-square: twice the logarithm of the
// number of choices that are as simple as this one. `kept` is a region's flags for the dimension.
double kept_penalty(const Space *space, const Dimension *dimension, const bool *kept);

// ---- search.c ----

// Improves the region in place, one axis at a time, and returns its score: the chi-square by which
// its rows are nearer to `level` than to zero, less a share of its penalty. With a level of 0, each
// candidate region is scored at its own mean.
double region_search(Space *space, bool *region, double level);

// ---- segments.c ----

// Rows that changed by one amount. A segment owns the rows of its region that no later one took.
typedef struct {
    bool *region;
    RowSet own;
    double change;
    bool is_grown; // from one row
} Segment;

// The first segment is the background, which did not change. Each of the others was cut from an
// earlier one. All of it lives in the space's arena.
typedef struct {
    Space *space;
    const Observation *observations; // one for each of its rows
    double baseline;                 // changes are measured from it
    double *spare;                   // room for a value for each row
    Segment segments[MAX_SEGMENTS];
    size_t count;
    // The reduced chi-square of the background's rows around their drift: 1 if they scatter as the
    // noise model expects. NAN if they are too few to tell.
    double dispersion;
} Segmentation;

Segmentation segmentation_fit(Space *space, const Observation *observations, double baseline);
// Whether two changes differ enough to be reported apart.
bool levels_are_distinct(double a, double b);

// ---- report.c ----

// Appends the findings among some rows of one group, at least one, to the list. What they point to
// goes in the findings' arena, and everything else in `scratch`, which it resets.
void report_group(const Suite *suite, const Observation *observations, size_t count, Arena *scratch,
                  Findings *findings);
// Sets the finding's `changes` and `fixed_cost` from its rows.
void finding_measure(Finding *finding);
