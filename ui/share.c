// Getting the view out: to a file, or to the clipboard.
#include "core/base/text.h"
#include "core/chart/diff_chart.h"
#include "core/chart/plots.h"
#include "core/chart/sample_chart.h"
#include "core/compare/config.h"
#include "core/compare/inputs.h"
#include "core/report/report.h"
#include "core/view/rerun.h"
#include "ui/actions.h"
#include "ui/clipboard.h"

static Buf render(const Explorer *explorer, const Format *format) {
    Buf text = {0};
    format->write(&(Report){&explorer->selection, .warnings = &explorer->warnings}, &text);
    return text;
}

static void tell_outcome(Explorer *explorer, bool done, const Error *error, Label what,
                         const char *path) {
    if (done)
        explorer_say(explorer, "Wrote %s to %s.", what.text, path);
    else
        explorer_complain(explorer, error->text);
}

static Label count_rows(size_t rows) {
    return label_printf("%zu row%s", rows, plural(rows));
}

static void write_text(Explorer *explorer, Buf *text, Label what, const char *path) {
    Error error;
    tell_outcome(explorer, inputs_write_other(explorer->comparison, path, text, &error), &error,
                 what, path);
    buf_release(text);
}

static void write_figure(Explorer *explorer, Figure figure, Label what, const char *path) {
    Error error;
    bool done =
        plots_write_figure(&explorer->selection, figure, path, explorer->dark_pictures, &error);
    tell_outcome(explorer, done, &error, what, path);
}

static void write_report(Explorer *explorer, const char *path) {
    Buf text = render(explorer, format_for_path(path));
    write_text(explorer, &text, count_rows(explorer->selection.picks.count), path);
}

static void write_diff_chart(Explorer *explorer, const char *path) {
    DiffChart chart;
    diff_chart_init(&chart, &explorer->selection);
    write_figure(explorer, diff_chart_figure(&chart), count_rows(chart.bars.count), path);
    diff_chart_release(&chart);
}

void export_view(Explorer *explorer, const char *path) {
    if (!picture_is_named(path) || !explorer->shows_samples || !explorer_row(explorer)) {
        explorer_when_idle(explorer, picture_is_named(path) ? write_diff_chart : write_report,
                           path);
        return;
    }
    const Inspection *inspection = explorer_inspect(explorer, GATHER_EVERYTHING);
    SampleChart chart = {&explorer->selection, &inspection->row, &inspection->checks,
                         inspection_histogram(inspection, explorer->histogram)};
    write_figure(explorer, sample_chart_figure(&chart), (Label){"the histograms"}, path);
}

void save_thresholds(Explorer *explorer, const char *path) {
    Buf text = {0};
    config_write(&explorer->view->criteria.thresholds, false, &text);
    write_text(explorer, &text, (Label){"the thresholds, for --config,"}, path);
}

static void copy_as(Explorer *explorer, const char *extension) {
    Buf text = render(explorer, format_for_path(extension));
    size_t rows = explorer->selection.picks.count;
    explorer_say(explorer, "Copied %zu row%s (%zu bytes) %s.", rows, plural(rows), text.length,
                 clipboard_copy(&text));
    buf_release(&text);
}

void copy_view(Explorer *explorer) {
    explorer_when_idle(explorer, copy_as, ".md");
}

void copy_rerun(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    Buf command = {0};
    Error error = {"There is no row to rerun."};
    if (row && rerun_command(row, &command, &error))
        explorer_say(explorer, "Copied %s: %s", clipboard_copy(&command), buf_text(&command));
    else
        explorer_complain(explorer, error.text);
    buf_release(&command);
}
