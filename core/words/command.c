#include "core/words/command.h"

#include "core/base/text.h"
#include "core/session/history.h"

static void add_option(Buf *out, const char *name, const char *value) {
    buf_printf(out, " %s ", name);
    text_shell_quote(out, value);
}

static void add_axis_filters(const View *view, int scope, Buf *out) {
    for (size_t i = 0; i < view->axis_filters.count; i++)
        if (view->axis_filters.items[i].scope == scope)
            add_option(out, "-a", view->axis_filters.items[i].spec);
}

static Label device_word(int id) {
    return id == NO_DEVICE ? (Label){"-"} : label_printf("%d", id);
}

static void add_filters(const View *view, Buf *out) {
    if (view->name_filter)
        add_option(out, "-f", view_pattern(view));
    add_axis_filters(view, EVERY_BENCHMARK, out);
    for (size_t i = 0; i < view->benchmarks.count; i++) {
        add_option(out, "-b", view->benchmarks.items[i]);
        add_axis_filters(view, (int)i, out);
    }
    if (view->marked.count) {
        buf_add(out, " --marked ");
        marks_describe(&view->marked, out);
    }
    if (view->focus.benchmark)
        add_option(out, "--focus", view->focus.benchmark);
    if (view->focus.has_devices)
        buf_printf(out, " --focus-devices %s,%s", device_word(view->focus.devices[REF]).text,
                   device_word(view->focus.devices[CMP]).text);
    if (view->statuses != DEFAULT_STATUSES) {
        buf_add(out, view->statuses == ALL_STATUSES ? " --status all" : " --status ");
        status_set_describe(view->statuses == ALL_STATUSES ? 0 : view->statuses, out);
    }
    if (view->least_diff > 0)
        buf_printf(out, " --threshold-diff %s%s", format_exact(view->least_diff).text,
                   view->compat.option ? "%" : "");
}

static void add_tolerances(const Tolerances *tolerances, Buf *out) {
    buf_printf(out, " --tolerance %.15g", tolerances->fraction * 100);
    if (tolerances->has_gpu_time)
        buf_printf(out, " --set " TOLERANCE_GPU_TIME_KEY "=%s",
                   format_exact(tolerances->gpu_time).text);
    for (size_t i = 0; i < tolerances->benchmark_count; i++) {
        const BenchmarkTolerance *each = &tolerances->benchmarks[i];
        bool needs_sign = each->fraction >= 1 && isfinite(each->fraction) && !each->source.is_bare;
        Label value = needs_sign ? label_printf("%.15g%%", each->fraction * 100)
                                 : format_exact(each->fraction);
        char *assignment = string_printf(TOLERANCE_BENCHMARKS_TABLE ".%s=%s",
                                         name_filter_pattern(each->filter), value.text);
        add_option(out, "--set", assignment);
        free(assignment);
    }
}

// The first is the one that is shown.
static void add_metrics(const Criteria *criteria, Buf *out) {
    const char *shown = criteria->metric ? criteria->metric : "gpu";
    if (criteria->metric || criteria->named.count)
        add_option(out, "--metric", shown);
    for (size_t i = 0; i < criteria->named.count; i++)
        if (!text_equal(criteria->named.items[i], shown))
            add_option(out, "--metric", criteria->named.items[i]);
}

// NVBench's thresholds select its rule, unless there is a tolerance, as a project's file may have.
static void add_rule(const View *view, Buf *out) {
    const Criteria *criteria = &view->criteria;
    const Thresholds *thresholds = &criteria->thresholds;
    bool has_tolerance = !tolerances_are_default(&criteria->tolerances);
    bool has_thresholds = thresholds->preset != PRESET_DEFAULT;
    for (Limit limit = 0; limit < LIMIT_FINDING; limit++)
        has_thresholds |= threshold_is_changed(thresholds, limit);
    if (view->replaces_project_file)
        buf_add(out, " --config /dev/null");
    if (!view->compat.option &&
        (criteria->rule != &rule_interval || (has_thresholds && !has_tolerance)))
        add_option(out, "--rule", criteria->rule->name);
    if (has_tolerance)
        add_tolerances(&criteria->tolerances, out);
    if (thresholds->preset != PRESET_DEFAULT)
        add_option(out, "--preset", preset_name(thresholds->preset));
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (threshold_is_changed(thresholds, limit))
            buf_printf(out, " --set %s=%s", limit_info(limit)->key,
                       format_exact(threshold(thresholds, limit)).text);
}

static void add_criteria(const View *view, Buf *out) {
    const Criteria *criteria = &view->criteria;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (criteria->matching.devices[side].count) {
            buf_add(out, side == REF ? " --reference-devices " : " --compare-devices ");
            device_list_describe(&criteria->matching.devices[side], out);
        }
    }
    if (criteria->matching.versus.spec)
        add_option(out, "--versus", criteria->matching.versus.spec);
    for (size_t i = 0; i < criteria->matching.renames.count; i++) {
        buf_add_char(out, ' ');
        rename_describe(&criteria->matching.renames.items[i], out);
    }
    for (size_t i = 0; i < criteria->values.count; i++)
        add_option(out, "--value", criteria->values.names[i]);
    for (size_t i = 0; i < MOST_VARIANTS && criteria->labels[i]; i++)
        add_option(out, "--label", criteria->labels[i]);
    if (criteria->baseline)
        add_option(out, "--baseline", criteria->baseline);
    if (criteria->history.ranges[CMP].end)
        buf_printf(out, " --runs %s,%s", run_range_describe(criteria->history.ranges[REF]).text,
                   run_range_describe(criteria->history.ranges[CMP]).text);
    add_metrics(criteria, out);
    for (size_t i = 0; i < criteria->directions.count; i++) {
        const DirectionOverride *override = &criteria->directions.items[i];
        add_option(out, label_printf("--%s-is-better", direction_word(override->direction)).text,
                   override->metric);
    }
    add_rule(view, out);
}

static void add_grouping(const Grouping *grouping, Buf *out) {
    if (!grouping->kind)
        return;
    Buf axes = {0};
    for (size_t i = 0; i < grouping->axis_count; i++)
        buf_printf(&axes, "%s%s", i ? "," : "", grouping->axes[i]);
    add_option(out, grouping->kind == GROUPING_PIVOT ? "--group-by" : "--heat-map",
               buf_text(&axes));
    buf_release(&axes);
}

// --compat changes the default display and sort, and the unit of --threshold-diff, so with it the
// command always spells those out.
void command_for_view(const View *view, const char *const *roots, size_t count, Buf *out) {
    buf_add(out, view->criteria.history.is_on ? "nvtui --history" : "nvtui");
    for (size_t i = 0; i < count; i++) {
        buf_add(out, roots[i][0] == '-' && roots[i][1] ? " ./" : " ");
        text_shell_quote(out, roots[i]);
    }
    if (view->compat.option)
        add_option(out, "--compat", view->compat.option);
    add_filters(view, out);
    add_criteria(view, out);
    add_grouping(&view->grouping, out);
    if (view->ignore_devices)
        buf_add(out, " --ignore-devices");
    if (view->display != DISPLAY_CLASSIC || view->compat.option)
        add_option(out, "--display", display_name(view->display));
    if (view->max_bytes)
        buf_printf(out, " --max-bytes %zu", view->max_bytes);
    if (view->sort != SORT_TRIAGE || view->compat.option)
        add_option(out, "--sort", sort_name(view->sort));
    if (view->reverse)
        buf_add(out, " --reverse");
}
