// Whether a row failed on CMP's side: in any of its runs, it reported an error, or lacks a
// measurement that REF or another of its runs has. A failure of REF's alone is not one, so that the
// change that mends it can pass a gate.
#pragma once

#include "core/judge/row.h"

// An application's kernels may, since its total accounts for them. Its file may not.
static inline bool row_may_come_and_go(const Row *row) {
    return row->group->matches->is_application && row->group->results[CMP];
}

// For a row that has been measured.
Failure row_find_failure(const Row *row);

// For either side, whatever the other did: the error that it reported, or NULL.
const char *row_side_error(const Row *row, Side side);
// The runs with no value, of a side that has some with one.
size_t row_count_lost_runs(const Row *row, Side side);
// The repetitions with no value, as a mean over a side's runs.
double row_count_gaps(const Row *row, Side side);

// For a group whose file is missing from some of a side's rounds, as it is when a program crashes.
void group_note_lost_rounds(Group *group, size_t in_ref, size_t count);

// Whether the row failed with an error that one of REF's runs reported too.
bool row_failed_in_ref_too(const Row *row);

// To follow the name of a row that failed: "reported an error in 3 of 4 runs: out of memory".
void row_describe_failure(const Row *row, Buf *out);

// Whether a screen or the Markdown says FAILED. A row that vanished still reads REMOVED.
static inline bool row_reads_failed(const Row *row) {
    return row->judgement.failure && row->judgement.failure != FAILURE_VANISHED;
}

// The status as a screen or the Markdown words it.
static inline const char *row_status_word(const Row *row) {
    if (row->judgement.accepted)
        return "ACCEPTED";
    return row_reads_failed(row) ? "FAILED" : status_word(row->verdict.status);
}

#define ACCEPTED_LOOK STATUS_AMBG

// The status whose colour that word has.
static inline Status row_status_look(const Row *row) {
    if (row->judgement.accepted)
        return ACCEPTED_LOOK;
    return row_reads_failed(row) ? STATUS_SLOW : row->verdict.status;
}
