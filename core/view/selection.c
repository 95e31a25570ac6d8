#include "core/view/selection.h"

#include "core/base/text.h"

bool axis_filter_reaches(const View *view, const AxisFilter *filter, const Group *group) {
    return filter->scope == EVERY_BENCHMARK ||
           text_equal(view->benchmarks.items[filter->scope], group->name);
}

static NameMatch match_pattern(const View *view, const Group *group) {
    return view->name_filter ? name_filter_match(view->name_filter, group->file, group->name)
                             : NAME_SHOWN;
}

static bool is_listed(const View *view, const Group *group) {
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (text_equal(view->benchmarks.items[i], group->name))
            return true;
    return !view->benchmarks.count;
}

bool view_names_group(const View *view, const Group *group) {
    return is_listed(view, group) && match_pattern(view, group) != NAME_HIDDEN;
}

// `axes` holds, for each filter, the index of its axis in the row's group.
static bool passes_scope(const View *view, int scope, const Row *row, const size_t *axes) {
    for (size_t i = 0; i < view->axis_filters.count; i++) {
        const AxisFilter *filter = &view->axis_filters.items[i];
        if (filter->scope == scope &&
            (axes[i] == SIZE_MAX || !axis_filter_passes(filter, row_value(row, axes[i]))))
            return false;
    }
    return true;
}

// A benchmark that is named twice shows the rows that either mention lets through.
static bool passes_axes(const View *view, const Row *row, const size_t *axes) {
    if (!passes_scope(view, EVERY_BENCHMARK, row, axes))
        return false;
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (text_equal(view->benchmarks.items[i], row->group->name) &&
            passes_scope(view, (int)i, row, axes))
            return true;
    return !view->benchmarks.count;
}

// A lone result has no changes to sort by.
static SortKey sort_key(const Selection *selection) {
    SortKey key = selection->view->sort;
    return key <= SORT_ABSDIFF && selection->is_browsing ? SORT_INPUT : key;
}

static void consider_row(Selection *selection, Section *section, const Row *row) {
    const View *view = selection->view;
    selection->survivors[STAGE_FOCUS]++;
    vec_push(&selection->counted, row);
    selection->ambiguous[row->verdict.reason] += row->verdict.status == STATUS_AMBG;
    if (row->evidence.has_problem) {
        section->troubled++;
        vec_push(&selection->troubled, row);
    }
    if (!view_shows_status(view, row))
        return;
    selection->survivors[STAGE_STATUS]++;
    if (!view_shows_diff(view, row))
        return;
    selection->survivors[STAGE_LEAST_DIFF]++;
    section->shown++;
    if (status_is_change(row->verdict.status) &&
        fabs(row->verdict.log_ratio) > selection->largest_change)
        selection->largest_change = fabs(row->verdict.log_ratio);
    Pick pick =
        pick_of(row, selection->sections.count, selection->picks.count, sort_key(selection));
    vec_push(&selection->picks, pick);
}

static void select_rows(Selection *selection, const Group *group) {
    const View *view = selection->view;
    size_t *axes = mem_zeroed(view->axis_filters.count, sizeof *axes);
    for (size_t i = 0; i < view->axis_filters.count; i++)
        axes[i] = axis_find(group, view->axis_filters.items[i].name);
    Section section = {group, .in_focus = focus_includes(&view->focus, group)};
    for (size_t i = 0; i < group->row_count; i++) {
        rows_prefetch(group, i, offsetof(Row, evidence.sides));
        if (!passes_axes(view, &group->rows[i], axes) ||
            (view->marked.count && !marks_include(&view->marked, &group->rows[i])) ||
            (view->script && !script_counts(view->script, &group->rows[i])))
            continue;
        selection->survivors[STAGE_AXES]++;
        totals_add_row(&section.totals, &group->rows[i]);
        if (!selection->metric)
            selection->metric = group->rows[i].info;
        if (section.in_focus)
            consider_row(selection, &section, &group->rows[i]);
    }
    free(axes);
    if (!totals_rows(&section.totals))
        return;
    vec_push(&selection->sections, section);
    totals_add(&selection->suite_totals, &section.totals);
    if (section.in_focus)
        totals_add(&selection->totals, &section.totals);
}

static void select_group(Selection *selection, const Group *group) {
    selection->survivors[STAGE_INPUT] += group->row_count;
    NameMatch match = match_pattern(selection->view, group);
    selection->too_costly += match == NAME_TOO_COSTLY;
    if (match == NAME_HIDDEN)
        return;
    selection->survivors[STAGE_PATTERN] += group->row_count;
    if (!is_listed(selection->view, group))
        return;
    selection->survivors[STAGE_BENCHMARKS] += group->row_count;
    select_rows(selection, group);
}

// Rows picked by hand would confirm whatever they were picked for.
void selection_find(Selection *selection, Finder **finder) {
    const Comparison *comparison = selection->comparison;
    const View *view = selection->view;
    findings_release(&selection->findings);
    selection->findings = (Findings){0};
    if (view->script || view->marked.count || comparison_is_busy(comparison) ||
        comparison_is_browsing(comparison))
        return;
    if (!*finder)
        *finder = finder_new(comparison, threshold(&view->criteria.thresholds, LIMIT_FINDING));
    finder_search(*finder, selection->counted.items, selection->counted.count,
                  &selection->findings);
}

void selection_init(Selection *selection, const Comparison *comparison, const View *view) {
    Finder *finder = NULL;
    selection_init_rows(selection, comparison, view);
    selection_find(selection, &finder);
    finder_free(finder);
}

void selection_init_rows(Selection *selection, const Comparison *comparison, const View *view) {
    *selection = (Selection){comparison, view, .is_browsing = comparison_is_browsing(comparison)};
    for (size_t i = 0; i < comparison->groups.count; i++)
        select_group(selection, comparison->groups.items[i]);
    selection->metric = metric_or_time(selection->metric);
    picks_sort_by_key(selection->picks.items, selection->picks.count, sort_key(selection),
                      view->reverse);
    if (view->grouping.kind)
        pivot_init(&selection->pivot, view, selection->counted.items, selection->counted.count);
}

void selection_release(Selection *selection) {
    vec_release(&selection->sections);
    vec_release(&selection->picks);
    vec_release(&selection->troubled);
    vec_release(&selection->counted);
    findings_release(&selection->findings);
    pivot_release(&selection->pivot);
}

Pick *selection_rank(const Selection *selection) {
    static const int ranks[STATUS_COUNT] = {
        [STATUS_UNKNOWN] = 1, [STATUS_ADDED] = 1, [STATUS_REMOVED] = 1,
        [STATUS_SAME] = 2,    [STATUS_AMBG] = 2,  [STATUS_SKIP] = 3};
    Pick *ranked = mem_zeroed(selection->picks.count, sizeof *ranked);
    for (size_t i = 0; i < selection->picks.count; i++) {
        const Pick *pick = &selection->picks.items[i];
        const Verdict *verdict = &pick->row->verdict;
        ranked[i] =
            (Pick){pick->row, pick->section, (uint32_t)i, ranks[verdict->status],
                   isnan(verdict->diff) && status_is_change(verdict->status) ? INFINITY
                                                                             : fabs(verdict->diff)};
    }
    picks_sort(ranked, selection->picks.count);
    return ranked;
}

bool rank_is_weighty(const Pick *pick) {
    return pick->rank < 2;
}

const char *selection_metric_name(const Selection *selection) {
    const MetricInfo *info = selection->metric;
    return !selection->view->criteria.metric ? "time"
           : info->short_name                ? info->short_name
                                             : info->name;
}

Label selection_change(const Selection *selection, double fraction) {
    return quantity_change(selection->metric, fraction);
}

const Display *selection_display(const Selection *selection) {
    return selection->is_browsing ? display_one_sided() : selection->view->display;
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
    return (group->benchmarks[CMP]->device_count > 1 &&
            (!rules->versus.spec || group->versus_values[CMP])) ||
           rules->devices[CMP].count > 1;
}

void selection_name_benchmark(const Selection *selection, const Group *group, Buf *out) {
    if (selection->comparison->files.count > 1)
        group_describe(group, out);
    else
        buf_add(out, group->name);
}
