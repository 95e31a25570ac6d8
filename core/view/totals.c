#include "core/view/totals.h"

#include "core/judge/failure.h"
#include "core/judge/standing.h"

void totals_add_row(Totals *totals, const Row *row) {
    totals->counts[row->verdict.status]++;
    totals->failed[row->verdict.status] += row_reads_failed(row);
    totals->accepted[row->verdict.status] += row->judgement.accepted != NULL;
    if (isnan(row->verdict.diff))
        return;
    totals->ratio_count++;
    totals->log_sum += row->verdict.log_ratio;
}

void totals_add_state(Totals *totals, const Row *row) {
    if (row->standing)
        totals->counts[row_worst_pair(row)->verdict.status]++;
    else
        totals_add_row(totals, row);
}

void totals_add(Totals *totals, const Totals *more) {
    for (Status status = 0; status < STATUS_COUNT; status++) {
        totals->counts[status] += more->counts[status];
        totals->failed[status] += more->failed[status];
        totals->accepted[status] += more->accepted[status];
    }
    totals->ratio_count += more->ratio_count;
    totals->log_sum += more->log_sum;
}

size_t totals_shown(const Totals *totals, Status status) {
    return totals->counts[status] - totals->failed[status] - totals->accepted[status];
}

static size_t sum_of(const size_t counts[STATUS_COUNT], unsigned statuses) {
    size_t rows = 0;
    for (Status status = 0; status < STATUS_COUNT; status++)
        rows += statuses >> status & 1 ? counts[status] : 0;
    return rows;
}

size_t totals_failed(const Totals *totals) {
    return sum_of(totals->failed, ~0U);
}

size_t totals_accepted(const Totals *totals, unsigned statuses) {
    return sum_of(totals->accepted, statuses);
}

size_t totals_count(const Totals *totals, unsigned statuses) {
    return sum_of(totals->counts, statuses);
}

size_t totals_rows(const Totals *totals) {
    return totals_count(totals, ~0U);
}

size_t totals_matched(const Totals *totals) {
    return totals_rows(totals) - totals->counts[STATUS_ADDED] - totals->counts[STATUS_REMOVED];
}

size_t totals_judged(const Totals *totals) {
    return totals_count(totals, (1U << STATUS_UNKNOWN) - 1);
}

double totals_geomean(const Totals *totals) {
    return totals->ratio_count ? exp(totals->log_sum / (double)totals->ratio_count) : NAN;
}
