// Options may come in any order, so those that depend on others take effect here, at the end.
#include "core/base/text.h"
#include "core/run/disk.h"
#include "src/options/options.h"

// --set beats the file's values, which beat --preset, which beats the file's preset.
static void resolve_thresholds(Options *options, Thresholds file) {
    Thresholds *given = &options->view.criteria.thresholds;
    if (options->script) { // the scripts never trust a gap without a clock
        file.is_set[LIMIT_GAP_WITHOUT_CLOCK] = true;
        file.values[LIMIT_GAP_WITHOUT_CLOCK] = INFINITY;
    }
    if (!options->given.preset)
        given->preset = file.preset;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!given->is_set[limit]) {
            given->is_set[limit] = file.is_set[limit];
            given->values[limit] = file.values[limit];
        }
    }
}

void options_choose_rule(Options *options) {
    View *view = &options->view;
    Criteria *criteria = &view->criteria;
    criteria->tolerances = tolerances_from(&view->tolerance_settings, &view->texts);
    if (options->given.rule)
        return;
    bool has_thresholds = options->given.preset;
    for (Limit limit = 0; limit < LIMIT_FINDING; limit++)
        has_thresholds |= criteria->thresholds.is_set[limit];
    criteria->rule =
        has_thresholds && !view->tolerance_settings.is_given ? &rule_robust : &rule_interval;
}

// The command line beats the file. --config replaces the project's file, so that CI can use a copy
// that a pull request cannot change. The scripts have no tolerances, and their own rules.
static bool resolve_files(Options *options, Error *error) {
    View *view = &options->view;
    bool compares = options->command != &command_profile && !options->script &&
                    (options->request == RUN_COMMAND || options->request == PRINT_CONFIG);
    ConfigFile *file = &options->config;
    *file = (ConfigFile){view->criteria.config_file, .needs_version = options->script};
    if (!file->path && compares && disk_has(PROJECT_FILE))
        *file = (ConfigFile){PROJECT_FILE, .is_project = true};
    Config config = {0};
    bool valid = !file->path || (config_file_load(file, &view->texts, error) &&
                                 config_parse(file, &config, error));
    resolve_thresholds(options, config.thresholds);
    config_add_names(&config, &view->criteria, &view->texts);
    if (valid && compares) {
        view->replaces_project_file = file->path && !file->is_project && disk_has(PROJECT_FILE);
        view->project_sets_tolerance = file->is_project && config.tolerances.has_fraction &&
                                       config.tolerances.fraction != DEFAULT_TOLERANCES.fraction;
        if (config.rule && !options->given.rule)
            view->criteria.rule = config.rule;
        options->given.rule |= config.rule != NULL;
        options->given.preset |= config.has_preset;
        tolerance_settings_inherit(&view->tolerance_settings, &config.tolerances);
        options_choose_rule(options);
        acceptances_take(&view->acceptances, &config.acceptances, config.acceptances.list.count);
        view->acceptances.path = file->path ? file->path : PROJECT_FILE;
        view->criteria.acceptances = &view->acceptances;
    }
    config_release(&config);
    return valid;
}

static const char *size_option(const Options *options) {
    return options->is_brief ? "--brief" : "--max-bytes";
}

// Turns the chosen script into the switches that the rest of the program reads.
static bool resolve_script(Options *options, Error *error) {
    View *view = &options->view;
    const Script *script = options->script;
    if (options->given.rule && view->criteria.rule != script->rule)
        return fail(error, "--compat %s has its own rule", script->rule->name);
    if (view->criteria.metric || view->criteria.named.count > 1 ||
        view->criteria.matching.versus.spec || view->grouping.kind || options->fail_on.finding)
        return fail(error, "the scripts that --compat stands in for have no other metric, versus, "
                           "grouping or findings");
    if (view->tolerance_settings.is_given || options->fail_on.kinds || options->accept_reason)
        return fail(error, "the scripts that --compat stands in for have no tolerance, which "
                           "--fail-on regression and undecided need too, and so does --accept");
    if (options->path_count > SIDE_COUNT)
        return fail(error, "--compat compares two paths, REF and CMP, as the scripts do");
    if (view->max_bytes || options->is_brief)
        return fail(error, "%s is for nvtui's own report, not --compat's", size_option(options));
    view->compat = (ViewCompat){
        .option = script->rule->name,
        .drops_unpaired_benchmarks = true,
        .drops_unpaired_states = !script->refuses_unpaired,
        .drops_unusable = !script->shows_unusable,
        .no_findings = true,
        .no_threshold_warning = true,
        .unescaped_cells = true,
        .ambiguous_word = script->ambiguous,
    };
    view->criteria.rule = script->rule;
    view->criteria.only_paired_files = view->criteria.matching.exact_axes = true;
    view->criteria.conventions = (Conventions){.only_gpu_time = true,
                                               .rounds_large_falls = true,
                                               .judges_skipped = true,
                                               .needs_both_sides = true,
                                               .ignores_ticks = true,
                                               .no_nanoseconds = true};
    if (!options->given.display)
        view->display = script->display;
    if (!options->given.sort)
        view->sort = SORT_INPUT;
    if (script->threshold_is_fraction && !options->given.percent_sign)
        view->least_diff *= 100;
    for (size_t i = 0; !script->scopes_axes && i < view->axis_filters.count; i++)
        view->axis_filters.items[i].scope = EVERY_BENCHMARK;
    if (options->color == COLOR_AUTO)
        options->color = COLOR_ALWAYS;
    return true;
}

const char *options_output_file(const Options *options) {
    return text_equal(options->output, "-") ? NULL : options->output;
}

static bool resolve_output(Options *options, Error *error) {
    if (options->output && !options->format) {
        if (picture_is_named(options->output))
            return fail(error, "--output takes a report; for a picture, use --plot-output");
        options->format = format_for_path(options->output, error);
        options->omits_usage = !options->format;
        if (!options->format)
            return false;
    }
    if (options->is_brief && !options->format)
        options->format = format_find("md", error);
    if ((options->view.max_bytes || options->is_brief) && options->format &&
        !options->format->is_document)
        return fail(error, "%s is for Markdown and HTML, not %s", size_option(options),
                    options->format->name);
    if (options->format && text_equal(options->format->name, "html") &&
        (options->lists_metrics || options->request == PRINT_CONFIG))
        return fail(error, "--%s prints text or JSON, not HTML",
                    options->lists_metrics ? "list-metrics" : "dump-config");
    if (options->script && (!options->format || options->format->write == report_markdown))
        options->format = &format_script;
    if (options->given.along_template && !options->plots.along_axis)
        return fail(error, "--plot-along-output needs --plot-along");
    options->view.criteria.without_intervals = options->format == &format_script;
    return plots_check(&options->plots, error);
}

static bool check_combinations(const Options *options, Error *error) {
    const Criteria *criteria = &options->view.criteria;
    const DeviceList *devices = criteria->matching.devices;
    const char *command = options->command->name, *versus = criteria->matching.versus.spec;
    if (!options->history && criteria->history.ranges[CMP].end)
        return fail(error, "--runs needs --history");
    if (options->history && command)
        return fail(error, "--history is not for nvtui %s", command);
    if (options->history && (options->script || versus))
        return fail(error, "--history cannot be combined with --%s",
                    options->script ? "compat" : "versus");
    if (devices[REF].count && devices[CMP].count && devices[REF].count != devices[CMP].count)
        return fail(error,
                    "--reference-devices lists %zu and --compare-devices %zu, but they pair "
                    "by position",
                    devices[REF].count, devices[CMP].count);
    if (command && (criteria->baseline || criteria->labels[SIDE_COUNT]))
        return fail(error,
                    "%s compares two sides, so it takes no --baseline and two labels at most",
                    command);
    if (versus && (command || options->path_count >= SIDE_COUNT))
        return fail(error, "--versus compares inside one result, so it takes one path");
    return true;
}

bool options_resolve(Options *options, Error *error) {
    if ((options->script && !resolve_script(options, error)) || !resolve_files(options, error))
        return false;
    const TableRequest *tables = &options->view.criteria.tables;
    if (options->script && tables->values.count + tables->keys.count)
        return fail(error, "the scripts that --compat stands in for read no tables");
    return resolve_output(options, error) &&
           (options->request != RUN_COMMAND ||
            (check_combinations(options, error) && options->command->validate(options, error)));
}

// It stands on both sides. A gate would then always pass, as it must not when a script's variable
// for the other path was empty.
static bool take_lone_path(Options *options, Error *error) {
    const char *path = options->paths[REF];
    bool gate_always_passes =
        gate_is_set(&options->fail_on) && !options->view.criteria.matching.versus.spec;
    if (gate_always_passes || options->script)
        return fail(error, "%s needs two paths, REF and CMP",
                    gate_always_passes ? "--fail-on" : "--compat");
    const MatchRules *rules = &options->view.criteria.matching;
    if (options->view.grouping.kind && !rules->versus.spec &&
        device_list_equal(&rules->devices[REF], &rules->devices[CMP]))
        return fail(error, "grouping shows changes, so it needs two paths, or --versus");
    options->paths[CMP] = path;
    return true;
}

// The history becomes the first path, before NEW if that is given.
static bool take_history(Options *options, Error *error) {
    if (options->path_count > 1)
        return fail(error, "--history takes at most one more path, the new run");
    options->paths[CMP] = options->path_count ? options->paths[0] : options->history;
    options->paths[REF] = options->history;
    options->path_count++;
    return true;
}

bool options_check_paths(Options *options, Error *error) {
    if (options->history)
        return take_history(options, error);
    if (!options->path_count)
        return fail(error, "expected two paths, REF and CMP: two results, or two folders of them");
    if (options->path_count == 1)
        return take_lone_path(options, error);
    size_t piped = 0;
    for (size_t i = 0; i < options->path_count; i++)
        piped += text_equal(options->paths[i], "-");
    return piped < 2 || fail(error, "only one side can come from standard input");
}
