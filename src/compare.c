#include "src/compare.h"

#include "core/base/text.h"
#include "core/compare/inputs.h"
#include "ui/loop.h"

#include <unistd.h>

// Long enough that small inputs open complete, and bad ones never flash a screen.
enum { FIRST_LOOK_MS = 40 };

static bool wants_color(const Options *options, bool to_terminal) {
    const char *no_color = getenv("NO_COLOR");
    if (options->color != COLOR_AUTO)
        return options->color == COLOR_ALWAYS;
    return to_terminal && !(no_color && *no_color) && !text_equal(getenv("TERM"), "dumb");
}

// Once everything is read, says why there is nothing to compare, if that is so.
static bool check_inputs(const Comparison *comparison) {
    Error error;
    if (inputs_check(comparison, &error))
        return true;
    Strings problems = {0};
    inputs_unreadable(comparison, &problems);
    inputs_notes(comparison, &problems);
    for (size_t i = 0; i < problems.count; i++)
        say_error(problems.items[i]);
    strings_release(&problems);
    say_error(error.text);
    return false;
}

// A gate never passes on files that it could not read, or on no rows at all.
static ExitStatus gate(const Options *options, const Report *report) {
    const Selection *selection = report->selection;
    if (!options->fail_on)
        return EXIT_DONE;
    if (report->warnings->unreadable)
        return say_error("--fail-on cannot pass: some inputs could not be read");
    for (size_t i = 0; i < selection->picks.count; i++)
        if (status_set_has(options->fail_on, selection->picks.items[i].row->verdict.status))
            return EXIT_GATE_MET;
    if (!totals_matched(&selection->totals))
        return say_error("--fail-on cannot pass: no row was compared");
    return EXIT_DONE;
}

static ExitStatus deliver(const Options *options, const Report *report, bool to_file) {
    const Format *format =
        options->format ? options->format : format_for_path(to_file ? options->output : "");
    Buf text = {0};
    format->write(report, &text);
    Error error;
    ExitStatus status = EXIT_DONE;
    if (!to_file)
        status = print_text(&text);
    else if (!inputs_write_other(report->selection->comparison, options->output, &text, &error))
        status = say_error(error.text);
    buf_release(&text);
    return status;
}

// With `printing` false it only applies the gate, to the view that the explorer ended on.
static ExitStatus conclude(const Options *options, Comparison *comparison, bool printing) {
    comparison_wait(comparison, -1);
    if (!check_inputs(comparison))
        return EXIT_TROUBLE;
    Selection selection;
    Warnings warnings;
    selection_init(&selection, comparison, &options->view);
    warnings_init(&warnings, &selection);
    bool to_file = options->output && !text_equal(options->output, "-");
    Report report = {&selection, &warnings,
                     wants_color(options, !to_file && isatty(STDOUT_FILENO))};
    for (size_t i = 0; printing && i < warnings.messages.count; i++)
        say_warning(warnings.messages.items[i]);
    ExitStatus status = printing ? deliver(options, &report, to_file) : EXIT_DONE;
    status = status ? status : gate(options, &report);
    warnings_release(&warnings);
    selection_release(&selection);
    return status;
}

static ExitStatus explore(Options *options, Comparison **comparison) {
    comparison_wait(*comparison, FIRST_LOOK_MS);
    if (!comparison_is_busy(*comparison) && !check_inputs(*comparison))
        return EXIT_TROUBLE;
    Preferences preferences = {wants_color(options, true), options->mouse, options->jobs};
    Ending ending = explorer_run(comparison, &options->view, preferences);
    if (ending == ENDED_BY_USER && !options->fail_on)
        return EXIT_DONE;
    return ending == ENDED_BY_HANGUP ? EXIT_TROUBLE
                                     : conclude(options, *comparison, ending == ENDED_UNOPENED);
}

ExitStatus compare_main(Options *options) {
    Error error;
    Comparison *comparison =
        comparison_open(options->paths, &options->view.criteria, options->jobs, &error);
    if (!comparison)
        return say_error(error.text);
    bool interactive = !options->format && !options->output && isatty(STDOUT_FILENO);
    ExitStatus status =
        interactive ? explore(options, &comparison) : conclude(options, comparison, true);
    // Quitting must not wait for a worker that is reading a huge file, or a silent pipe.
    if (comparison_is_busy(comparison))
        _exit((int)status);
    comparison_free(comparison);
    return status;
}
