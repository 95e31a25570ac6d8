// The judged rows of one pair of files. Building a sheet may read sidecars, so it is a worker's
// job; judging it again reads nothing. It borrows the results.
#pragma once

#include "core/judge/match.h"
#include "core/judge/rule.h"
#include "core/judge/run_union.h"

#include <stdatomic.h>

// The part of a view that decides which rows there are and what is said of them. Its strings
// are borrowed, and must outlast any comparison that has seen them.
typedef struct {
    MatchRules matching;
    const char *metric; // NULL for each tool's main time
    const Rule *rule;
    Thresholds thresholds;
} Criteria;

typedef struct {
    RunUnion sides[SIDE_COUNT];
    Matches matches;
    Criteria built_for;
    const Rule *judged_by;
} Sheet;

// The caller frees it. Gives up, and returns NULL, once `*abandoned` is true.
Sheet *sheet_new(const char *file, const Results runs[SIDE_COUNT], const Criteria *criteria,
                 const atomic_bool *abandoned);

void sheet_free(Sheet *sheet);

// Whether a sheet built for the one has the rows and the evidence that the other needs.
bool criteria_serve(const Criteria *built_for, const Criteria *wanted);
// Judges every row again. The sheet must serve these criteria.
void sheet_judge(Sheet *sheet, const Criteria *criteria);
