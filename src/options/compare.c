// What each option does to the Options. A new option is a function and a row here, and an entry
// in nvtui(1).
#include "core/base/text.h"
#include "core/session/history.h"
#include "src/options/options.h"

enum { MOST_JOBS = 1024 };

APPLY(set_filter) {
    View *view = &options->view;
    bool has_lost =
        view->has_lost_pattern || (view->name_filter && !text_equal(value, view_pattern(view)));
    bool valid = view_set_pattern(view, value, error);
    view->has_lost_pattern = has_lost;
    return valid || fail(error, "bad regex '%s': %s", value, error->text);
}

APPLY(add_benchmark) {
    vec_push(&options->view.benchmarks, mem_string(value));
    return true;
}

APPLY(add_axis) {
    size_t named = options->view.benchmarks.count;
    return view_add_axis_filter(&options->view, value, named ? (int)named - 1 : EVERY_BENCHMARK,
                                error) ||
           fail(error, "bad axis filter '%s': %s", value, error->text);
}

APPLY(set_focus) {
    free(options->view.focus.benchmark);
    options->view.focus.benchmark = mem_string(value);
    return true;
}

APPLY(set_focus_devices) {
    return view_set_focus_devices(&options->view, value, error);
}

APPLY(set_statuses) {
    options->view.has_lost_statuses = options->given.statuses;
    options->given.statuses = true;
    return status_set_parse(&options->view.statuses, value, error);
}

APPLY(set_least_diff) {
    options->given.percent_sign = text_ends_with(value, "%");
    return view_set_least_diff(&options->view, value, error);
}

APPLY(set_sort) {
    options->given.sort = true;
    return sort_find(value, &options->view.sort, error);
}

SETS(set_reverse, view.reverse, true)

APPLY(set_group_by) {
    return view_set_grouping(&options->view, GROUPING_PIVOT, value, error);
}

APPLY(set_heat_map) {
    return view_set_grouping(&options->view, GROUPING_HEAT_MAP, value, error);
}

APPLY(add_marked) {
    return marks_parse(&options->view.marked, value, error);
}

SETS(set_watch, watches, true)

APPLY(set_ref_devices) {
    return device_list_parse(&options->view.criteria.matching.devices[REF], value, error);
}

APPLY(set_cmp_devices) {
    return device_list_parse(&options->view.criteria.matching.devices[CMP], value, error);
}

SETS(set_ignore_devices, view.ignore_devices, true)

// Adds the name unless the list has it. The list has room for as many as a table may have values.
static bool add_name(Names *names, const char *name, Arena *arena, Error *error) {
    if (names_include(names, name))
        return true;
    if (names->count == NAMED_COLUMN_LIMIT)
        return fail(error, "more than the limit of %d", NAMED_COLUMN_LIMIT);
    if (!names->items)
        names->items = arena_zeroed(arena, NAMED_COLUMN_LIMIT, sizeof(char *));
    names->items[names->count++] = arena_string(arena, name);
    return *name || fail(error, "the name is empty");
}

APPLY(add_metric) {
    Criteria *criteria = &options->view.criteria;
    if (!criteria->named.count) {
        view_set_metric(&options->view, value);
        criteria->tables.metric = value;
    }
    return add_name(&criteria->named, value, &options->view.texts, error);
}

APPLY(add_value_column) {
    return add_name(&options->view.criteria.tables.values, value, &options->view.texts, error);
}

APPLY(add_key_column) {
    return add_name(&options->view.criteria.tables.keys, value, &options->view.texts, error);
}

SETS(set_list_metrics, lists_metrics, true)

static bool add_direction(View *view, const char *metric, Direction direction, Error *error) {
    directions_add(&view->criteria.directions, (DirectionOverride){metric, direction, false},
                   &view->texts);
    return *metric || fail(error, "the name is empty");
}

APPLY(add_more_is_better) {
    return add_direction(&options->view, value, MORE_IS_BETTER, error);
}

APPLY(add_less_is_better) {
    return add_direction(&options->view, value, LESS_IS_BETTER, error);
}

APPLY(set_versus) {
    return versus_parse(&options->view.criteria.matching.versus, value, &options->view.texts,
                        error);
}

APPLY(add_alias) {
    return renames_add_alias(&options->view.criteria.matching.renames, value, &options->view.texts,
                             error);
}

APPLY(add_ignored_axis) {
    renames_add(&options->view.criteria.matching.renames, (Rename){.from = value},
                &options->view.texts);
    return *value || fail(error, "the name is empty");
}

APPLY(add_label) {
    const char **labels = options->view.criteria.labels;
    size_t count = 0;
    for (; count < MOST_PATHS && labels[count]; count++)
        if (text_equal(labels[count], value))
            return fail(error, "'%s' is given twice", value);
    if (count == MOST_PATHS)
        return fail(error, "at most %d variants can be named", MOST_PATHS);
    labels[count] = value;
    return *value || fail(error, "the name is empty");
}

SETS(set_baseline, view.criteria.baseline, value)

APPLY(set_history) {
    options->history = value;
    return options->view.criteria.history.is_on = true;
}

APPLY(set_runs) {
    return run_ranges_parse(options->view.criteria.history.ranges, value, error);
}

APPLY(set_rule) {
    options->given.rule = true;
    options->view.criteria.rule = rule_find(value, error);
    return options->view.criteria.rule != NULL;
}

APPLY(set_preset) {
    options->given.preset = true;
    return thresholds_set_preset(&options->view.criteria.thresholds, value, error);
}

APPLY(set_tolerance) {
    char *percent = string_printf("%s%s", value, text_ends_with(value, "%") ? "" : "%");
    double fraction;
    bool valid = parse_fraction(percent, &fraction) &&
                 tolerance_settings_set(&options->view.tolerance_settings, TOLERANCE_DEFAULT_KEY,
                                        fraction, (ToleranceSource){0}, error);
    free(percent);
    return valid || fail(error, "expected a percentage such as 2 or 0.5, not '%s'", value);
}

// The key ends at the last "=", since a pattern may have one too.
static bool assign_tolerance(ToleranceSettings *settings, const char *assignment, Error *error) {
    char *key = mem_string(assignment), *value = strrchr(key, '=');
    double number;
    bool valid = value && parse_fraction(text_trim(value + 1), &number);
    ToleranceSource source = {.is_bare = valid && !text_ends_with(value, "%")};
    if (valid)
        *value = '\0';
    valid = valid ? tolerance_settings_set(settings, text_trim(key), number, source, error)
                  : fail(error, "expected KEY=NUMBER, not '%s'", assignment);
    free(key);
    return valid;
}

APPLY(set_threshold) {
    if (is_tolerance_key(value))
        return assign_tolerance(&options->view.tolerance_settings, value, error);
    return thresholds_assign(&options->view.criteria.thresholds, value, error);
}

SETS(set_config, view.criteria.config_file, value)
SETS(set_dump_config, request, PRINT_CONFIG)

APPLY(set_display) {
    options->given.display = true;
    return view_set_display(&options->view, value, error);
}

SETS(set_brief, is_brief, true)

APPLY(set_max_bytes) {
    int64_t bytes;
    if (!parse_integer(value, &bytes) || bytes < LEAST_MAX_BYTES)
        return fail(error, "expected a number of at least %d, not '%s'", LEAST_MAX_BYTES, value);
    options->view.max_bytes = (size_t)bytes;
    return true;
}

SETS(set_plot, plots.diff, true)

APPLY(set_plot_output) {
    options->plots.diff_path = value;
    return options->plots.diff = true;
}

SETS(set_plot_along, plots.along_axis, value)

APPLY(set_plot_along_output) {
    options->plots.along_template = value;
    return options->given.along_template = true;
}

SETS(set_roofline, plots.roofline_path, value)

APPLY(set_roofs) {
    return roofs_parse(&options->plots.roofs, value, error);
}

SETS(set_dark, plots.dark, true)

APPLY(set_compat) {
    options->script = script_find(value, error);
    return options->script != NULL;
}

APPLY(refuse_bulk_debug) {
    (void)options;
    return fail(error, "use --format json, whose sides name their times_file and clocks_file");
}

APPLY(set_format) {
    options->format = format_find(value, error);
    return options->format != NULL;
}

APPLY(set_output) {
    options->output = value;
    return *value || fail(error, "the file name is empty");
}

APPLY(add_fail_on) {
    return gate_parse(&options->fail_on, value, error);
}

APPLY(set_accept) {
    options->accept_reason = value;
    return *text_skip_space(value) || fail(error, "the reason is empty");
}

APPLY(set_color) {
    static const char *const choices[] = {"auto", "always", "never"};
    for (options->color = 0; options->color < COUNT_OF(choices); options->color++)
        if (text_is_keyword(value, choices[options->color]))
            return true;
    return fail(error, "expected auto, always or never, not '%s'", value);
}

SETS(set_no_color, color, COLOR_NEVER)
SETS(set_mouse, mouse, true)

APPLY(set_jobs) {
    int64_t jobs;
    if (!parse_integer(value, &jobs) || jobs < 1 || jobs > MOST_JOBS)
        return fail(error, "expected a number from 1 to %d, not '%s'", MOST_JOBS, value);
    options->jobs = (int)jobs;
    return true;
}

SETS(set_help, request, PRINT_HELP)
SETS(set_version, request, PRINT_VERSION)

#define STATUS_CHOICES "slow fast same ambg unknown added removed skip all"

const Option comparison_options[] = {
    {"Common options", 'f', "filter", "REGEX", NULL, "benchmarks that match; a leading ! inverts",
     set_filter},
    {NULL, 'a', "axis", "SPEC", NULL, "T=F64, T=[I8,I16], N>=2^20, N[pow2]=[16:28:4]", add_axis},
    {NULL, 0, "metric", "NAME", "gpu cpu batch bandwidth throughput",
     "one of these or --list-metrics (repeatable)", add_metric},
    {NULL, 0, "tolerance", "PERCENT", NULL, "the smallest change that counts (default: 2)",
     set_tolerance},
    {NULL, 'o', "output", "FILE", NULL, "write the report to this file", set_output},
    {NULL, 0, "brief", NULL, NULL, "a report of about 25 lines, for a comment", set_brief},
    {NULL, 0, "fail-on", "LIST", "regression open undecided finding " STATUS_CHOICES,
     "exit 1 on a regression, or on these statuses", add_fail_on},

    {"What to compare", 0, "more-is-better", "NAME", NULL,
     "a rise in this metric is FAST (repeatable)", add_more_is_better},
    {NULL, 0, "less-is-better", "NAME", NULL, "a rise in this metric is SLOW (repeatable)",
     add_less_is_better},
    {NULL, 0, "list-metrics", NULL, NULL, "print the metrics that the results record",
     set_list_metrics},
    {NULL, 0, "value", "COLUMN", NULL, "a table's column to compare (repeatable)",
     add_value_column},
    {NULL, 0, "key", "COLUMN", NULL, "a column that identifies a row (repeatable)", add_key_column},
    {NULL, 0, "versus", "AXIS[=A,B,...]", NULL, "compare an axis's values inside one result",
     set_versus},
    {NULL, 0, "label", "NAME", NULL, "name the next path or value (repeatable)", add_label},
    {NULL, 0, "baseline", "NAME", NULL, "the variant to compare the others with", set_baseline},
    {NULL, 0, "history", "DIR", NULL, "follow the runs in a folder or a data.js", set_history},
    {NULL, 0, "runs", "A-B,C-D", NULL, "compare two ranges of a history's runs", set_runs},

    {"Pairing", 0, "alias", "OLD=NEW", NULL, "rename a file, benchmark, axis or value", add_alias},
    {NULL, 0, "ignore-axis", "NAME", NULL, "pair rows without this axis (repeatable)",
     add_ignored_axis},

    {"Choosing rows", 'b', "benchmark", "NAME", NULL, "only this benchmark (repeatable)",
     add_benchmark},
    {NULL, 0, "focus", "FILE:NAME", NULL, "one benchmark of one file", set_focus},
    {NULL, 0, "focus-devices", "ID,ID", NULL, "one device pair", set_focus_devices},
    {NULL, 0, "marked", "KEYS", NULL, "only these rows, as an export lists them", add_marked},
    {NULL, 0, "status", "LIST", STATUS_CHOICES, "statuses to show (default: all but skip)",
     set_statuses},
    {NULL, 0, "threshold-diff", "PERCENT", NULL, "hide rows under this absolute %Diff",
     set_least_diff},
    {NULL, 0, "sort", "KEY", "triage diff absdiff time noise name input", "the order of the rows",
     set_sort},
    {NULL, 0, "reverse", NULL, NULL, "reverse that order", set_reverse},
    {NULL, 0, "group-by", "AXIS[,AXIS]", NULL, "a pivot table: one line for each value",
     set_group_by},
    {NULL, 0, "heat-map", "AXIS,AXIS", NULL, "a grid of %Diff over two axes", set_heat_map},

    {"Devices", 0, "reference-devices", "LIST", "all", "REF's device ids, or all", set_ref_devices},
    {NULL, 0, "compare-devices", "LIST", "all", "CMP's device ids, paired by position",
     set_cmp_devices},
    {NULL, 0, "ignore-devices", NULL, NULL, "let a gate pass across different devices",
     set_ignore_devices},

    {"Verdicts", 0, "rule", "NAME", "interval robust gap noise", "the rule for the Status column",
     set_rule},
    {NULL, 0, "preset", "NAME", "default strict permissive",
     "a set of thresholds for NVBench's rules", set_preset},
    {NULL, 0, "set", "KEY=VALUE", NULL, "set one threshold; see nvtui-verdicts(7)", set_threshold},
    {NULL, 0, "config", "FILE", NULL, "read this TOML file in place of .nvtui.toml", set_config},
    {NULL, 0, "accept", "REASON", NULL, "accept the regressions in view, in the config",
     set_accept},
    {NULL, 0, "dump-config", NULL, NULL, "print the settings as a TOML file", set_dump_config},

    {"Output", 0, "format", "FORMAT", "md html json csv", "print a report instead of exploring",
     set_format},
    {NULL, 0, "display", "COLUMNS", "classic simple intervals explain", "the table's columns",
     set_display},
    {NULL, 0, "max-bytes", "N", NULL, "fit the Markdown or HTML into N bytes", set_max_bytes},
    {NULL, 0, "color", "WHEN", "auto always never", "use terminal colours", set_color},
    {NULL, 0, "no-color", NULL, NULL, "no colours; reports mark statuses with emoji", set_no_color},
    {NULL, 0, "watch", NULL, NULL, "have the explorer reload when the files change", set_watch},
    {NULL, 0, "mouse", NULL, NULL, "use the wheel and clicks in the explorer", set_mouse},

    {"Pictures (PNG, SVG or PDF)", 0, "plot", NULL, NULL, "draw a bar of %Diff for each row",
     set_plot},
    {NULL, 0, "plot-output", "FILE", NULL, "the file for --plot", set_plot_output},
    {NULL, 0, "plot-along", "AXIS", NULL, "draw time against a numeric axis", set_plot_along},
    {NULL, 0, "plot-along-output", "FILE", NULL, "may use {benchmark} {device} {axis} {pair}",
     set_plot_along_output},
    {NULL, 0, "roofline", "FILE", NULL, "draw a roofline of the profiled kernels", set_roofline},
    {NULL, 0, "roofs", "LIST", "fp32 fp64 fp16 dram l2 l1",
     "the roofline's precision and memory level", set_roofs},
    {NULL, 0, "dark", NULL, NULL, "draw on a dark background", set_dark},

    {"Standing in for NVBench's scripts", 0, "compat", "SCRIPT", "gap robust noise",
     "behave as that script", set_compat},
    {NULL, 0, "bulk-debug-python", "FILE", NULL, "not supported; use --format json",
     refuse_bulk_debug},

    {0},
};

const Option general_options[] = {
    {"Other", 'j', "jobs", "N", NULL, "threads (default: the cores available)", set_jobs},
    {NULL, 'h', "help", NULL, NULL, "show this text", set_help},
    {NULL, 'V', "version", NULL, NULL, "show the version", set_version},
    {0},
};

static bool add_path(Options *options, const char *path, bool after_dashes, Error *error) {
    (void)after_dashes;
    if (options->path_count == MOST_PATHS)
        return fail(error,
                    "at most %d paths can be compared, and '%s' is one more; repeated runs go in "
                    "their folders round-1, round-2 and so on, and for a series of runs there is "
                    "--history DIR",
                    MOST_PATHS, path);
    options->paths[options->path_count++] = path;
    return true;
}

const Command command_compare = {
    .synopsis = "[OPTIONS] REF CMP",
    // With the common options, this fills a screen of 80 by 24.
    .about = "Compares GPU benchmark results, as files or folders. On a terminal it opens\n"
             "the explorer, where ? lists the keys. Otherwise it prints a report.\n\n"
             "  Review a change    nvtui before after\n"
             "  Gate CI            nvtui before after --fail-on regression --brief -o pr.md\n"
             "  Choose a variant   nvtui tile-64 tile-128 tile-256\n"
             "  Follow a history   nvtui --history nightly\n"
             "  Explain a kernel   nvtui profile --out a old/bench\n"
             "                     nvtui profile --out b new/bench && nvtui a b\n",
    .epilogue = "Three or more paths are ranked as variants, and one path is shown alone.\n"
                "The inputs are results of NVBench, Google Benchmark, pytest-benchmark, Nsight\n"
                "Compute or Nsight Systems, or CSV tables.\n"
                "Exit status: 0 done, 1 --fail-on was met, 2 an error, 3 inconclusive.\n",
    .tables = {comparison_options, general_options},
    .take_word = add_path,
    .validate = options_check_paths,
};
