// The plan of a round that measures only some rows: what each side's programs are told to run, and
// the selection to store with its results.
#pragma once

#include "src/against/job.h"

typedef struct {
    char *file; // the result that the program writes; "" for the command of --run
    Strings options[SIDE_COUNT];
} PlannedRun;

// Owns everything, and keeps no pointer to a row.
typedef struct RoundPlan {
    VEC(PlannedRun) runs;
    Buf selections[SIDE_COUNT]; // for the round's record
} RoundPlan;

// The rows are of this comparison, in input order, and both sides have their states. Where a
// program cannot be told to leave states out, it runs all of them, on both sides. A plan
// with no runs asks for a full round.
RoundPlan plan_round(const AgainstJob *job, const Comparison *comparison, const RowList *rows);
void plan_release(RoundPlan *plan);

// The options of the program that writes this file; NULL if it is not to run.
const Strings *plan_options(const RoundPlan *plan, Side side, const char *file);
// The setting of $NVTUI_ARGS, which the caller frees. The plan may be NULL, for a full round.
char *plan_variable(const RoundPlan *plan, Side side);
