#include "core/view/selection.h"

#include "core/base/abbreviate.h"
#include "core/judge/judgement.h"
#include "core/session/history.h"

// A lone result has no changes to sort by, and among variants a slower one is no regression.
static SortKey sort_key(const Selection *selection) {
    SortKey key = selection->view->sort;
    if (key == SORT_TRIAGE && selection->has_variants)
        return SORT_INPUT;
    return key <= SORT_ABSDIFF && selection->is_browsing ? SORT_INPUT : key;
}

static void consider_row(Selection *selection, Section *section, const Row *row) {
    const View *view = selection->view;
    selection->rows_after[STAGE_FOCUS]++;
    selection->limits |= row->verdict.rule->limits;
    selection->counted.items[selection->counted.count++] = row;
    selection->ambiguous[row->verdict.reason] += row->verdict.status == STATUS_AMBG;
    bool may_have_problem = !row->standing || row->standing->has_bad_sidecar;
    for (size_t i = 0; may_have_problem && i < row_pair_count(row); i++) {
        if (row_pair(row, i)->evidence->has_problem) {
            section->bad_sidecars++;
            vec_push(&selection->bad_sidecars, row_pair(row, i));
        }
    }
    if (!view_shows_status(view, row))
        return;
    selection->rows_after[STAGE_STATUS]++;
    if (!view_shows_diff(view, row))
        return;
    selection->rows_after[STAGE_LEAST_DIFF]++;
    section->shown++;
    if (status_is_change(row->verdict.status) &&
        fabs(row->verdict.log_ratio) > selection->largest_change)
        selection->largest_change = fabs(row->verdict.log_ratio);
    size_t place = selection->visible.count++;
    visible_row_init(&selection->visible.items[place], row, selection->sections.count, place,
                     sort_key(selection));
}

static bool is_dropped(const ViewCompat *compat, const Row *row) {
    if (!row->states[REF] || !row->states[CMP]) {
        bool has_both = row->group->benchmarks[REF] && row->group->benchmarks[CMP];
        return has_both ? compat->drops_unpaired_states : compat->drops_unpaired_benchmarks;
    }
    return compat->drops_unusable && row->verdict.status == STATUS_UNKNOWN && row->verdict.reason;
}

static void select_rows(Selection *selection, const Group *group) {
    const View *view = selection->view;
    bool *passes = view_filter_rows(view, group);
    Section section = {group, .in_focus = focus_includes(&view->focus, group)};
    for (size_t i = 0; i < group->row_count; i++) {
        rows_prefetch(group, i, offsetof(Row, runs));
        const Row *row = &group->rows[i];
        if (!passes[i] || is_dropped(&view->compat, row) || !row_is_first(row))
            continue;
        selection->scope.items[selection->scope.count++] = row;
        if (selection->has_variants && section.in_focus)
            vec_push(&selection->focused, row);
        if (view->marked.count && !marks_include(&view->marked, row))
            continue;
        selection->rows_after[STAGE_AXES]++;
        totals_add_state(&section.totals, row);
        if (!selection->metric ||
            (selection->metric->basis == BASIS_NOTHING && group->derivation && row->info))
            selection->metric = row->info;
        if (section.in_focus)
            consider_row(selection, &section, row);
    }
    free(passes);
    if (!totals_rows(&section.totals))
        return;
    vec_push(&selection->sections, section);
    for (Side side = 0; side < SIDE_COUNT; side++)
        selection->may_have_labels |=
            group->results[side] && group->results[side]->tool == TOOL_GOOGLE_BENCHMARK;
    totals_add(&selection->suite_totals, &section.totals);
    if (section.in_focus)
        totals_add(&selection->totals, &section.totals);
}

static void select_group(Selection *selection, const Group *group) {
    size_t count = group->first_count;
    if (!count)
        return;
    selection->rows_after[STAGE_INPUT] += count;
    NameMatch match = view_match_pattern(selection->view, group);
    selection->too_costly += match == NAME_TOO_COSTLY;
    if (match == NAME_HIDDEN)
        return;
    selection->rows_after[STAGE_PATTERN] += count;
    if (!view_lists_benchmark(selection->view, group))
        return;
    selection->rows_after[STAGE_BENCHMARKS] += count;
    select_rows(selection, group);
}

static bool has_kernels(const Selection *selection) {
    for (size_t i = 0; i < selection->sections.count; i++)
        if (row_is_kernel(selection->sections.items[i].group->rows))
            return true;
    return false;
}

// A pair shows the totals that were judged.
static void total_kernels(Selection *selection) {
    Applications *all = &selection->applications;
    if (!selection->has_variants)
        gpu_time_init(&selection->gpu_time, selection->counted.items, selection->counted.count);
    if (selection->is_browsing || comparison_is_busy(selection->comparison))
        return;
    *all = applications_of(selection->comparison, selection->scope.items, selection->scope.count);
    if (!selection_is_of_applications(selection) || selection->has_variants)
        return;
    double seconds[SIDE_COUNT] = {0};
    for (const Application *each = all->list.items; each < vec_end(&all->list); each++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            seconds[side] += fmax(each->total->judgement.centers[side], 0);
    if (selection->counted.count == selection->scope.count)
        memcpy(selection->gpu_time.totals.seconds, seconds, sizeof seconds);
}

// Variants of an application rank by its total.
static void rank_variants(Selection *selection) {
    RowList totals = {0};
    bool is_by_totals = selection_is_of_applications(selection);
    for (size_t i = 0; is_by_totals && i < selection->applications.list.count; i++)
        vec_push(&totals, selection->applications.list.items[i].total);
    const Row *const *rows = is_by_totals ? totals.items : selection->counted.items;
    size_t count = is_by_totals ? totals.count : selection->counted.count;
    selection->ranking = ranking_of(rows, count, &selection->arena);
    selection->ranking.is_by_totals = is_by_totals;
    ranking_sort(&selection->ranking, rows, count, &selection->arena);
    vec_release(&totals);
}

size_t selection_slot_of(const Selection *selection, size_t variant) {
    for (size_t slot = 0; slot < selection->shown_count; slot++)
        if (selection->shown[slot] == variant)
            return slot;
    return SIZE_MAX;
}

static void show_variant(Selection *selection, size_t variant) {
    if (variant < selection->comparison->variants.count &&
        selection_slot_of(selection, variant) == SIZE_MAX)
        selection->shown[selection->shown_count++] = variant;
}

static void choose_shown_variants(Selection *selection) {
    size_t count = selection->comparison->variants.count;
    if (count <= MOST_SHOWN) {
        for (size_t variant = 0; variant < count; variant++)
            show_variant(selection, variant);
        return;
    }
    const Ranking *ranking = &selection->ranking;
    show_variant(selection, comparison_variant(selection->comparison, REF));
    for (size_t rank = 0; selection->shown_count < MOST_SHOWN - MOST_PINNED; rank++)
        show_variant(selection, ranking->order ? ranking->order[rank]->variant : rank);
    for (size_t i = 0; i < selection->view->pinned_count; i++)
        show_variant(selection, selection->view->pinned[i]);
}

void selection_init_rows(Selection *selection, const Comparison *comparison, const View *view) {
    *selection = (Selection){comparison,
                             view,
                             rows_ref(comparison->rows),
                             .is_browsing = comparison->variants.is_browsing,
                             .has_variants = comparison->variants.count > SIDE_COUNT,
                             .is_history = criteria_have_timelines(&view->criteria),
                             .limits = view->criteria.rule->limits};
    size_t most = comparison->rows->row_count;
    vec_reserve(&selection->visible, most);
    vec_reserve(&selection->counted, most);
    vec_reserve(&selection->scope, most);
    for (size_t i = 0; i < comparison->rows->groups.count; i++)
        select_group(selection, comparison->rows->groups.items[i]);
    selection->metric = metric_or_time(selection->metric);
    if (has_kernels(selection))
        total_kernels(selection);
    if (selection->has_variants) {
        rank_variants(selection);
        choose_shown_variants(selection);
    }
    visible_rows_sort_by_key(selection->visible.items, selection->visible.count,
                             sort_key(selection), view->reverse);
    if (selection->is_history && !comparison_is_busy(comparison))
        selection->events =
            events_find(selection->counted.items, selection->counted.count, &view->criteria);
    selection_regroup(selection);
}

bool selection_is_one_benchmark(const Selection *selection) {
    size_t count = selection->counted.count;
    const Row *const *rows = selection->counted.items;
    return count && rows[0]->group->benchmark_id == rows[count - 1]->group->benchmark_id;
}

void selection_regroup(Selection *selection) {
    pivot_release(&selection->pivot);
    selection->pivot = (Pivot){0};
    if (selection->view->grouping.kind && selection->has_variants)
        pivot_init(&selection->pivot, selection->view, selection->focused.items,
                   selection->focused.count);
    else if (selection->view->grouping.kind)
        pivot_init(&selection->pivot, selection->view, selection->counted.items,
                   selection->counted.count);
}

static void start_search(const Selection *selection, Finder *finder, const Row *const *rows,
                         size_t count) {
    bool has_none = selection->view->compat.no_findings || !selection_compares_two(selection);
    finder_start(finder, selection->comparison->rows, &selection->comparison->criteria.thresholds,
                 rows, has_none ? 0 : count);
}

// Marked rows get no findings: a search among rows chosen for their change has selection bias.
void selection_start_search(Selection *selection, Finder *finder) {
    selection->is_searching_scope = selection->is_searched = false;
    selection->gated.count = 0;
    for (size_t i = 0; i < selection->scope.count; i++)
        if (!selection->scope.items[i]->judgement.accepted)
            vec_push(&selection->gated, selection->scope.items[i]);
    start_search(selection, finder, selection->counted.items,
                 selection->view->marked.count ? 0 : selection->counted.count);
}

// Where a display filter has narrowed the findings, or they hold accepted rows, the conclusion
// needs a search of its own.
bool selection_search(Selection *selection, Finder *finder, size_t effort) {
    if (!selection->is_searching_scope) {
        if (!finder_work(finder, effort, &selection->findings))
            return false;
        if (!selection->view->marked.count && selection->counted.count == selection->scope.count &&
            selection->gated.count == selection->scope.count)
            return selection->is_searched = true;
        selection->is_searching_scope = true;
        start_search(selection, finder, selection->gated.items, selection->gated.count);
    }
    return selection->is_searched = finder_work(finder, effort, &selection->scope_findings);
}

void selection_init(Selection *selection, const Comparison *comparison, const View *view) {
    selection_init_rows(selection, comparison, view);
    if (comparison_is_busy(comparison))
        return;
    Finder *finder = finder_new();
    selection_start_search(selection, finder);
    selection_search(selection, finder, SIZE_MAX);
    finder_free(finder);
}

void selection_release(Selection *selection) {
    vec_release(&selection->sections);
    vec_release(&selection->visible);
    vec_release(&selection->bad_sidecars);
    vec_release(&selection->counted);
    vec_release(&selection->scope);
    vec_release(&selection->gated);
    vec_release(&selection->focused);
    findings_release(&selection->scope_findings);
    findings_release(&selection->findings);
    vec_release(&selection->gpu_time.kernels);
    applications_release(&selection->applications);
    events_release(&selection->events);
    pivot_release(&selection->pivot);
    arena_release(&selection->arena);
    rows_unref(selection->rows);
    selection->rows = NULL;
}

// Moves the entry up to where this pair of its row belongs.
static void rank_by_pair(VisibleRow *entry, const Row *pair) {
    static const int ranks[STATUS_COUNT] = {
        [STATUS_UNKNOWN] = 1, [STATUS_ADDED] = 1, [STATUS_REMOVED] = 1,
        [STATUS_SAME] = 2,    [STATUS_AMBG] = 2,  [STATUS_SKIP] = 3};
    const Verdict *verdict = &pair->verdict;
    int rank = ranks[verdict->status];
    if (rank && (row_looks_worse(pair) || pair->judgement.failure))
        rank = 1;
    double size = isnan(verdict->diff) && !rank ? INFINITY : fabs(verdict->diff);
    if (rank < entry->rank || (rank == entry->rank && size > entry->size)) {
        entry->rank = rank;
        entry->size = size;
    }
}

VisibleRow *selection_rank(const Selection *selection) {
    VisibleRow *ranked = mem_zeroed(selection->visible.count, sizeof *ranked);
    for (size_t i = 0; i < selection->visible.count; i++) {
        const VisibleRow *entry = &selection->visible.items[i];
        if (i + ROWS_AHEAD < selection->visible.count)
            mem_prefetch(entry[ROWS_AHEAD].row, offsetof(Row, evidence));
        ranked[i] = (VisibleRow){entry->row, entry->section, (uint32_t)i, INT32_MAX, NAN};
        for (size_t k = 0; k < row_pair_count(entry->row); k++)
            rank_by_pair(&ranked[i], row_pair(entry->row, k));
    }
    visible_rows_sort(ranked, selection->visible.count);
    return ranked;
}

bool rank_is_important(const VisibleRow *entry) {
    return entry->rank < 2;
}

const char *selection_metric_name(const Selection *selection) {
    const MetricInfo *info = selection->metric;
    bool is_time = !selection->view->criteria.metric && info->unit == UNIT_SECONDS;
    return is_time ? "time" : metric_shortest_name(info);
}

bool selection_has_gpu_time(const Selection *selection) {
    const double *seconds = selection->gpu_time.totals.seconds;
    return !selection->is_browsing && seconds[REF] + seconds[CMP] > 0;
}

bool selection_has_statuses(const Selection *selection) {
    const Totals *totals = &selection->totals;
    return !selection->is_browsing ||
           totals_count(totals, selection->view->statuses) > totals_judged(totals);
}

bool selection_shows_status(const Selection *selection, const Row *row) {
    return !selection->is_browsing || row->verdict.status >= STATUS_UNKNOWN;
}

bool selection_has_several_devices(const Selection *selection, const Group *group) {
    const MatchRules *rules = &selection->view->criteria.matching;
    return (matched_device_counts(group->matched, group->sources[CMP]).used > 1 &&
            !group->matched->is_device_versus) ||
           rules->devices[CMP].count > 1;
}

void selection_name_benchmark(const Selection *selection, const Group *group, Buf *out) {
    if (comparison_has_several_files(selection->comparison))
        group_describe(group, out);
    else
        buf_add(out, group->name);
}

static const char *pivot_label_at(const void *values, size_t index) {
    return ((const PivotValue *)values)[index].label;
}

static const char *brief_pivot_label_at(const void *values, size_t index) {
    const PivotValue *value = (const PivotValue *)values + index;
    return value->kind == PIVOT_BENCHMARK ? value->group->brief_name : value->label;
}

void selection_name_pivot_value(const Selection *selection, size_t axis, size_t index, int width,
                                Buf *out) {
    const PivotAxis *of = &selection->pivot.axes[axis];
    bool has_files = comparison_has_several_files(selection->comparison);
    NameList names = {of->values.items, of->values.count,
                      has_files ? pivot_label_at : brief_pivot_label_at};
    abbreviate_in_list(out, names, index, width);
}
