// The dispatch rule of one benchmark on one device: which of three or more variants to use for any
// values of its axes. It lives in an arena, and borrows the rows.
#pragma once

#include "core/findings/findings.h"
#include "core/judge/ranking.h"

// Such as "Cols <= 256".
typedef struct {
    size_t axis; // among the group's
    const char *name;
    AxisTest test; // AXIS_IS, AXIS_AT_MOST or AXIS_ABOVE
    const char *value;
    double threshold; // the value, unless the test is AXIS_IS
    const char *spec; // as -a takes it
} DispatchTest;

static inline const char *dispatch_test_sign(const DispatchTest *test) {
    if (test->test == AXIS_IS)
        return "=";
    return test->test == AXIS_AT_MOST ? "<=" : ">";
}

// Of a rule's branches, the first whose tests all hold counts.
typedef struct {
    const DispatchTest *tests; // none in the last
    size_t test_count;
    size_t variant;
    Finding region;    // the rows that it takes, and their values on the axes that it tests
    size_t exceptions; // those in which another variant is clearly better
    // The geometric mean over what later branches would give its rows. NAN for the last, and for
    // one without which some would go to a variant that has not measured them.
    double ratio;
} DispatchBranch;

// Its figures are geometric means of ratios of the metric, over the contested rows; or NAN.
typedef struct {
    const Group *group;
    const DispatchBranch *branches;
    size_t count;
    size_t single;     // the best variant for all rows; NO_VARIANT if none has measured all
    double to_single;  // the rule over that variant
    double to_best;    // the rule over each row's best
    double worst;      // the same in the one row where it is worst
    double held_out;   // the same for rules chosen without the round that they are tried on
    size_t equals;     // other variants that are best or tied in all rows, if it has one branch
    size_t unmeasured; // rows that it sends to a variant that has no value for them
} Dispatch;

// `shape` has a value for each axis, or NULL. NO_VARIANT if the answer depends on one that is NULL.
size_t dispatch_variant_for(const Dispatch *dispatch, const AxisValue *const *shape);

// Rows by benchmark and device, of which the rules are learnt one at a time. All zeros is none.
typedef struct {
    RowList rows; // that some variant measured; those of one rule are together
    size_t done;
} DispatchQueue;

// Applications are left out, since one runs as a whole. The caller releases the queue's rows.
DispatchQueue dispatch_queue(const Row *const *rows, size_t count);
// Returns false if none is left. `held_out` is NAN unless it `validates`.
bool dispatch_next(DispatchQueue *queue, bool validates, Dispatch *dispatch, Arena *arena);
