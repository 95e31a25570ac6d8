#include "core/view/command.h"

#include "core/base/text.h"
#include "core/judge/history.h"
#include "core/run/subset.h"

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
    if (tolerances->gpu_time != DEFAULT_TOLERANCES.gpu_time)
        buf_printf(out, " --set " TOLERANCE_GPU_TIME_KEY "=%s",
                   format_exact(tolerances->gpu_time).text);
    for (size_t i = 0; i < tolerances->benchmark_count; i++) {
        char *assignment = string_printf(TOLERANCE_BENCHMARKS_TABLE ".%s=%s",
                                         name_filter_pattern(tolerances->benchmarks[i].filter),
                                         format_exact(tolerances->benchmarks[i].fraction).text);
        add_option(out, "--set", assignment);
        free(assignment);
    }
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
    if (criteria->metric)
        add_option(out, "--metric", criteria->metric);
    for (size_t i = 0; i < criteria->directions.count; i++) {
        const DirectionOverride *override = &criteria->directions.items[i];
        add_option(out, label_printf("--%s-is-better", direction_word(override->direction)).text,
                   override->metric);
    }
    // A tolerance selects the interval rule, and a project's file may hold one.
    bool has_tolerance = !tolerances_are_default(&criteria->tolerances);
    if (criteria->rule != (has_tolerance ? &rule_interval : &rule_robust) ||
        (!has_tolerance && view->tolerance_settings.is_given))
        add_option(out, "--rule", criteria->rule->name);
    if (has_tolerance)
        add_tolerances(&criteria->tolerances, out);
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
    if (view->display != display_default() || view->compat.option)
        add_option(out, "--display", view->display->name);
    if (view->max_bytes)
        buf_printf(out, " --max-bytes %zu", view->max_bytes);
    if (view->sort != SORT_TRIAGE || view->compat.option)
        add_option(out, "--sort", sort_name(view->sort));
    if (view->reverse)
        buf_add(out, " --reverse");
}

static bool exists(char *path) {
    struct stat info;
    bool found = lstat(path, &info) == 0;
    free(path);
    return found;
}

// Whether an output name would overwrite a file, in the current folder or beside the results: the
// user may run the command in either.
static bool is_taken(const Group *group, const char *name) {
    bool taken = exists(mem_string(name));
    for (Side side = 0; side < SIDE_COUNT && !taken; side++) {
        const char *path = group->results[side] ? group->results[side]->path : NULL;
        taken =
            path && (text_equal(path_name(path), name) ||
                     exists(string_printf("%.*s%s", (int)(path_name(path) - path), path, name)));
    }
    return taken;
}

static Label free_output_name(const Group *group) {
    Label name = {"nvtui-rerun.json"};
    for (int attempt = 2; is_taken(group, name.text); attempt++)
        name = label_printf("nvtui-rerun-%d.json", attempt);
    return name;
}

// Google Benchmark records no options, but the number of repetitions shows in the result.
static void add_repetitions(const Row *row, Side side, Strings *words) {
    double count = row_sample_count(row, side);
    if (count > 1)
        vec_push(words, string_printf("--benchmark_repetitions=%.0f", count));
}

static void add_command(const char *program, const Strings *words, Buf *out) {
    if (text_ends_with(program, ".py"))
        buf_add(out, "python3 ");
    text_shell_quote(out, program);
    for (size_t i = 0; i < words->count; i++) {
        buf_add_char(out, ' ');
        text_shell_quote(out, words->items[i]);
    }
}

bool rerun_command(const Row *row, Buf *out, Error *error) {
    Side side = row->states[CMP] ? CMP : REF;
    size_t run = row_state_run(row, side);
    StateAsRead read = row_state_as_read(row, run);
    const Result *result = read.result;
    if (!result->argv.count)
        return fail(error, "%s records no command line", result->path);
    Subset subset = {result, result->argv.items + 1, .option_count = result->argv.count - 1};
    vec_push(&subset.items, (SubsetItem){read.benchmark, read.state});
    Strings words = {0};
    add_output_options(result->tool, free_output_name(row->group).text, &words);
    if (result->tool == TOOL_GOOGLE_BENCHMARK)
        add_repetitions(row, side, &words);
    bool done = subset_options(&subset, SUBSET_ANY_BUILD, &words, error);
    if (done)
        add_command(result->argv.items[0], &words, out);
    strings_release(&words);
    vec_release(&subset.items);
    return done;
}
