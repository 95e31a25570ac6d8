#include "core/findings/findings.h"

static bool is_confirmed_slowdown(const Finding *finding) {
    return finding->status == STATUS_SLOW && finding->confirmed;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = is_confirmed_slowdown(b) - is_confirmed_slowdown(a);
    order = order ? order : (a->weight < b->weight) - (a->weight > b->weight);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

// A group's findings are next to each other, and may share rows.
static size_t count_slow_rows(const Findings *findings) {
    size_t count = 0;
    bool *is_counted = NULL;
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        if (!i || finding[-1].group != finding->group) {
            free(is_counted);
            is_counted = mem_zeroed(finding->group->row_count, sizeof *is_counted);
        }
        for (size_t k = 0; is_confirmed_slowdown(finding) && k < finding->row_count; k++) {
            const Row *row = finding->rows[k];
            count += row->verdict.status == STATUS_SLOW && !is_counted[row - finding->group->rows];
            is_counted[row - finding->group->rows] = true;
        }
    }
    free(is_counted);
    return count;
}

void findings_finish(Findings *findings) {
    findings->slow_rows = count_slow_rows(findings);
    for (size_t i = 0; i < findings->list.count; i++)
        findings->list.items[i].order = i;
    vec_sort(&findings->list, compare_findings);
}

void findings_release(Findings *findings) {
    vec_release(&findings->list);
    arena_release(&findings->arena);
    *findings = (Findings){0};
}

bool findings_confirm_slowdown(const Findings *findings) {
    return (findings->shift.status == STATUS_SLOW && findings->shift.confirmed) ||
           (findings->list.count && is_confirmed_slowdown(&findings->list.items[0]));
}
