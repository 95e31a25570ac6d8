#include "core/view/command.h"

#include "core/base/text.h"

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
                   view->script ? "%" : "");
}

static void add_criteria(const Criteria *criteria, Buf *out) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (criteria->matching.devices[side].count) {
            buf_add(out, side == REF ? " --reference-devices " : " --compare-devices ");
            device_list_describe(&criteria->matching.devices[side], out);
        }
    }
    if (criteria->matching.versus.spec)
        add_option(out, "--versus", criteria->matching.versus.spec);
    if (criteria->metric)
        add_option(out, "--metric", criteria->metric);
    if (criteria->rule != &rule_robust)
        add_option(out, "--rule", criteria->rule->name);
    const Thresholds *thresholds = &criteria->thresholds;
    if (thresholds->preset != PRESET_DEFAULT)
        add_option(out, "--preset", preset_name(thresholds->preset));
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (threshold_is_changed(thresholds, limit))
            buf_printf(out, " --set %s=%s", limit_info(limit)->key,
                       format_exact(threshold(thresholds, limit)).text);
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

void command_for_view(const View *view, const char *const roots[SIDE_COUNT], Buf *out) {
    buf_add(out, "nvtui");
    for (Side side = roots[REF] == roots[CMP] ? CMP : REF; side < SIDE_COUNT; side++) {
        buf_add(out, roots[side][0] == '-' && roots[side][1] ? " ./" : " ");
        text_shell_quote(out, roots[side]);
    }
    if (view->script)
        add_option(out, "--compat", view->script->rule->name);
    add_filters(view, out);
    add_criteria(&view->criteria, out);
    add_grouping(&view->grouping, out);
    if (view->ignore_devices)
        buf_add(out, " --ignore-devices");
    if (view->display != display_default() || view->script)
        add_option(out, "--display", view->display->name);
    if (view->max_bytes)
        buf_printf(out, " --max-bytes %zu", view->max_bytes);
    if (view->sort != SORT_TRIAGE || view->script)
        add_option(out, "--sort", sort_name(view->sort));
    if (view->reverse)
        buf_add(out, " --reverse");
}
