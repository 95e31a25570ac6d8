// Where the changes are: the simplest regions of each benchmark's axis space whose rows moved
// together. nvtui-verdicts(7) has the method. Findings own their lists, and borrow the groups,
// rows and axis values from the comparison.
#pragma once

#include "core/judge/comparison.h"

// Which of an axis's values a region keeps. All but the first are ranges of numbers.
typedef enum { SPAN_LISTED, SPAN_AT_LEAST, SPAN_AT_MOST, SPAN_BETWEEN } Span;

typedef struct {
    size_t axis; // among the group's
    Span span;
    const AxisValue **values; // those inside; rising if they are numbers, else in input order
    size_t value_count;
} Restriction;

typedef struct {
    const Group *group;
    const Restriction *restrictions; // in the order of the axes; none for the whole benchmark
    size_t restriction_count;
    const Row **rows; // those in the region that have a %Diff, in input order
    size_t row_count;
    size_t confirmed;        // rows to which the rule gives the finding's status
    double ratio, low, high; // cmp over ref, with its 95% interval
    Status status;           // SLOW or FAST
    double weight;           // the least change in the interval, and more for more rows
    size_t order;            // in which it was found, for ties
} Finding;

// Nearly all benchmarks moved alike, as they do on another machine. That is judged on the whole
// comparison, since a filter may leave just the benchmarks that one change touched.
typedef struct {
    size_t alike, benchmarks; // both 0 if there is no such shift
    double ratio;
    Status status;      // SLOW or FAST
    size_t confirmed;   // of the rows searched, those to which the rule gives that status
    bool is_discounted; // the clock or the timer's tick accounts for all of it
} Shift;

// All zeros is none.
typedef struct {
    VEC(Finding) list; // confirmed slowdowns first, then by weight
    Shift shift;       // what it accounts for is not in the list
    size_t slow_rows;  // the SLOW rows that lie in a finding to slower
    Arena arena;
} Findings;

// Once the list is whole, and still as it was found: counts the rows, and puts it in its order.
void findings_finish(Findings *findings);
// Leaves none.
void findings_release(Findings *findings);

// Whether a finding, or the shift, is a slowdown that at least one row confirms.
bool findings_confirm_slowdown(const Findings *findings);
