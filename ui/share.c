// Getting the view out: to a file, or to the clipboard.
#include "core/base/text.h"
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

static void write_view(Explorer *explorer, const char *path) {
    Buf text = render(explorer, format_for_path(path));
    size_t rows = explorer->selection.picks.count;
    Error error;
    if (inputs_write_other(explorer->comparison, path, &text, &error))
        explorer_say(explorer, "Wrote %zu row%s to %s.", rows, plural(rows), path);
    else
        explorer_complain(explorer, error.text);
    buf_release(&text);
}

void export_view(Explorer *explorer, const char *path) {
    explorer_when_idle(explorer, write_view, path);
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
