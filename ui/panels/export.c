// Exporting the view: to a file, through a prompt for its name, or to the clipboard.
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chart/diff_chart.h"
#include "core/chart/plots.h"
#include "core/chart/series_chart.h"
#include "core/config/config.h"
#include "core/report/format.h"
#include "core/run/process.h"
#include "core/session/input_check.h"
#include "core/words/command.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"
#include "ui/terminal.h"

#include <stdlib.h>

static const double COPY_TIMEOUT_SECONDS = 2;

// A fitted report leaves room for a few lines of the user's own.
enum { LONGEST_COMMENT = 65536, FITTED_BYTES = 65000 };

// The programs that can set the clipboard, in the order to try them. tmux comes first because by
// default it drops the OSC 52 sequence, which is the fallback, from programs inside it.
static const struct {
    const char *variable; // the program is tried only if this environment variable is set
    const char *argv[5];
    const char *outcome;
} copy_programs[] = {
    {"TMUX", {"tmux", "load-buffer", "-w", "-"}, "to tmux's buffer and its clipboard"},
    {"TMUX", {"tmux", "load-buffer", "-"}, "to tmux's buffer"},
    {"WAYLAND_DISPLAY", {"wl-copy"}, "with wl-copy"},
    {"DISPLAY", {"xclip", "-selection", "clipboard"}, "with xclip"},
    {"DISPLAY", {"xsel", "--clipboard", "--input"}, "with xsel"},
    {"TERM_PROGRAM", {"pbcopy"}, "with pbcopy"},
};

static void add_base64(Buf *out, const Buf *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < text->length; at += 3) {
        size_t count = text->length - at < 3 ? text->length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(unsigned char)text->data[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            buf_add_char(out, digits[group >> (18 - 6 * i) & 63]);
        buf_add_repeated(out, '=', 3 - count);
    }
}

// Returns how it copied the text, to follow "Copied ...". A terminal never confirms OSC 52.
static const char *clipboard_copy(const Buf *text) {
    for (size_t i = 0; i < COUNT_OF(copy_programs); i++)
        if (getenv(copy_programs[i].variable) &&
            run_with_input(copy_programs[i].argv, text, COPY_TIMEOUT_SECONDS))
            return copy_programs[i].outcome;
    Buf sequence = {0};
    buf_add(&sequence, "\033]52;c;");
    add_base64(&sequence, text);
    buf_add(&sequence, "\a");
    terminal_send(buf_text(&sequence));
    buf_release(&sequence);
    return "by OSC 52, if this terminal allows it";
}

// Writes or copies a report. `what` describes its rows for the message, as in "3 marked rows".
typedef void ReportSink(Explorer *explorer, const Report *report, const char *what,
                        const char *path);

static void report_view_rows(Explorer *explorer, ReportSink *sink, const char *path) {
    size_t rows = explorer->selection.visible.count;
    const char *form = "";
    if (explorer->view->grouping.kind)
        form = explorer->screen == &pivot_screen ? "the pivot of " : "the heat map of ";
    sink(explorer, &(Report){&explorer->selection, &explorer->conclusion, .ansi = false},
         label_printf("%s%zu row%s", form, rows, plural(rows)).text, path);
}

// The rows may have been marked under different filters, so the view's filters do not apply.
static void report_marked_rows(Explorer *explorer, Marks marks, ReportSink *sink,
                               const char *path) {
    const View *current = explorer->view;
    bool is_curve = marks.items != explorer->marks.items;
    View view = {.marked = marks,
                 .statuses = ALL_STATUSES,
                 .sort = is_curve ? SORT_INPUT : current->sort,
                 .reverse = !is_curve && current->reverse,
                 .ignore_devices = current->ignore_devices,
                 .display = current->display,
                 .max_bytes = current->max_bytes,
                 .replaces_project_file = current->replaces_project_file,
                 .project_sets_tolerance = current->project_sets_tolerance,
                 .job_rounds = current->job_rounds,
                 .criteria = current->criteria}; // borrows, and is not released
    Selection selection;
    Conclusion conclusion;
    selection_init(&selection, explorer->comparison, &view);
    conclusion_init(&conclusion, &selection);
    size_t rows = selection.visible.count;
    sink(explorer, &(Report){&selection, &conclusion, .ansi = false},
         label_printf(is_curve ? "the curve's %zu row%s" : "%zu marked row%s", rows, plural(rows))
             .text,
         path);
    conclusion_release(&conclusion);
    selection_release(&selection);
}

static void report_screen_rows(Explorer *explorer, ReportSink *sink, const char *path) {
    Marks drawn = {0};
    if (explorer->screen->mark_rows && !explorer->shows_samples)
        explorer->screen->mark_rows(explorer, &drawn);
    if (drawn.count)
        report_marked_rows(explorer, drawn, sink, path);
    else
        report_view_rows(explorer, sink, path);
    vec_release(&drawn);
}

static void show_outcome(Explorer *explorer, bool done, const Error *error, const char *what,
                         const char *path) {
    if (done)
        explorer_message(explorer, "Wrote %s to %s.", what, path);
    else
        explorer_error(explorer, error->text);
}

static void write_text(Explorer *explorer, Buf *text, const char *what, const char *path) {
    Error error;
    show_outcome(explorer, inputs_write_other(explorer->comparison, path, text, &error), &error,
                 what, path);
    buf_release(text);
}

static void write_figure(Explorer *explorer, Figure figure, const char *what, const char *path) {
    Error error;
    bool done = plots_write_figure(&explorer->selection, figure, path,
                                   explorer->preferences.dark_pictures, &error);
    show_outcome(explorer, done, &error, what, path);
}

// Appends to the message about a report that has just been written or copied.
static void warn_if_too_long(Explorer *explorer, size_t size) {
    if (size > LONGEST_COMMENT && !explorer->message_is_error)
        buf_add(&explorer->message, " Too long for a GitHub comment; e can fit it.");
}

static void write_rows(Explorer *explorer, const Report *report, const char *what,
                       const char *path) {
    if (picture_is_named(path) && report->selection->has_variants) {
        explorer_error(
            explorer, "This table has no picture. Open a chart (H, C, Enter) or a pair (o) first.");
        return;
    }
    if (picture_is_named(path) && report->selection->is_history) {
        SeriesChart chart = series_chart_of_view(report->selection);
        write_figure(explorer, series_chart_figure(&chart),
                     label_printf("%zu series", chart.count).text, path);
        return;
    }
    if (picture_is_named(path)) {
        DiffChart chart;
        diff_chart_init(&chart, report->selection);
        write_figure(explorer, diff_chart_figure(&chart),
                     chart.left_out ? "the largest changes" : what, path);
        diff_chart_release(&chart);
        return;
    }
    Error error;
    const Format *format = format_for_path(path, &error);
    if (!format) {
        explorer_error(explorer, error.text);
        return;
    }
    Buf text = {0};
    format->write(report, &text);
    size_t size = text.length;
    write_text(explorer, &text, what, path);
    if (format->write == report_markdown)
        warn_if_too_long(explorer, size);
}

static void write_brief_rows(Explorer *explorer, const Report *report, const char *what,
                             const char *path) {
    Report brief = *report;
    brief.is_brief = true;
    write_rows(explorer, &brief, label_printf("the short form of %s", what).text, path);
}

// The copies borrow what the originals own, and are not released.
static void write_fitted_rows(Explorer *explorer, const Report *report, const char *what,
                              const char *path) {
    View view = *report->selection->view;
    Selection selection = *report->selection;
    view.max_bytes = FITTED_BYTES;
    selection.view = &view;
    write_rows(explorer, &(Report){&selection, report->conclusion, .ansi = false},
               label_printf("a comment-sized report of %s", what).text, path);
}

static void write_brief(Explorer *explorer, const char *path) {
    report_screen_rows(explorer, write_brief_rows, path);
}

static void write_fitted(Explorer *explorer, const char *path) {
    report_screen_rows(explorer, write_fitted_rows, path);
}

static void write_view(Explorer *explorer, const char *path) {
    const Screen *screen = explorer->screen;
    if (!picture_is_named(path) || !screen->picture)
        report_screen_rows(explorer, write_rows, path);
    else if (!screen->picture(explorer, write_figure, path))
        explorer_error(explorer, "There is nothing to draw.");
}

static void write_marked(Explorer *explorer, const char *path) {
    report_marked_rows(explorer, explorer->marks, write_rows, path);
}

static void save_thresholds(Explorer *explorer, const char *path) {
    Buf text = {0};
    config_write(&explorer->view->criteria, false, &text);
    write_text(explorer, &text, "the thresholds, for --config,", path);
}

static void copy_rows(Explorer *explorer, const Report *report, const char *what,
                      const char *path) {
    (void)path;
    Buf text = {0};
    report_markdown(report, &text);
    explorer_message(explorer, "Copied %s (%zu bytes) %s.", what, text.length,
                     clipboard_copy(&text));
    warn_if_too_long(explorer, text.length);
    buf_release(&text);
}

static void copy_markdown(Explorer *explorer, const char *path) {
    if (explorer->marks.count)
        report_marked_rows(explorer, explorer->marks, copy_rows, path);
    else
        report_screen_rows(explorer, copy_rows, path);
}

void copy_view(Explorer *explorer) {
    explorer_defer(explorer, copy_markdown, "");
}

void copy_rerun(Explorer *explorer) {
    const Row *row = explorer_highlighted_row(explorer);
    Buf command = {0};
    Error error = {"There is no row to rerun."};
    Row pair;
    if (row && explorer->selection.has_variants)
        row = variant_cursor_row(explorer, row, &pair) ? &pair : NULL;
    if (series_offered_command(explorer, &command) ||
        (row && rerun_command(&row, 1, &command, &error)))
        explorer_message(explorer, "Copied %s: %s", clipboard_copy(&command), buf_text(&command));
    else
        explorer_error(explorer, error.text);
    buf_release(&command);
}

void copy_inconclusive_reruns(Explorer *explorer) {
    const Strings *commands = &explorer->conclusion.reruns;
    Buf text = {0};
    for (size_t i = 0; i < commands->count; i++)
        buf_printf(&text, "%s%s", i ? "\n" : "", commands->items[i]);
    if (commands->count)
        explorer_message(explorer, "Copied %zu command%s %s.", commands->count,
                         plural(commands->count), clipboard_copy(&text));
    else
        explorer_error(explorer, "There is no command to copy.");
    buf_release(&text);
}

// What the prompt writes. Tab goes through those before SAVE_THRESHOLDS in this order.
typedef enum { SAVE_MARKED, SAVE_VIEW, SAVE_BRIEF, SAVE_FITTED, SAVE_THRESHOLDS } SaveKind;

static const struct {
    TextAction *write;
    const char *label, *hints;
} save_kinds[] = {
    [SAVE_MARKED] = {write_marked,
                     "Export marked rows to: ", "Tab the whole view  Enter write  Esc cancel"},
    [SAVE_VIEW] = {write_view, "Export to: ", "Tab shorter forms  md html csv json png svg pdf"},
    [SAVE_BRIEF] = {write_brief, "Export the short form to: ", "Tab fit a GitHub comment"},
    [SAVE_FITTED] = {write_fitted,
                     "Export what fits a GitHub comment to: ", "Tab back  Enter write  Esc cancel"},
    [SAVE_THRESHOLDS] = {save_thresholds, "Save thresholds to: ", "Enter write  Esc cancel"},
};

typedef struct {
    SaveKind kind;
    bool is_confirming; // it is asking whether to overwrite the file
} SavePrompt;

static SaveKind first_kind(const Explorer *explorer) {
    return explorer->marks.count ? SAVE_MARKED : SAVE_VIEW;
}

static const char *suggested_name(const Explorer *explorer, SaveKind kind) {
    const Screen *screen = explorer->screen;
    bool is_chart = screen->picture && !screen->grouping && !explorer->shows_samples;
    if (kind == SAVE_THRESHOLDS)
        return "nvtui.toml";
    return is_chart && kind <= SAVE_VIEW ? "nvtui-report.png" : "nvtui-report.md";
}

static void ask_for_name(Explorer *explorer, SaveKind kind) {
    *(SavePrompt *)explorer->panel_state = (SavePrompt){kind, false};
    explorer->input.prompt = save_kinds[kind].label;
    explorer->input.hints = save_kinds[kind].hints;
}

static void next_kind(Explorer *explorer, SaveKind kind) {
    SaveKind next = kind == SAVE_FITTED ? first_kind(explorer) : kind + 1;
    if (text_equal(buf_text(&explorer->input.edit.text), suggested_name(explorer, kind)))
        line_edit_start(&explorer->input.edit, suggested_name(explorer, next));
    ask_for_name(explorer, next);
}

// Expands "~/", since no shell has seen this name. The caller frees the result.
static char *typed_path(const Explorer *explorer) {
    const char *typed = buf_text(&explorer->input.edit.text), *home = getenv("HOME");
    return home && text_starts_with(typed, "~/") ? path_join(home, typed + 2) : mem_string(typed);
}

// The thresholds, and a picture of the current row's samples, do not wait for other rows to load.
static void write_and_close(Explorer *explorer, SaveKind kind) {
    char *path = typed_path(explorer);
    const Format *format = format_for_path(path, &(Error){0});
    bool is_picture = picture_is_named(path);
    panel_close(explorer);
    if (kind == SAVE_THRESHOLDS)
        save_kinds[kind].write(explorer, path);
    else if (kind == SAVE_VIEW && is_picture && explorer->shows_samples && explorer_row(explorer))
        explorer->mode->samples->picture(explorer, write_figure, path);
    else if (kind >= SAVE_BRIEF && (is_picture || !format || !format->is_document))
        explorer_error(explorer, "A short form is Markdown or HTML: choose .md or .html.");
    else
        explorer_defer(explorer, save_kinds[kind].write, path);
    free(path);
}

static bool on_answer_key(Explorer *explorer, const SavePrompt *state, Event event) {
    if (event.is_pasted)
        return true;
    if (event.key == 'y' || event.key == 'Y') {
        write_and_close(explorer, state->kind);
    } else if (event.key == 'n' || event.key == 'N') {
        ask_for_name(explorer, state->kind);
        explorer->input.edit.is_suggestion = true;
    }
    return event.key != ON_ESCAPE && event.key != 'q';
}

static bool on_key(Explorer *explorer, Event event) {
    SavePrompt *state = explorer->panel_state;
    if (state->is_confirming)
        return on_answer_key(explorer, state, event);
    if (event.key == ON_TAB && state->kind != SAVE_THRESHOLDS)
        next_kind(explorer, state->kind);
    if (event.key != ON_ENTER)
        return line_edit_key(&explorer->input.edit, event.key);
    char *path = typed_path(explorer);
    struct stat info;
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode)) {
        state->is_confirming = true;
        explorer->input.prompt = "Overwrite existing file? ";
        explorer->input.hints = "y overwrite  n choose another name";
    } else if (*path) {
        write_and_close(explorer, state->kind);
    }
    free(path);
    return true;
}

const Panel save_prompt = {on_key, .state_size = sizeof(SavePrompt)};

static void open_prompt(Explorer *explorer, SaveKind kind) {
    panel_open(explorer, &save_prompt);
    ask_for_name(explorer, kind);
    line_edit_start(&explorer->input.edit, suggested_name(explorer, kind));
}

void open_export_prompt(Explorer *explorer) {
    open_prompt(explorer, first_kind(explorer));
}

void open_config_prompt(Explorer *explorer) {
    open_prompt(explorer, SAVE_THRESHOLDS);
}
