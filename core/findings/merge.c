// Merges the findings that are alike on several GPUs, so that a reader sees each change once.
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/findings/internal.h"

// Changes are alike if the largest is at most this many times the smallest.
static const double MOST_SPREAD = 2;

// A text that is the same for findings of one benchmark, region, direction and standing.
static const char *key_of(const Finding *finding, Arena *arena) {
    Buf key = {0};
    buf_printf(&key, "%p %d %d", (const void *)finding->group->matched, finding->status,
               finding->is_beyond_tolerance);
    for (size_t i = 0; i < finding->restriction_count; i++) {
        const Restriction *restriction = &finding->restrictions[i];
        buf_printf(&key, "\n%zu", restriction->axis);
        for (size_t k = 0; k < restriction->value_count; k++)
            buf_printf(&key, "\t%s", restriction->values[k]->text);
    }
    const char *kept = arena_string(arena, buf_text(&key));
    buf_release(&key);
    return kept;
}

static bool is_alike(const MergedFinding *merged, const Finding *finding) {
    for (const Finding *part = merged->first; part; part = part->next_alike) {
        double ratio = log(part->ratio) / log(finding->ratio);
        if (part->group == finding->group || !(ratio <= MOST_SPREAD && 1 / ratio <= MOST_SPREAD))
            return false;
    }
    return true;
}

// The parts are kept in the order of their devices.
static void absorb(MergedFinding *merged, Finding *finding) {
    Finding *all = &merged->all, **link = &merged->first;
    double share = (double)finding->row_count / (double)(all->row_count + finding->row_count);
    all->ratio = pow(all->ratio, 1 - share) * pow(finding->ratio, share);
    all->low = lesser(all->low, finding->low);
    all->high = greater(all->high, finding->high);
    all->row_count += finding->row_count;
    all->confirmed += finding->confirmed;
    while (*link && (*link)->group->position < finding->group->position)
        link = &(*link)->next_alike;
    finding->next_alike = *link;
    *link = finding;
}

static void gather_rows(MergedFinding *merged, Arena *arena) {
    const Row **next = merged->all.rows = arena_alloc(arena, merged->all.row_count * sizeof(Row *));
    for (const Finding *part = merged->first; part; part = part->next_alike)
        for (size_t i = 0; i < part->row_count; i++)
            *next++ = part->rows[i];
    finding_measure(&merged->all);
}

void findings_merge(Findings *findings) {
    MergedFinding *merged = findings->merged =
        arena_zeroed(&findings->arena, findings->list.count + 1, sizeof *merged);
    Map by_key = {0};
    for (size_t i = 0; i < findings->list.count; i++) {
        Finding *finding = &findings->list.items[i];
        void **latest = map_slot(&by_key, key_of(finding, &findings->arena));
        finding->next_alike = NULL;
        if (*latest && is_alike(*latest, finding)) {
            absorb(*latest, finding);
        } else {
            merged[findings->merged_count] = (MergedFinding){*finding, finding};
            *latest = &merged[findings->merged_count++];
        }
    }
    for (size_t i = 0; i < findings->merged_count; i++)
        if (merged[i].first->next_alike)
            gather_rows(&merged[i], &findings->arena);
    map_release(&by_key);
}
