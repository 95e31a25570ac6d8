#include "core/words/command.h"

#include "core/base/text.h"
#include "core/run/subset.h"
#include "core/session/history.h"
#include "core/view/drill_down.h"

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
    if (view->statuses == ALL_STATUSES) {
        buf_add(out, " --status all");
    } else if (view->statuses != DEFAULT_STATUSES) {
        buf_add(out, " --status ");
        status_set_describe(view->statuses, out);
    }
    if (view->least_diff > 0)
        buf_printf(out, " --threshold-diff %s%s", format_exact(view->least_diff).text,
                   view->compat.option ? "%" : "");
}

static void add_tolerances(const Tolerances *tolerances, Buf *out) {
    // --tolerance would vouch for a bare number that seems to be in the wrong unit.
    if (tolerances->source.is_bare && tolerances->fraction >= 1)
        buf_printf(out, " --set " TOLERANCE_DEFAULT_KEY "=%s",
                   format_exact(tolerances->fraction).text);
    else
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
    // No option stands for a file's entries [[accept]], so the others must overrule that file.
    bool needs_file =
        criteria->config_file && criteria->acceptances && criteria->acceptances->list.count;
    bool has_tolerance = needs_file || view->project_sets_tolerance ||
                         !tolerances_are_default(&criteria->tolerances);
    bool has_thresholds = thresholds->preset != PRESET_DEFAULT;
    for (Limit limit = 0; limit < LIMIT_FINDING; limit++)
        has_thresholds |= threshold_is_changed(thresholds, limit);
    if (needs_file || view->replaces_project_file)
        add_option(out, "--config", needs_file ? criteria->config_file : "/dev/null");
    if (!view->compat.option &&
        (needs_file || criteria->rule != &rule_interval || (has_thresholds && !has_tolerance)))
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
    for (size_t i = 0; i < criteria->tables.values.count; i++)
        add_option(out, "--value", criteria->tables.values.items[i]);
    for (size_t i = 0; i < criteria->tables.keys.count; i++)
        add_option(out, "--key", criteria->tables.keys.items[i]);
    for (size_t i = 0; i < MOST_PATHS && criteria->labels[i]; i++)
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

// A data.js does not keep the names and axes by which the benchmark's own results are filtered.
static void add_event_filters(const Selection *selection, const HistoryEvent *event, Buf *out) {
    if (selection->comparison->inputs->history.data_js)
        return;
    Arena arena = {0};
    Finding region = event_region(event, &arena);
    const View *view = selection->view;
    add_option(out, "-b", region.group->name);
    for (size_t i = 0; i < view->axis_filters.count; i++)
        if (view_filter_applies(view, &view->axis_filters.items[i], region.group))
            add_option(out, "-a", view->axis_filters.items[i].spec);
    Strings specs = {0};
    finding_axis_specs(&region, &specs);
    for (size_t i = 0; i < specs.count; i++)
        add_option(out, "-a", specs.items[i]);
    if (view->criteria.metric)
        add_option(out, "--metric", view->criteria.metric);
    strings_release(&specs);
    arena_release(&arena);
}

// If the run before was an outlier, it may already have had the change.
bool event_bisect_command(const Selection *selection, const HistoryEvent *event, Buf *out) {
    if (event->status != STATUS_SLOW || event->machine || event->kind == EVENT_SPIKE ||
        event->kind == EVENT_CREEP)
        return false;
    const Timeline *timeline = event->largest->timeline;
    const Source *runs = selection->comparison->inputs->sources.items;
    size_t before = event->kind == EVENT_LATEST ? timeline->baseline_end : event->run;
    const TimeSeries *series = &event->found_on->series;
    while (before-- > 0 &&
           (isnan(series_value(series, before)) || series_outlier_at(series, before)))
        continue;
    const char *good = before == SIZE_MAX ? NULL : runs[before].commit,
               *bad = runs[event->run].commit;
    if (!good || !bad || text_starts_with(good, bad) || text_starts_with(bad, good))
        return false;
    buf_printf(out, "nvtui against %.12s %.12s --bisect", good, bad);
    add_event_filters(selection, event, out);
    return true;
}

// Beyond this many, a command names whole benchmarks or the whole program.
enum { MOST_NAMED_ROWS = 12 };

// Whether an output name would overwrite a file, in the current folder or beside the results: the
// user may run the command in either.
static bool is_taken(const Group *group, const char *name) {
    struct stat info;
    bool taken = lstat(name, &info) == 0;
    for (Side side = 0; side < SIDE_COUNT && !taken; side++) {
        if (!group->results[side])
            continue;
        const char *path = group->results[side]->path;
        char *beside = string_printf("%.*s%s", (int)(path_name(path) - path), path, name);
        taken = text_equal(path_name(path), name) || lstat(beside, &info) == 0;
        free(beside);
    }
    return taken;
}

static Label free_output_name(const Group *group) {
    Label name = {"nvtui-rerun.json"};
    for (int attempt = 2; is_taken(group, name.text); attempt++)
        name = label_printf("nvtui-rerun-%d.json", attempt);
    return name;
}

static Side measured_side(const Row *row) {
    return row->states[CMP] ? CMP : REF;
}

static StateAsRead state_as_read(const Row *row) {
    return row_state_as_read(row, row_state_run(row, measured_side(row)));
}

const Result *rerun_result(const Row *row) {
    return state_as_read(row).result;
}

// `words` has the program already.
static bool add_rerun_options(const Row *const *rows, size_t count, Strings *words, Error *error) {
    const Result *result = rerun_result(rows[0]);
    Subset subset = {result, .option_count = result->argv.count ? result->argv.count - 1 : 0};
    subset.options = subset.option_count ? result->argv.items + 1 : NULL;
    for (size_t i = 0; i < count; i++) {
        StateAsRead read = state_as_read(rows[i]);
        if (count <= MOST_NAMED_ROWS)
            vec_push(&subset.items, (SubsetItem){read.benchmark, read.state});
        else if (!subset.items.count || vec_last(&subset.items)->benchmark != read.benchmark)
            vec_push(&subset.items, (SubsetItem){read.benchmark, NULL});
    }
    add_output_options(result->tool, free_output_name(rows[0]->group).text, words);
    // Google Benchmark records no options, but the number of repetitions shows in the result.
    double repetitions = metric_stat(rows[0]->metrics[measured_side(rows[0])], STAT_SAMPLES);
    if (result->tool == TOOL_GOOGLE_BENCHMARK && repetitions > 1)
        vec_push(words, string_printf("--benchmark_repetitions=%.0f", repetitions));
    bool done = (result->tool == TOOL_GOOGLE_BENCHMARK && count > MOST_NAMED_ROWS) ||
                subset_options(&subset, SUBSET_ANY_BUILD, words, error);
    vec_release(&subset.items);
    return done;
}

static void add_words(const Strings *words, Buf *out) {
    if (words->count && text_ends_with(words->items[0], ".py"))
        buf_add(out, "python3 ");
    for (size_t i = 0; i < words->count; i++) {
        buf_add(out, i ? " " : "");
        text_shell_quote(out, words->items[i]);
    }
}

bool rerun_command(const Row *const *rows, size_t count, Buf *out, Error *error) {
    const Result *result = rerun_result(rows[0]);
    if (!result->argv.count)
        return fail(error, "%s records no command line", result->path);
    Strings words = {0};
    vec_push(&words, mem_string(result->argv.items[0]));
    bool done = add_rerun_options(rows, count, &words, error);
    if (done)
        add_words(&words, out);
    strings_release(&words);
    return done;
}

static void add_pytest_words(const Row *const *rows, size_t count, Strings *words) {
    vec_push(words, mem_string("pytest"));
    vec_push(words, string_printf("--benchmark-json=%s", free_output_name(rows[0]->group).text));
    for (size_t i = 0; i < count && count <= MOST_NAMED_ROWS; i++) {
        StateAsRead read = state_as_read(rows[i]);
        const AxisValue *id = state_value(read.state, 0);
        if (id && text_equal(read.benchmark->axes[0].name, "id"))
            vec_push(words, string_printf("%s[%s]", read.benchmark->name, id->text));
        else
            vec_push(words, mem_string(read.benchmark->name));
    }
}

static bool add_public_words(const Row *const *rows, size_t count, Strings *words) {
    const Result *result = rerun_result(rows[0]);
    if (result->tool == TOOL_PYTEST_BENCHMARK) {
        add_pytest_words(rows, count, words);
        return true;
    }
    const char *program = result->argv.count ? result->argv.items[0] : "PROGRAM";
    vec_push(words,
             *program == '/' ? string_printf("./%s", path_name(program)) : mem_string(program));
    return (result->tool == TOOL_NVBENCH || result->tool == TOOL_OLD_NVBENCH ||
            result->tool == TOOL_GOOGLE_BENCHMARK) &&
           add_rerun_options(rows, count, words, &(Error){0});
}

void rerun_command_in_public(const Row *const *rows, size_t count, Buf *out) {
    Strings words = {0};
    Buf command = {0}, hidden = {0};
    if (rerun_result(rows[0])->tool == TOOL_NSIGHT_COMPUTE)
        buf_add(&command, "nvtui profile --out FOLDER PROGRAM");
    else if (add_public_words(rows, count, &words))
        add_words(&words, &command);
    else
        buf_add(&command, "nvtui against BASE --run COMMAND");
    text_hide_paths(&hidden, buf_text(&command), NULL, 0);
    text_sanitize(out, buf_text(&hidden));
    strings_release(&words);
    buf_release(&command);
    buf_release(&hidden);
}
