#include "src/commands.h"

#include "core/base/text.h"
#include "core/conclude/accept.h"
#include "core/report/listings.h"
#include "core/session/input_check.h"
#include "ui/loop.h"

#include <unistd.h>

enum {
    FIRST_LOOK_MS = 40, // small inputs then open complete, and bad ones never flash a screen
    LARGEST_EXIT_STATUS = 255,
};

static bool wants_color(const Options *options, bool to_terminal) {
    const char *no_color = getenv("NO_COLOR");
    if (options->color != COLOR_AUTO)
        return options->color == COLOR_ALWAYS;
    return to_terminal && !(no_color && *no_color) && !text_equal(getenv("TERM"), "dumb");
}

// A cause that three or more inputs share, as all the runs of a history may, is said once.
static void say_problems(const Problems *problems) {
    enum { FEWEST_MERGED = 3 };
    Map said = {0};
    for (const Problem *problem = problems->items; problem < vec_end(problems); problem++) {
        size_t alike = 0;
        for (const Problem *other = problem; other < vec_end(problems); other++)
            alike += text_equal(other->cause, problem->cause);
        if (map_get(&said, problem->cause))
            continue;
        Buf line = {0};
        buf_add(&line, problem->path ? problem->path : "");
        if (alike >= FEWEST_MERGED && problem->path) {
            *map_slot(&said, problem->cause) = problem->cause;
            buf_printf(&line, " and %zu more", alike - 1);
        }
        buf_separate(&line, ": ");
        buf_add(&line, problem->cause);
        say(buf_text(&line));
        buf_release(&line);
    }
    map_release(&said);
}

// Once everything is read, says why there is nothing to compare, if that is so.
static bool check_inputs(const Comparison *comparison) {
    Error error;
    if (inputs_check(comparison, &error))
        return true;
    Problems problems = {0};
    inputs_problems(comparison, &problems);
    problems_drop_repeats(&problems);
    say_problems(&problems);
    problems_release(&problems);
    return complain(error.text);
}

// Releases the lines.
static void say_each(Strings lines, void (*say_line)(const char *message)) {
    for (size_t i = 0; i < lines.count; i++)
        say_line(lines.items[i]);
    strings_release(&lines);
}

static bool write_output(const Options *options, const Comparison *comparison, const Buf *text) {
    const char *path = options_output_file(options);
    Error error;
    return path ? inputs_write_other(comparison, path, text, &error) || complain(error.text)
                : print_text(text);
}

static bool write_report(const Options *options, const Conclusion *conclusion,
                         const GateResult *gate) {
    const Selection *selection = conclusion->selection;
    bool to_terminal = !options_output_file(options) && isatty(STDOUT_FILENO);
    Report report = {selection, conclusion, gate, wants_color(options, to_terminal),
                     .is_brief = options->is_brief};
    say_each(conclusion_warnings(conclusion), say_warning);
    if (options->accept_reason && !options->format) { // its entries take the report's place
        say(conclusion->text);
        return true;
    }
    Buf text = {0};
    (options->format ? options->format->write : report_markdown)(&report, &text);
    bool done = write_output(options, selection->comparison, &text);
    buf_release(&text);
    return done;
}

static bool write_plots(const Options *options, const Selection *selection) {
    Strings news = {0};
    Error error;
    bool done = plots_write(&options->plots, selection, &news, &error);
    say_each(news, say);
    return done || complain(error.text);
}

static int exit_status(const Options *options, const Selection *selection, const GateResult *gate) {
    if (!gate && options->script) {
        size_t failures = totals_count(&selection->totals, options->script->failures);
        return failures < LARGEST_EXIT_STATUS ? (int)failures : LARGEST_EXIT_STATUS;
    }
    if (!gate || gate->answer == ANSWER_PASS)
        return EXIT_DONE;
    say_each(gate_reasons(gate), say);
    if (gate->answer == ANSWER_INCONCLUSIVE)
        say(rerun_lead(selection));
    for (size_t i = 0; i < gate->reruns.count; i++)
        say(gate->reruns.items[i]);
    say(gate->headline);
    if (gate->answer == ANSWER_INCOMPLETE)
        return trouble_status(options);
    return gate->answer == ANSWER_INCONCLUSIVE ? EXIT_INCONCLUSIVE : EXIT_GATE_MET;
}

static int list_metrics(const Options *options, Comparison *comparison) {
    comparison_wait(comparison, -1);
    if (!check_inputs(comparison))
        return EXIT_TROUBLE;
    Buf text = {0};
    list_metrics_as(options->format, comparison, &text);
    bool done = write_output(options, comparison, &text);
    buf_release(&text);
    return done ? EXIT_DONE : EXIT_TROUBLE;
}

// Without a report to write, it prints the new entries.
static bool accept_in_view(const Options *options, Comparison *comparison) {
    Selection selection;
    Conclusion conclusion;
    selection_init(&selection, comparison, &options->view);
    conclusion_init(&conclusion, &selection);
    RowList rows = {0};
    for (size_t i = 0; i < selection.counted.count; i++)
        if (view_shows_status(selection.view, selection.counted.items[i]) &&
            view_shows_diff(selection.view, selection.counted.items[i]))
            vec_push(&rows, selection.counted.items[i]);
    AcceptRequest request = {rows.items, rows.count, .of_latest = true, .runs = {0, SIZE_MAX}};
    Buf written = {0};
    size_t count = 0;
    Error error;
    bool done = (accept_regressions(&conclusion, request, options->accept_reason, &written, &count,
                                    &error) ||
                 complain(error.text)) &&
                (options->format || print_text(&written));
    char *news = text_printf_clean("wrote %zu %s to %s", count, count == 1 ? "entry" : "entries",
                                   options->view.acceptances.path);
    if (done)
        say(count ? news : "the view has no regression that an entry can accept");
    free(news);
    buf_release(&written);
    vec_release(&rows);
    conclusion_release(&conclusion);
    selection_release(&selection);
    comparison_set_criteria(comparison, &options->view.criteria);
    return done;
}

// With `writing` false it only applies the gate.
static int conclude(const Options *options, Comparison *comparison, bool writing) {
    comparison_wait(comparison, -1);
    bool may_be_empty =
        options->script && !options->script->refuses_no_files && !comparison->inputs->files.count;
    if ((!may_be_empty && !check_inputs(comparison)) ||
        (options->accept_reason && !accept_in_view(options, comparison)))
        return trouble_status(options);
    Selection selection;
    Conclusion conclusion;
    Error error;
    selection_init(&selection, comparison, &options->view);
    conclusion_init(&conclusion, &selection);
    bool has_gate = gate_is_set(&options->fail_on);
    GateResult result = has_gate ? gate_apply(&options->fail_on, &conclusion) : (GateResult){0};
    problems_add_all(&conclusion.problems, &result.uncounted);
    conclusion.kinds = problems_kinds(&conclusion.problems);
    const GateResult *gate = has_gate ? &result : NULL;
    if (options->other_gate && options->other_gate->answer > result.answer)
        gate = options->other_gate;
    bool done = !options->script || script_check_inputs(&selection, &error) || complain(error.text);
    if (done && writing)
        done = write_report(options, &conclusion, gate) && write_plots(options, &selection);
    int status = done ? exit_status(options, &selection, gate) : trouble_status(options);
    gate_result_release(&result);
    conclusion_release(&conclusion);
    selection_release(&selection);
    return status;
}

Preferences explorer_preferences(const Options *options) {
    return (Preferences){wants_color(options, true), options->mouse, options->plots.dark,
                         options->watches, .roofs = options->plots.roofs};
}

int compare_after_explorer(const Options *options, Ending ending) {
    if (ending == ENDED_BY_HANGUP || (ending == ENDED_BY_USER && !gate_is_set(&options->fail_on)))
        return ending == ENDED_BY_USER ? EXIT_DONE : EXIT_TROUBLE;
    Error error;
    Comparison *comparison =
        comparison_open(options->paths, &options->view.criteria, options->jobs, NULL, &error);
    if (!comparison)
        say(error.text);
    int status = comparison ? conclude(options, comparison, false) : EXIT_TROUBLE;
    comparison_free(comparison);
    return status;
}

static int explore(Options *options, Comparison **comparison) {
    comparison_wait(*comparison, FIRST_LOOK_MS);
    if (!options->watches && !comparison_is_busy(*comparison) && !check_inputs(*comparison))
        return EXIT_TROUBLE;
    Ending ending = explorer_run(comparison, &options->view, explorer_preferences(options));
    if (ending == ENDED_BY_USER && !gate_is_set(&options->fail_on))
        return EXIT_DONE;
    return ending == ENDED_BY_HANGUP ? EXIT_TROUBLE
                                     : conclude(options, *comparison, ending == ENDED_UNOPENED);
}

bool wants_explorer(const Options *options) {
    return !options->format && !options->accept_reason && !options->plots.diff &&
           !options->plots.along_axis && !options->plots.roofline_path && isatty(STDOUT_FILENO);
}

static bool check_watch(const Options *options) {
    if (!wants_explorer(options))
        return complain(
            "--watch is for the explorer, which needs a terminal and no report or picture");
    return files_are_rereadable(options->paths, options->path_count) ||
           complain("--watch cannot read a pipe again");
}

int compare_main(Options *options) {
    Error error;
    if (options->watches && !check_watch(options))
        return trouble_status(options);
    if (options->lists_metrics)
        options->view.criteria =
            (Criteria){.tables = options->view.criteria.tables,
                       .matching.renames = options->view.criteria.matching.renames,
                       .directions = options->view.criteria.directions,
                       .rule = &rule_gap,
                       .without_intervals = true}; // which reads no samples
    Comparison *comparison = comparison_open_paths(
        options->paths, options->path_count, &options->view.criteria, options->jobs, NULL, &error);
    if (!comparison) {
        say(error.text);
        return trouble_status(options);
    }
    int status;
    if (options->lists_metrics)
        status = list_metrics(options, comparison);
    else if (wants_explorer(options))
        status = explore(options, &comparison);
    else
        status = conclude(options, comparison, true);
    comparison_free(comparison);
    return status;
}
