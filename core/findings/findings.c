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

void findings_sort(Findings *findings) {
    for (size_t i = 0; i < findings->list.count; i++)
        findings->list.items[i].order = i;
    vec_sort(&findings->list, compare_findings);
}

void findings_release(Findings *findings) {
    vec_release(&findings->list);
    arena_release(&findings->arena);
    findings->shift = (Shift){0};
}

bool findings_confirm_slowdown(const Findings *findings) {
    return (findings->shift.status == STATUS_SLOW && findings->shift.confirmed) ||
           (findings->list.count && is_confirmed_slowdown(&findings->list.items[0]));
}
