#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chart/diff_chart.h"
#include "core/chart/plots.h"
#include "core/chart/sample_chart.h"
#include "core/judge/config.h"
#include "core/judge/inputs.h"
#include "core/report/report.h"
#include "core/run/process.h"
#include "core/view/command.h"
#include "ui/actions.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"
#include "ui/terminal.h"

#include <stdint.h>
#include <stdlib.h>

static const double PATIENCE_SECONDS = 2;

// tmux comes first because by default it drops OSC 52 from the programs inside it.
static const struct {
    const char *variable; // tried only if this is set
    const char *argv[5];
    const char *outcome;
} helpers[] = {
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

static const char *clipboard_copy(const Buf *text) {
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (getenv(helpers[i].variable) && run_with_input(helpers[i].argv, text, PATIENCE_SECONDS))
            return helpers[i].outcome;
    Buf sequence = {0};
    buf_add(&sequence, "\033]52;c;");
    add_base64(&sequence, text);
    buf_add(&sequence, "\a");
    terminal_send(buf_text(&sequence));
    buf_release(&sequence);
    return "by OSC 52, if this terminal allows it";
}

// Getting the view out: to a file, or to the clipboard.

// Does something with the rows that are to be shared. `what` counts them.
typedef void Sharer(Explorer *explorer, const Report *report, const char *what, const char *path);

static void share_view(Explorer *explorer, Sharer *share, const char *path) {
    size_t rows = explorer->selection.visible.count;
    const char *form = !explorer->view->grouping.kind     ? ""
                       : explorer->screen == SCREEN_PIVOT ? "the pivot of "
                                                          : "the heat map of ";
    share(explorer, &(Report){&explorer->selection, &explorer->warnings, false},
          label_printf("%s%zu row%s", form, rows, plural(rows)).text, path);
}

// Rows are marked under one filter and then another, so none of them applies.
static void share_marked(Explorer *explorer, Marks marks, Sharer *share, const char *path) {
    const View *current = explorer->view;
    bool is_curve = marks.items != explorer->marks.items;
    View view = {.marked = marks,
                 .statuses = ALL_STATUSES,
                 .sort = is_curve ? SORT_INPUT : current->sort,
                 .reverse = !is_curve && current->reverse,
                 .ignore_devices = current->ignore_devices,
                 .display = current->display,
                 .max_bytes = current->max_bytes,
                 .criteria = current->criteria}; // borrows, and is not released
    Selection selection;
    Warnings warnings;
    selection_init(&selection, explorer->comparison, &view);
    warnings_init(&warnings, &selection);
    size_t rows = selection.visible.count;
    share(explorer, &(Report){&selection, &warnings, false},
          label_printf(is_curve ? "the curve's %zu row%s" : "%zu marked row%s", rows, plural(rows))
              .text,
          path);
    warnings_release(&warnings);
    selection_release(&selection);
}

static void share_screen(Explorer *explorer, Sharer *share, const char *path) {
    Marks drawn = {0};
    if (screen_of(explorer)->mark_rows && !explorer->shows_samples)
        screen_of(explorer)->mark_rows(explorer, &drawn);
    if (drawn.count)
        share_marked(explorer, drawn, share, path);
    else
        share_view(explorer, share, path);
    vec_release(&drawn);
}

static void tell_outcome(Explorer *explorer, bool done, const Error *error, const char *what,
                         const char *path) {
    if (done)
        explorer_say(explorer, "Wrote %s to %s.", what, path);
    else
        explorer_complain(explorer, error->text);
}

static void write_text(Explorer *explorer, Buf *text, const char *what, const char *path) {
    Error error;
    tell_outcome(explorer, inputs_write_other(explorer->comparison, path, text, &error), &error,
                 what, path);
    buf_release(text);
}

static void write_figure(Explorer *explorer, Figure figure, const char *what, const char *path) {
    Error error;
    bool done =
        plots_write_figure(&explorer->selection, figure, path, explorer->dark_pictures, &error);
    tell_outcome(explorer, done, &error, what, path);
}

// After the news of a report that has gone out whole.
static void mind_size(Explorer *explorer, const Format *format, size_t size) {
    enum { LONGEST_COMMENT = 65536 };
    if (format->write == report_markdown && size > LONGEST_COMMENT && !explorer->message_is_error)
        buf_add(&explorer->message, " Too long for a GitHub comment: see --max-bytes.");
}

static void write_rows(Explorer *explorer, const Report *report, const char *what,
                       const char *path) {
    if (picture_is_named(path)) {
        DiffChart chart;
        diff_chart_init(&chart, report->selection);
        write_figure(explorer, diff_chart_figure(&chart),
                     chart.left_out ? "the largest changes" : what, path);
        diff_chart_release(&chart);
        return;
    }
    Buf text = {0};
    format_for_path(path)->write(report, &text);
    size_t size = text.length;
    write_text(explorer, &text, what, path);
    mind_size(explorer, format_for_path(path), size);
}

static void write_view(Explorer *explorer, const char *path) {
    const Screen *screen = screen_of(explorer);
    if (!picture_is_named(path) || !screen->picture)
        share_screen(explorer, write_rows, path);
    else if (!screen->picture(explorer, write_figure, path))
        explorer_complain(explorer, "There is nothing to draw.");
}

static void write_marked(Explorer *explorer, const char *path) {
    share_marked(explorer, explorer->marks, write_rows, path);
}

void export_view(Explorer *explorer, const char *path) {
    if (!picture_is_named(path) || !explorer->shows_samples || !explorer_row(explorer)) {
        explorer_when_idle(explorer, write_view, path);
        return;
    }
    const Inspection *inspection;
    while ((inspection = explorer_inspect(explorer))->is_pending)
        inspector_wait(&explorer->inspector);
    SamplePlot plot =
        explorer->page <= PAGE_RUN_ORDER ? (SamplePlot)explorer->page : PLOT_HISTOGRAMS;
    SampleChart chart = {&explorer->selection, &inspection->row, &inspection->checks,
                         inspection_histogram(inspection, explorer->histogram), plot};
    write_figure(explorer, sample_chart_figure(&chart),
                 plot == PLOT_HISTOGRAMS ? "the histograms" : "the samples", path);
}

void export_marked(Explorer *explorer, const char *path) {
    explorer_when_idle(explorer, write_marked, path);
}

void save_thresholds(Explorer *explorer, const char *path) {
    Buf text = {0};
    config_write(&explorer->view->criteria.thresholds, false, &text);
    write_text(explorer, &text, "the thresholds, for --config,", path);
}

static void copy_rows(Explorer *explorer, const Report *report, const char *what,
                      const char *extension) {
    Buf text = {0};
    format_for_path(extension)->write(report, &text);
    explorer_say(explorer, "Copied %s (%zu bytes) %s.", what, text.length, clipboard_copy(&text));
    mind_size(explorer, format_for_path(extension), text.length);
    buf_release(&text);
}

static void copy_as(Explorer *explorer, const char *extension) {
    if (explorer->marks.count)
        share_marked(explorer, explorer->marks, copy_rows, extension);
    else
        share_screen(explorer, copy_rows, extension);
}

void copy_view(Explorer *explorer) {
    explorer_when_idle(explorer, copy_as, ".md");
}

void copy_rerun(Explorer *explorer) {
    const Row *row = explorer_row_in_sight(explorer);
    Buf command = {0};
    Error error = {"There is no row to rerun."};
    if (row && rerun_command(row, &command, &error))
        explorer_say(explorer, "Copied %s: %s", clipboard_copy(&command), buf_text(&command));
    else
        explorer_complain(explorer, error.text);
    buf_release(&command);
}

// Asks for a file name, and before replacing a file.

// No shell has seen this name, so "~/" is ours to expand. The caller frees it.
static char *typed_path(const Explorer *explorer) {
    const char *typed = buf_text(&explorer->in_panel.edit.text), *home = getenv("HOME");
    return home && text_starts_with(typed, "~/") ? path_join(home, typed + 2) : mem_string(typed);
}

static void write_and_close(Explorer *explorer) {
    char *path = typed_path(explorer);
    Errand *write = explorer->in_panel.write;
    explorer_close_panel(explorer);
    write(explorer, path);
    free(path);
}

static bool on_name_key(Explorer *explorer, Event event);
static bool on_answer_key(Explorer *explorer, Event event);

static const Panel export_prompt = {
    "Export to: ", ".md .csv .json .png .svg .pdf  Enter write  Esc cancel", .key = on_name_key};
static const Panel marked_prompt = {
    "Export marked rows to: ", "Tab the whole view  Enter write  Esc cancel", .key = on_name_key};
static const Panel config_prompt = {"Save thresholds to: ", "Enter write  Esc cancel",
                                    .key = on_name_key};
static const Panel question = {"Overwrite existing file? ", "y overwrite  n choose another name",
                               .key = on_answer_key};

static const Panel *prompt_for(Errand *write) {
    return write == export_view     ? &export_prompt
           : write == export_marked ? &marked_prompt
                                    : &config_prompt;
}

static bool on_answer_key(Explorer *explorer, Event event) {
    if (event.is_pasted)
        return true;
    if (event.key == 'y' || event.key == 'Y') {
        write_and_close(explorer);
    } else if (event.key == 'n' || event.key == 'N') {
        explorer->panel = prompt_for(explorer->in_panel.write);
        explorer->in_panel.edit.is_suggestion = true;
    }
    return event.key != ON_ESCAPE && event.key != 'q';
}

static bool on_name_key(Explorer *explorer, Event event) {
    Errand **write = &explorer->in_panel.write;
    if (event.key == ON_TAB && explorer->marks.count && *write != save_thresholds) {
        *write = *write == export_view ? export_marked : export_view;
        explorer->panel = prompt_for(*write);
    }
    if (event.key != ON_ENTER)
        return line_edit_key(&explorer->in_panel.edit, event.key);
    char *path = typed_path(explorer);
    struct stat info;
    if (stat(path, &info) == 0 && S_ISREG(info.st_mode))
        explorer->panel = &question;
    else if (*path)
        write_and_close(explorer);
    free(path);
    return true;
}

static void open_prompt(Explorer *explorer, const char *name, Errand *write) {
    explorer_open(explorer, prompt_for(write));
    explorer->in_panel.write = write;
    line_edit_start(&explorer->in_panel.edit, name);
}

void open_export_prompt(Explorer *explorer) {
    bool is_chart = explorer->screen >= SCREEN_SCALING && !explorer->shows_samples;

    open_prompt(explorer, is_chart ? "nvtui-report.png" : "nvtui-report.md",
                explorer->marks.count ? export_marked : export_view);
}

void open_config_prompt(Explorer *explorer) {
    open_prompt(explorer, "nvtui.toml", save_thresholds);
}
