// Getting the view out: to a file, or to the clipboard.
#include "core/base/text.h"
#include "core/chart/diff_chart.h"
#include "core/chart/plots.h"
#include "core/chart/sample_chart.h"
#include "core/judge/config.h"
#include "core/judge/inputs.h"
#include "core/report/report.h"
#include "core/view/rerun.h"
#include "ui/actions.h"
#include "ui/clipboard.h"
#include "ui/screens/screen.h"

// Does something with the rows that are to be shared. `what` counts them.
typedef void Sharer(Explorer *explorer, const Report *report, const char *what, const char *path);

static void share_view(Explorer *explorer, Sharer *share, const char *path) {
    size_t rows = explorer->selection.picks.count;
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
    size_t rows = selection.picks.count;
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
