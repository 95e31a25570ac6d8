#include "core/report/report.h"

#include "core/base/text.h"
#include "core/load/sidecar.h"

#include <strings.h>

static const Format formats[] = {
    {"md", report_markdown}, {"json", report_json}, {"csv", report_csv}};

static const Format *named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

const Format *format_find(const char *name, Error *error) {
    const Format *format = named(name);
    if (!format)
        error_set(error, "unknown format '%s'; use md, json or csv", name);
    return format;
}

const Format *format_for_path(const char *path) {
    const char *dot = strrchr(path, '.');
    const Format *format = dot ? named(dot + 1) : NULL;
    return format ? format : &formats[0];
}

void report_reason_legend(const Selection *selection, int indent, Buf *out) {
    if (selection->view->display != DISPLAY_EXPLAIN || !selection->visible.count)
        return;
    bool is_shown[REASON_COUNT] = {0};
    for (size_t i = 0; i < selection->visible.count; i++)
        is_shown[selection->visible.items[i].row->verdict.reason] = true;
    buf_printf(out, "%*s- Reason legend:\n", indent, "");
    for (Reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
        if (is_shown[reason])
            buf_printf(out, "%*s  - `%s` = %s\n", indent, "", reason_info(reason)->short_code,
                       reason_info(reason)->code);
}

double report_run_count(const Row *row, Side side) {
    return !row->states[side] ? NAN : row_has_repeats(row) ? (double)row->runs[side].usable : 1;
}

char *report_sidecar_path(const Row *row, Side side, SampleKind kind) {
    if (!row->states[side])
        return NULL;
    Sidecar sidecar;
    Error ignored;
    sidecar_find(&sidecar, row_result(row, side)->path, metric_source(row->metrics[side], kind),
                 &ignored);
    bool is_found = sidecar.path && sidecar.state > SAMPLES_ABSENT;
    char *path = is_found ? text_printf_clean("%s", sidecar.path) : NULL;
    sidecar_release(&sidecar);
    return path;
}
