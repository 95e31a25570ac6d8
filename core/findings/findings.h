// Findings say where the changes are: the simplest regions of each benchmark's axes whose rows
// moved together. nvtui-verdicts(7) names the methods. Findings own their lists, and hold a
// reference to the rows that they point into.
#pragma once

#include "core/session/comparison.h"

// Which of an axis's values a region keeps. All but the first are ranges of numbers.
typedef enum { SPAN_LISTED, SPAN_AT_LEAST, SPAN_AT_MOST, SPAN_BETWEEN } Span;

// A region's condition on one axis, such as "Elements >= 2^24".
typedef struct {
    size_t axis; // an index into the group's axes
    Span span;
    const AxisValue **values; // those inside; ascending if they are numbers, else in input order
    size_t value_count;
} Restriction;

// Its region holds no row that moved the other way.
typedef struct Finding {
    const Group *group;
    const Restriction *restrictions; // in the order of the axes; none for the whole benchmark
    size_t restriction_count;
    const Row **rows; // those in the region that have a %Diff, in input order
    size_t row_count;
    size_t confirmed;        // how many of them show the change by their own interval
    double ratio, low, high; // cmp over ref, with its 95% interval
    Range changes;           // of its rows, as fractions
    // Of its rows, in seconds, if they changed by about the same time whatever their own; else 0.
    Range fixed_cost;
    Status status;            // SLOW or FAST
    bool is_beyond_tolerance; // one of its rows is, or several are when they are pooled
    bool is_minor;            // it is under findings.min_change
    double weight;            // the sort key: it grows with the change and with the number of rows
    size_t order;             // in which it was found, to break ties
    struct Finding *next_alike; // the next part of its merged finding; or NULL
} Finding;

static inline bool finding_is_regression(const Finding *finding) {
    return finding->status == STATUS_SLOW && finding->is_beyond_tolerance;
}

// One region that changed alike on one or more GPUs.
typedef struct {
    Finding all;    // their rows together; the ranges span each part's, and the group is one's
    Finding *first; // of the parts, one for each GPU
} MergedFinding;

static inline bool finding_is_of_one_device(const Finding *finding) {
    return !finding->row_count ||
           finding->rows[0]->group == finding->rows[finding->row_count - 1]->group;
}

// The entry that accepts its worst row, if every row that is worse by its tolerance has one; or
// NULL.
const Acceptance *finding_acceptance(const Finding *finding);
// The simplest region of a group's axes around some of its rows, as a finding with every row of
// that region. What it points to is put in the arena.
Finding region_around(const Row *const *rows, size_t count, Arena *arena);

// Nearly all benchmarks moved alike, as they do on another machine. A shift is judged on the whole
// comparison, because a filter may leave just the benchmarks that one change touched.
typedef struct Shift {
    size_t alike, benchmarks; // how many moved alike, of how many; both 0 if there is no shift
    double ratio;
    Status status;            // SLOW or FAST
    size_t confirmed;         // how many of the rows searched show it by their own interval
    bool is_discounted;       // the clock explains all of it
    bool is_beyond_tolerance; // half of the rows searched moved that way by their tolerance
} Shift;

// All zeros is a valid empty value.
typedef struct {
    VEC(Finding) list;     // regressions first, then by weight
    MergedFinding *merged; // the same as they are shown, in that order
    size_t merged_count;
    Shift shift; // changes that it explains are not in the list
    // What findings.min_change keeps out of those, and the conclusion must still see.
    VEC(Finding) minor;
    Shift minor_shift;
    size_t slow_rows; // how many SLOW rows lie in a SLOW finding, and are not accepted
    RowsRef *rows;
    Arena arena;
} Findings;

// Frees the lists, and leaves the value empty.
void findings_release(Findings *findings);

// The search for findings, which can run in small steps so that no key press waits for it.
//
// One finder serves many searches of a comparison as the filters change. It caches what does not
// depend on them, until the comparison's rows or verdicts change. The findings that it returns
// outlive it.
typedef struct Finder Finder;

Finder *finder_new(void);
// Accepts NULL.
void finder_free(Finder *finder);
// Starts a search, abandoning any other. It borrows `rows`: some of `all`, in their order.
void finder_start(Finder *finder, RowsRef *all, const Thresholds *thresholds,
                  const Row *const *rows, size_t row_count);
// Processes whole groups until it has looked at `effort` rows. If that completes the search, it
// replaces `findings` and returns true.
bool finder_work(Finder *finder, size_t effort, Findings *findings);
// A whole search at once. The caller releases the findings.
Findings findings_find(RowsRef *all, const Thresholds *thresholds, const Row *const *rows,
                       size_t row_count);
