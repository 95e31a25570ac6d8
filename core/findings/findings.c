#include "core/findings/findings.h"

#include "core/findings/judge.h"

#include <math.h>

// Where a whole group's findings are among those kept.
typedef struct {
    bool is_known;
    size_t start, end;
} Memo;

struct Finder {
    const Comparison *comparison;
    Survey survey;
    Memo *memos; // for each surveyed group
    Findings kept;
    Arena scratch;
};

Finder *finder_new(const Comparison *comparison, double least_change) {
    Finder *finder = mem_zeroed(1, sizeof *finder);
    finder->comparison = comparison;
    survey_init(&finder->survey, comparison, least_change);
    finder->memos = mem_zeroed(finder->survey.groups.count, sizeof(Memo));
    return finder;
}

void finder_free(Finder *finder) {
    if (!finder)
        return;
    survey_release(&finder->survey);
    findings_release(&finder->kept);
    arena_release(&finder->scratch);
    free(finder->memos);
    free(finder);
}

static void search(Finder *finder, const Surveyed *surveyed, const Observation *observations,
                   size_t count, Findings *findings) {
    Study study;
    study_init(&study, &finder->survey, surveyed, observations, count, &finder->scratch);
    judge_parts(&study, findings);
    arena_reset(&finder->scratch);
}

static Finding copy_finding(Finding finding, Arena *arena) {
    Restriction *copies =
        arena_copy(arena, finding.restrictions, finding.restriction_count, sizeof *copies);
    for (size_t i = 0; i < finding.restriction_count; i++)
        copies[i].values =
            arena_copy(arena, copies[i].values, copies[i].value_count, sizeof(AxisValue *));
    finding.restrictions = copies;
    finding.rows = arena_copy(arena, finding.rows, finding.row_count, sizeof(Row *));
    return finding;
}

static void search_whole(Finder *finder, size_t index, Findings *findings) {
    const Surveyed *surveyed = &finder->survey.groups.items[index];
    Memo *memo = &finder->memos[index];
    if (!memo->is_known) {
        size_t start = finder->kept.list.count;
        search(finder, surveyed, surveyed->observations, surveyed->count, &finder->kept);
        *memo = (Memo){true, start, finder->kept.list.count};
    }
    for (size_t i = memo->start; i < memo->end; i++)
        vec_push(&findings->list, copy_finding(finder->kept.list.items[i], &findings->arena));
}

static void search_some(Finder *finder, size_t index, const Row *const *rows, size_t row_count,
                        Findings *findings) {
    const Surveyed *surveyed = &finder->survey.groups.items[index];
    Observation *chosen = mem_resize(NULL, row_count, sizeof *chosen);
    size_t count = 0;
    for (size_t i = 0, next = 0; i < surveyed->count; i++) {
        while (next < row_count && rows[next] < surveyed->observations[i].row)
            next++;
        if (next < row_count && rows[next] == surveyed->observations[i].row)
            chosen[count++] = surveyed->observations[i];
    }
    if (count)
        search(finder, surveyed, chosen, count, findings);
    free(chosen);
}

// By its address, which saves fetching the row.
static bool is_in(const Group *group, const Row *row) {
    return (uintptr_t)row - (uintptr_t)group->rows < group->row_count * sizeof *row;
}

static void search_all(Finder *finder, const Row *const *rows, size_t row_count,
                       Findings *findings) {
    for (size_t i = 0, index = 0, start = 0, end = 0; index < finder->survey.groups.count; i++) {
        const Group *group = finder->comparison->groups.items[i];
        for (start = end; end < row_count && is_in(group, rows[end]);)
            end++;
        if (finder->survey.groups.items[index].group != group)
            continue;
        if (end - start == group->row_count)
            search_whole(finder, index, findings);
        else if (end > start)
            search_some(finder, index, rows + start, end - start, findings);
        index++;
    }
}

// A shift that is all the clock's doing is confirmed by nothing, whatever the rule says.
static Shift confirmed_shift(const Survey *survey, const Row *const *rows, size_t row_count) {
    Shift shift = survey->shift;
    if (shift.alike && fabs(expm1(survey->baseline)) >= survey->least_change)
        for (size_t i = 0; i < row_count; i++)
            shift.confirmed += rows[i]->verdict.status == shift.status;
    return shift;
}

static bool is_confirmed_slowdown(const Finding *finding) {
    return finding->status == STATUS_SLOW && finding->confirmed;
}

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = is_confirmed_slowdown(b) - is_confirmed_slowdown(a);
    order = order ? order : (a->weight < b->weight) - (a->weight > b->weight);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

void finder_search(Finder *finder, const Row *const *rows, size_t row_count, Findings *findings) {
    *findings = (Findings){0};
    if (!row_count)
        return;
    findings->shift = confirmed_shift(&finder->survey, rows, row_count);
    search_all(finder, rows, row_count, findings);
    for (size_t i = 0; i < findings->list.count; i++)
        findings->list.items[i].order = i;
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
