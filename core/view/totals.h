// Counts of statuses, and the geometric mean of CMP over REF. All zeros is that of no rows.
#pragma once

#include "core/judge/row.h"

typedef struct {
    size_t counts[STATUS_COUNT];
    size_t failed[STATUS_COUNT];   // of those, the rows that read FAILED
    size_t accepted[STATUS_COUNT]; // and ACCEPTED
    size_t ratio_count;
    double log_sum;
} Totals;

void totals_add_row(Totals *totals, const Row *row);
// The same for the first of a state's pairs. If it is ranked, only the gravest status counts.
void totals_add_state(Totals *totals, const Row *row);
void totals_add(Totals *totals, const Totals *more);

// What a screen or the Markdown counts under the status, without FAILED and ACCEPTED rows.
size_t totals_shown(const Totals *totals, Status status);
size_t totals_failed(const Totals *totals);
// `statuses` has a bit for each Status to count.
size_t totals_accepted(const Totals *totals, unsigned statuses);
size_t totals_count(const Totals *totals, unsigned statuses);
size_t totals_rows(const Totals *totals);
// The rows that both sides have, skipped ones included.
size_t totals_matched(const Totals *totals);
// The rows that got SLOW, FAST, SAME or AMBG.
size_t totals_judged(const Totals *totals);
// Over the rows with two good centres, whatever their status; NAN if there are none.
double totals_geomean(const Totals *totals);
