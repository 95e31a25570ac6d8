// The public side of findings: the incremental search with its cache, and the finished list.
#include "core/base/map.h"
#include "core/findings/internal.h"
#include "core/judge/judgement.h"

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
    return arena_take(arena, buf_take(&key));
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

// Merges the findings that are alike on several GPUs, so that a reader sees each change once.
static void merge_devices(Findings *findings) {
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

static int compare_findings(const void *left, const void *right) {
    const Finding *a = left, *b = right;
    int order = finding_is_regression(b) - finding_is_regression(a);
    order = order ? order : (a->weight < b->weight) - (a->weight > b->weight);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

// Counts each row once. Findings can overlap, but only those of one group, which are adjacent.
static size_t count_slow_rows(const Findings *findings) {
    size_t count = 0;
    bool *is_counted = NULL;
    for (size_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = &findings->list.items[i];
        if (!i || finding[-1].group != finding->group) {
            free(is_counted);
            is_counted = mem_zeroed(finding->group->row_count, sizeof *is_counted);
        }
        for (size_t k = 0; finding_is_regression(finding) && k < finding->row_count; k++) {
            const Row *row = finding->rows[k];
            count += row->judgement.status == STATUS_SLOW && !row->judgement.accepted &&
                     !is_counted[row - finding->group->rows];
            is_counted[row - finding->group->rows] = true;
        }
    }
    free(is_counted);
    return count;
}

// Counts the slow rows, which needs each group's findings still together, and then sorts the list.
static void findings_finish(Findings *findings) {
    size_t listed = 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        if (findings->list.items[i].is_minor)
            vec_push(&findings->minor, findings->list.items[i]);
        else
            findings->list.items[listed++] = findings->list.items[i];
    }
    findings->list.count = listed;
    findings->slow_rows = count_slow_rows(findings);
    for (size_t i = 0; i < findings->list.count; i++)
        findings->list.items[i].order = i;
    vec_sort(&findings->list, compare_findings);
    merge_devices(findings);
}

const Acceptance *finding_acceptance(const Finding *finding) {
    const Row *worst = NULL;
    for (size_t i = 0; i < finding->row_count; i++) {
        const Row *row = finding->rows[i];
        if (row_needs_acceptance(row))
            return NULL;
        if (row->judgement.accepted &&
            (!worst || row->judgement.worsening > worst->judgement.worsening))
            worst = row;
    }
    return worst ? worst->judgement.accepted : NULL;
}

void findings_release(Findings *findings) {
    vec_release(&findings->list);
    vec_release(&findings->minor);
    arena_release(&findings->arena);
    rows_unref(findings->rows);
    *findings = (Findings){0};
}

// Where a whole group's findings are in Finder.kept, so that it is searched only once.
typedef struct {
    bool is_known;
    size_t start, end;
} CacheEntry;

// The progress of the current search.
typedef struct {
    const Row *const *rows;
    size_t row_count;
    size_t next_row, next_group, next_member;
    Findings found;
} Search;

struct Finder {
    RowsRef *rows;   // that the cache is for
    size_t revision; // of their verdicts
    Suite suite;
    CacheEntry *cache; // for each of the suite's groups
    Findings kept;
    Search search;
    Arena scratch;
};

Finder *finder_new(void) {
    return mem_zeroed(1, sizeof(Finder));
}

static void clear_cache(Finder *finder) {
    suite_release(&finder->suite);
    findings_release(&finder->kept);
    findings_release(&finder->search.found);
    arena_release(&finder->scratch);
    free(finder->cache);
    rows_unref(finder->rows);
}

void finder_free(Finder *finder) {
    if (finder)
        clear_cache(finder);
    free(finder);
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

// Adds the findings of a group that no filter has narrowed, from the cache if it has them.
static void search_whole(Finder *finder, size_t index, Findings *findings) {
    const SuiteGroup *member = &finder->suite.groups.items[index];
    CacheEntry *cached = &finder->cache[index];
    if (!cached->is_known) {
        size_t start = finder->kept.list.count;
        report_group(&finder->suite, member->observations, member->count, &finder->scratch,
                     &finder->kept);
        *cached = (CacheEntry){true, start, finder->kept.list.count};
    }
    for (size_t i = cached->start; i < cached->end; i++)
        vec_push(&findings->list, copy_finding(finder->kept.list.items[i], &findings->arena));
}

// Adds the findings among some of a group's rows.
static void search_some(Finder *finder, size_t index, const Row *const *rows, size_t row_count,
                        Findings *findings) {
    const SuiteGroup *member = &finder->suite.groups.items[index];
    Observation *chosen = mem_resize(NULL, row_count, sizeof *chosen);
    size_t count = 0;
    for (size_t i = 0, next = 0; i < member->count; i++) {
        while (next < row_count && rows[next] < member->observations[i].row)
            next++;
        if (next < row_count && rows[next] == member->observations[i].row)
            chosen[count++] = member->observations[i];
    }
    if (count)
        report_group(&finder->suite, chosen, count, &finder->scratch, findings);
    free(chosen);
}

// Compares addresses, which avoids a cache miss on the row itself.
static bool is_in(const Group *group, const Row *row) {
    return (uintptr_t)row - (uintptr_t)group->rows < group->row_count * sizeof *row;
}

// Searches one more group, and returns how many rows that took.
static size_t search_next(Finder *finder) {
    Search *search = &finder->search;
    const Group *group = finder->rows->groups.items[search->next_group++];
    const Row *const *rows = search->rows + search->next_row;
    size_t count = 0, index = search->next_member;
    for (; search->next_row < search->row_count && is_in(group, rows[count]); search->next_row++)
        count++;
    if (finder->suite.groups.items[index].group != group)
        return 0;
    search->next_member++;
    bool is_whole = count == group->row_count, is_known = is_whole && finder->cache[index].is_known;
    if (is_whole)
        search_whole(finder, index, &search->found);
    else if (count)
        search_some(finder, index, rows, count, &search->found);
    return is_known ? 0 : count;
}

// The shift's own ratio includes the part that the clock explains, so the rows are asked.
static void add_shift(Findings *findings, const Suite *suite, const Row *const *rows,
                      size_t count) {
    Shift shift = suite->shift;
    bool is_in_cycles = !shift.is_discounted && fabs(expm1(suite->baseline)) >= suite->least_change;
    size_t beyond = 0, measured = 0;
    for (size_t i = 0; i < count && shift.alike; i++) {
        double change = rows[i]->log_change->estimate - rows[i]->log_change->clock;
        if (isnan(change) || rows[i]->judgement.reason == REASON_LAUNCHES_CHANGED)
            continue;
        measured++;
        beyond += status_of_change(change) == shift.status &&
                  expm1(fabs(change)) >= rows[i]->judgement.tolerance;
        shift.confirmed +=
            is_in_cycles && row_shows_change(rows[i], shift.status) && !rows[i]->judgement.accepted;
    }
    shift.is_beyond_tolerance = beyond && 2 * beyond >= measured;
    if (fabs(shift.ratio - 1) >= suite->least_change)
        findings->shift = shift;
    else
        findings->minor_shift = shift;
}

void finder_start(Finder *finder, RowsRef *all, const Thresholds *thresholds,
                  const Row *const *rows, size_t row_count) {
    if (finder->rows != all || finder->revision != all->revision) {
        clear_cache(finder);
        *finder = (Finder){rows_ref(all), all->revision,
                           .cache = mem_zeroed(all->groups.count, sizeof(CacheEntry))};
        suite_init(&finder->suite, all, threshold(thresholds, LIMIT_FINDING));
    }
    findings_release(&finder->search.found);
    finder->search = (Search){rows, .row_count = row_count, .found.rows = rows_ref(finder->rows)};
}

bool finder_work(Finder *finder, size_t effort, Findings *findings) {
    Search *search = &finder->search;
    for (size_t spent = 0; search->next_row < search->row_count;) {
        bool is_observed = finder->suite.groups_added == finder->rows->groups.count;
        if (is_observed && search->next_member == finder->suite.groups.count)
            break;
        if (spent >= effort)
            return false;
        spent += is_observed ? search_next(finder) : suite_add_next(&finder->suite);
    }
    if (search->row_count)
        add_shift(&search->found, &finder->suite, search->rows, search->row_count);
    findings_finish(&search->found);
    findings_release(findings);
    *findings = search->found;
    *search = (Search){0};
    return true;
}

Findings findings_find(RowsRef *all, const Thresholds *thresholds, const Row *const *rows,
                       size_t row_count) {
    Findings findings = {0};
    Finder *finder = finder_new();
    finder_start(finder, all, thresholds, rows, row_count);
    finder_work(finder, SIZE_MAX, &findings);
    finder_free(finder);
    return findings;
}
