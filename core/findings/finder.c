#include "core/findings/finder.h"

#include "core/findings/judge.h"

#include <math.h>

// Where a whole group's findings are among those kept.
typedef struct {
    bool is_known;
    size_t start, end;
} Memo;

// A search under way.
typedef struct {
    const Row *const *rows;
    size_t row_count;
    size_t next_row, next_group, next_surveyed;
    Findings found;
} Search;

struct Finder {
    const Comparison *comparison;
    Survey survey;
    size_t groups_added; // to the survey
    Memo *memos;         // for each surveyed group
    Findings kept;
    Search search;
    Arena scratch;
};

Finder *finder_new(const Comparison *comparison) {
    Finder *finder = mem_zeroed(1, sizeof *finder);
    finder->comparison = comparison;
    finder->memos = mem_zeroed(comparison->groups.count, sizeof(Memo));
    survey_init(&finder->survey, comparison);
    return finder;
}

void finder_free(Finder *finder) {
    if (!finder)
        return;
    survey_release(&finder->survey);
    findings_release(&finder->kept);
    findings_release(&finder->search.found);
    arena_release(&finder->scratch);
    free(finder->memos);
    free(finder);
}

static void study_rows(Finder *finder, const Surveyed *surveyed, const Observation *observations,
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
        study_rows(finder, surveyed, surveyed->observations, surveyed->count, &finder->kept);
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
        study_rows(finder, surveyed, chosen, count, findings);
    free(chosen);
}

// By its address, which saves fetching the row.
static bool is_in(const Group *group, const Row *row) {
    return (uintptr_t)row - (uintptr_t)group->rows < group->row_count * sizeof *row;
}

// Each of these two deals with one more group, and returns the rows that it had to look at.
static size_t survey_next(Finder *finder) {
    const Group *group = finder->comparison->groups.items[finder->groups_added++];
    survey_add(&finder->survey, group);
    if (finder->groups_added == finder->comparison->groups.count)
        survey_conclude(&finder->survey);
    return group->row_count;
}

static size_t search_next(Finder *finder) {
    Search *search = &finder->search;
    const Group *group = finder->comparison->groups.items[search->next_group++];
    const Row *const *rows = search->rows + search->next_row;
    size_t count = 0, index = search->next_surveyed;
    for (; search->next_row < search->row_count && is_in(group, rows[count]); search->next_row++)
        count++;
    if (finder->survey.groups.items[index].group != group)
        return 0;
    search->next_surveyed++;
    bool is_whole = count == group->row_count, is_known = is_whole && finder->memos[index].is_known;
    if (is_whole)
        search_whole(finder, index, &search->found);
    else if (count)
        search_some(finder, index, rows, count, &search->found);
    return is_known ? 0 : count;
}

// A shift that is all the clock's doing is confirmed by nothing, whatever the rule says.
static Shift confirmed_shift(const Survey *survey, const Row *const *rows, size_t row_count) {
    Shift shift = survey->shift;
    if (shift.alike && fabs(expm1(survey->baseline)) >= survey->least_change)
        for (size_t i = 0; i < row_count; i++)
            shift.confirmed += rows[i]->verdict.status == shift.status;
    return shift;
}

void finder_start(Finder *finder, const Row *const *rows, size_t row_count) {
    findings_release(&finder->search.found);
    finder->search = (Search){rows, .row_count = row_count};
}

bool finder_work(Finder *finder, size_t effort, Findings *findings) {
    Search *search = &finder->search;
    for (size_t spent = 0; search->next_row < search->row_count;) {
        bool is_surveyed = finder->groups_added == finder->comparison->groups.count;
        if (is_surveyed && search->next_surveyed == finder->survey.groups.count)
            break;
        if (spent >= effort)
            return false;
        spent += is_surveyed ? search_next(finder) : survey_next(finder);
    }
    if (search->row_count)
        search->found.shift = confirmed_shift(&finder->survey, search->rows, search->row_count);
    findings_finish(&search->found);
    findings_release(findings);
    *findings = search->found;
    *search = (Search){0};
    return true;
}
