// A comparison whose inputs are a history: which runs are its two sides, what they are called, and
// when its files can be judged. Texts are appended to the caller's buffer, and are safe to show.
#pragma once

#include "core/session/comparison.h"

// Whether the rows have timelines. If two ranges of runs were chosen, they are ordinary rows.
static inline bool criteria_have_timelines(const Criteria *criteria) {
    return criteria->history.is_on && !criteria->history.ranges[CMP].end;
}

// "1-16,17-32" or "16,17": REF's runs and then CMP's, numbered from 1.
bool run_ranges_parse(RunRange ranges[SIDE_COUNT], const char *text, Error *error);
Label run_range_describe(RunRange range);

// The chosen range; else all the runs before the latest for REF, and the latest for CMP.
RunRange history_side(const Comparison *comparison, Side side);
// A side's results of one file set. The caller releases the list, which holds no references.
Results history_side_results(const Comparison *comparison, size_t set, Side side);
// The newest of those; NULL if there is none.
const Result *history_side_result(const Comparison *comparison, size_t set, Side side);
// How many of CMP's runs, or of their rounds, lack a file that others of them have.
size_t history_lost_runs(const Comparison *comparison, size_t set);
// Rows are made twice: from the two latest runs, to show something at once, and when all are read.
bool history_is_ready(const Comparison *comparison, size_t set);

// The number of runs, without one that was given as NEW.
size_t history_run_count(const Comparison *comparison);
// "run 17, 3fa9c21", with the run's name if it has no commit; or NEW's path.
void history_name_run(const Comparison *comparison, size_t run, Buf *out);
// "2025-03-17T18:40:25Z"; empty if the run has no date.
Label history_run_date(const Comparison *comparison, size_t run);
void history_name_side(const Comparison *comparison, Side side, Buf *out);

// Whether it is the latest run, or in one of the two chosen ranges.
bool history_run_is_judged(const Comparison *comparison, size_t run);
// Adds what could not be read, and what else there is to say of the history. A run that is not
// judged only leaves a gap, which is a warning.
void history_problems(const Comparison *comparison, Problems *problems);
// Fails if there are too few runs.
bool history_check(const Comparison *comparison, Error *error);
