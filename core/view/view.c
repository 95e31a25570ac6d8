#include "core/view/view.h"

#include "core/base/text.h"
#include "core/judge/measure.h"

void view_init(View *view) {
    *view = (View){
        .statuses = DEFAULT_STATUSES,
        .criteria.rule = &rule_interval,
        .criteria.tolerances = DEFAULT_TOLERANCES,
    };
}

void view_clear_filters(View *view) {
    name_filter_free(view->name_filter);
    view->name_filter = NULL;
    strings_release(&view->benchmarks);
    while (view->axis_filters.count)
        view_remove_axis_filter(view, view->axis_filters.count - 1);
    vec_release(&view->marked);
    view->statuses = DEFAULT_STATUSES;
    view->least_diff = 0;
    view->has_lost_pattern = view->has_lost_statuses = false;
}

void view_release(View *view) {
    view_clear_filters(view);
    vec_release(&view->axis_filters);
    arena_release(&view->texts);
    tolerance_settings_release(&view->tolerance_settings);
    acceptances_release(&view->acceptances);
    view_focus_on(view, NULL, false);
}

View *view_copy(const View *view) {
    View *copy = mem_zeroed(1, sizeof *copy);
    *copy = *view;
    copy->name_filter = NULL;
    copy->benchmarks = (Strings){0};
    memset(&copy->axis_filters, 0, sizeof copy->axis_filters);
    copy->marked = (Marks){0};
    copy->texts = (Arena){0};
    copy->tolerance_settings = (ToleranceSettings){0};
    copy->acceptances = (Acceptances){0};
    copy->focus.benchmark = view->focus.benchmark ? mem_string(view->focus.benchmark) : NULL;
    if (view->criteria.history.is_on) // a copy is for other runs than those that the labels name
        memset((void *)copy->criteria.labels, 0, sizeof copy->criteria.labels);
    Error parsed_before;
    view_set_pattern(copy, view_pattern(view), &parsed_before);
    copy->has_lost_pattern = view->has_lost_pattern;
    for (size_t i = 0; i < view->benchmarks.count; i++)
        vec_push(&copy->benchmarks, mem_string(view->benchmarks.items[i]));
    for (size_t i = 0; i < view->axis_filters.count; i++)
        view_add_axis_filter(copy, view->axis_filters.items[i].spec,
                             view->axis_filters.items[i].scope, &parsed_before);
    for (size_t i = 0; i < view->marked.count; i++)
        vec_push(&copy->marked, view->marked.items[i]);
    return copy;
}

// The rows of a versus between benchmarks or files are named after all its values, so a pair's rows
// have other names.
View *view_copy_for_pair(const View *view, const Comparison *all, size_t variant) {
    View *copy = view_copy(view);
    copy->criteria = criteria_for_pair(&all->criteria, variant, &copy->texts);
    if (all->criteria.matching.versus.kind != VERSUS_AXIS)
        view_focus_on(copy, NULL, false);
    return copy;
}

bool view_set_pattern(View *view, const char *pattern, Error *error) {
    NameFilter *filter = *pattern ? name_filter_new(pattern, error) : NULL;
    if (*pattern && !filter)
        return false;
    name_filter_free(view->name_filter);
    view->name_filter = filter;
    view->has_lost_pattern = false;
    return true;
}

const char *view_pattern(const View *view) {
    return view->name_filter ? name_filter_pattern(view->name_filter) : "";
}

bool view_add_axis_filter(View *view, const char *spec, int scope, Error *error) {
    AxisFilter filter;
    if (!axis_filter_parse(&filter, spec, error))
        return false;
    filter.scope = scope;
    vec_push(&view->axis_filters, filter);
    return true;
}

void view_remove_axis_filter(View *view, size_t index) {
    AxisFilter *filter = &view->axis_filters.items[index];
    axis_filter_release(filter);
    memmove(filter, filter + 1, (--view->axis_filters.count - index) * sizeof *filter);
}

bool view_set_least_diff(View *view, const char *text, Error *error) {
    char *number = string_printf("%.*s", (int)strlen(text) - text_ends_with(text, "%"), text);
    double percent;
    bool valid = parse_real(number, &percent) && percent >= 0 && isfinite(percent);
    free(number);
    if (!valid)
        return fail(error, "expected a number of 0 or more, not '%s'", text);
    view->least_diff = percent;
    return true;
}

bool view_set_focus_devices(View *view, const char *text, Error *error) {
    char *copy = mem_string(text), *rest = copy;
    int ids[SIDE_COUNT] = {NO_DEVICE, NO_DEVICE};
    bool valid = true;
    for (Side side = 0; side < SIDE_COUNT && valid; side++) {
        const char *word = strsep(&rest, ",");
        DeviceList one = {0};
        valid =
            word && (text_equal(word, "-") || (device_list_parse(&one, word, error) && one.count));
        ids[side] = one.count ? one.ids[0] : NO_DEVICE;
    }
    valid &= !rest;
    free(copy);
    if (!valid)
        return fail(error, "expected REF's device id and CMP's, such as 0,1, not '%s'", text);
    view->focus = (Focus){view->focus.benchmark, true, {ids[REF], ids[CMP]}};
    return true;
}

bool view_set_versus(View *view, const char *spec, Error *error) {
    view->pinned_count = 0;
    Versus *versus = &view->criteria.matching.versus;
    if (*spec && !versus_parse(versus, spec, &view->texts, error))
        return false;
    if (!*spec)
        *versus = (Versus){0};
    view->criteria.baseline = NULL; // these named the variants that it replaces
    memset((void *)view->criteria.labels, 0, sizeof view->criteria.labels);
    return true;
}

void view_pin_variant(View *view, size_t variant) {
    if (view->pinned_count == MOST_PINNED)
        memmove(view->pinned, view->pinned + 1, --view->pinned_count * sizeof *view->pinned);
    view->pinned[view->pinned_count++] = variant;
}

void view_set_metric(View *view, const char *name) {
    view->criteria.metric = metric_is_main(name) ? NULL : arena_string(&view->texts, name);
}

const char *display_name(DisplayKind display) {
    static const char *const names[DISPLAY_COUNT] = {"classic", "simple", "intervals", "explain"};
    return names[display];
}

bool view_set_display(View *view, const char *name, Error *error) {
    for (DisplayKind display = 0; display < DISPLAY_COUNT; display++) {
        if (text_is_keyword(name, display_name(display))) {
            view->display = display;
            return true;
        }
    }
    return fail(error, "unknown display '%s'; use classic, simple, intervals or explain", name);
}

bool view_set_grouping(View *view, GroupingKind kind, const char *axes, Error *error) {
    Grouping grouping = {.kind = kind};
    char *rest = arena_string(&view->texts, axes);
    bool valid = true;
    while (rest && grouping.axis_count < MOST_GROUPING_AXES) {
        grouping.axes[grouping.axis_count] = text_trim(strsep(&rest, ","));
        valid &= *grouping.axes[grouping.axis_count++] != '\0';
    }
    if (kind == GROUPING_HEAT_MAP && (!valid || rest || grouping.axis_count < 2))
        return fail(error, "expected two axes with a comma between, not '%s'", axes);
    if (!valid || rest)
        return fail(error, "expected an axis, or two with a comma between, not '%s'", axes);
    view->grouping = grouping;
    return true;
}

// A state that reports an error on both sides is SKIP, but is not to be hidden by default.
static bool has_shown_status(const View *view, const Row *row) {
    return status_set_has(view->statuses, row->verdict.status) ||
           (view->statuses == DEFAULT_STATUSES && row->judgement.failure);
}

bool view_shows_status(const View *view, const Row *row) {
    for (size_t i = 0; i < row_pair_count(row); i++)
        if (has_shown_status(view, row_pair(row, i)))
            return true;
    return false;
}

bool view_shows_diff(const View *view, const Row *row) {
    // The margin keeps a change of exactly 5% from failing a 5% filter through rounding.
    double least = view->least_diff * (1 - 1e-12);
    for (size_t i = 0; i < row_pair_count(row); i++)
        if (!(fabs(row_main_change(row_pair(row, i))) * 100 < least) &&
            (row_pair_count(row) == 1 || has_shown_status(view, row_pair(row, i))))
            return true;
    return false;
}

void view_focus_on(View *view, const Group *group, bool with_devices) {
    free(view->focus.benchmark);
    view->focus = (Focus){0};
    if (group)
        view->focus = (Focus){string_printf("%s:%s", group->file, group->name),
                              with_devices,
                              {group_device_id(group, REF), group_device_id(group, CMP)}};
}

bool focus_includes(const Focus *focus, const Group *group) {
    for (Side side = 0; side < SIDE_COUNT && focus->has_devices; side++)
        if (focus->devices[side] != group_device_id(group, side))
            return false;
    size_t length = strlen(group->file);
    return !focus->benchmark ||
           (text_starts_with(focus->benchmark, group->file) && focus->benchmark[length] == ':' &&
            text_equal(focus->benchmark + length + 1, group->name));
}

static bool add_status(StatusSet *set, const char *word, Error *error) {
    if (text_is_keyword(word, "all")) {
        *set = ALL_STATUSES;
        return true;
    }
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (text_is_keyword(word, status_key(status)) || text_equal(word, status_word(status))) {
            *set |= 1U << status;
            return true;
        }
    }
    Buf known = {0};
    status_set_describe(ALL_STATUSES, &known);
    error_set(error, "unknown status '%s'; use any of %s", word, buf_text(&known));
    buf_release(&known);
    return false;
}

bool status_set_parse(StatusSet *set, const char *text, Error *error) {
    StatusSet parsed = 0;
    char *copy = mem_string(text);
    bool valid = true;
    for (char *rest = copy; rest && valid;)
        valid = add_status(&parsed, text_trim(strsep(&rest, ",")), error);
    free(copy);
    if (valid)
        *set = parsed;
    return valid;
}

void status_set_describe(StatusSet set, Buf *out) {
    const char *comma = "";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (status_set_has(set, status)) {
            buf_printf(out, "%s%s", comma, status_key(status));
            comma = ",";
        }
    }
}

NameMatch view_match_pattern(const View *view, const Group *group) {
    return view->name_filter ? name_filter_match(view->name_filter, group->file, group->name)
                             : NAME_SHOWN;
}

bool view_lists_benchmark(const View *view, const Group *group) {
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (text_equal(view->benchmarks.items[i], group->name))
            return true;
    return !view->benchmarks.count;
}

bool view_selects_benchmark(const View *view, const Group *group) {
    return view_lists_benchmark(view, group) && view_match_pattern(view, group) != NAME_HIDDEN;
}

bool view_filter_applies(const View *view, const AxisFilter *filter, const Group *group) {
    return filter->scope == EVERY_BENCHMARK ||
           text_equal(view->benchmarks.items[filter->scope], group->name);
}

// Sets the flags of the rows that pass both the global axis filters and those of one scope.
static void add_passing_rows(const View *view, int scope, const Group *group, bool *passes) {
    bool *these = memset(mem_resize(NULL, group->row_count, sizeof *these), true, group->row_count);
    for (size_t i = 0; i < view->axis_filters.count; i++) {
        const AxisFilter *filter = &view->axis_filters.items[i];
        if (filter->scope == EVERY_BENCHMARK || filter->scope == scope)
            group_apply_filter(group, filter, these);
    }
    for (size_t i = 0; i < group->row_count; i++)
        passes[i] |= these[i];
    free(these);
}

// If --benchmark names a benchmark twice, each time with its own filters, a row may pass either
// set.
bool *view_filter_rows(const View *view, const Group *group) {
    bool *passes = mem_zeroed(group->row_count, sizeof *passes);
    if (!view->benchmarks.count)
        add_passing_rows(view, EVERY_BENCHMARK, group, passes);
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (text_equal(view->benchmarks.items[i], group->name))
            add_passing_rows(view, (int)i, group, passes);
    return passes;
}
