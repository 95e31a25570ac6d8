#include "core/findings/findings.h"

#include <math.h>

static Status status_of_change(const Row *row, double change) {
    Status rise = row_status_of_rise(row);
    return change > 0 ? rise : rise == STATUS_SLOW ? STATUS_FAST : STATUS_SLOW;
}

// The whole benchmark, if its mean change is far beyond the scatter of its rows.
static void search_group(Findings *findings, const Row *const *rows, size_t count, double least) {
    Finding finding = {rows[0]->group,
                       .rows = arena_alloc(&findings->arena, count * sizeof(Row *))};
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        double change = log1p(rows[i]->verdict.diff);
        if (!isfinite(change))
            continue;
        finding.rows[finding.row_count++] = rows[i];
        sum += change;
        squares += change * change;
    }
    if (finding.row_count < 6)
        return;
    double n = (double)finding.row_count, mean = sum / n;
    double error = sqrt(fmax(0, squares - sum * mean) / (n - 1) / n);
    if (fabs(mean) <= fmax(log1p(least), 4 * error))
        return;
    finding.ratio = exp(mean);
    finding.low = exp(mean - 2 * error);
    finding.high = exp(mean + 2 * error);
    finding.status = status_of_change(finding.rows[0], mean);
    finding.weight = fabs(mean) * n;
    for (size_t i = 0; i < finding.row_count; i++)
        finding.confirmed += finding.rows[i]->verdict.status == finding.status;
    vec_push(&findings->list, finding);
}

static bool is_confirmed_slowdown(const Finding *finding) {
    return finding->status == STATUS_SLOW && finding->confirmed;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = is_confirmed_slowdown(b) - is_confirmed_slowdown(a);
    return order ? order : (a->weight < b->weight) - (a->weight > b->weight);
}

void findings_init(Findings *findings, const Comparison *comparison, const Row *const *rows,
                   size_t row_count, double least_change) {
    *findings = (Findings){0};
    for (size_t g = 0, start = 0, end = 0; g < comparison->groups.count; g++, start = end) {
        while (end < row_count && rows[end]->group == comparison->groups.items[g])
            end++;
        if (end > start)
            search_group(findings, rows + start, end - start, least_change);
    }
    vec_sort(&findings->list, compare_findings);
}

void findings_release(Findings *findings) {
    vec_release(&findings->list);
    arena_release(&findings->arena);
}

bool findings_confirm_slowdown(const Findings *findings) {
    return (findings->shift.status == STATUS_SLOW && findings->shift.confirmed) ||
           (findings->list.count && is_confirmed_slowdown(&findings->list.items[0]));
}
