// Makes the Markdown report fit a size. It is written again with tighter limits, never cut, so it
// is always whole Markdown.
#include "core/report/markdown.h"

enum { FEW_ITEMS = 3, SOME_ITEMS = 20, SHORTEST_ROW = 20 };

typedef struct {
    const Report *report;
    Pick *ranked;
    Limits limits;
    Buf text;
} Fitting;

static bool fits(Fitting *fitting) {
    size_t most = fitting->report->selection->view->max_bytes;
    buf_truncate(&fitting->text, 0);
    markdown_write(fitting->report, fitting->ranked, &fitting->limits, &fitting->text);
    return !most || fitting->text.length <= most;
}

// Lowers one limit just far enough for the report to fit, or else to its floor.
static bool give_up(Fitting *fitting, size_t *limit, size_t floor) {
    size_t too_many = *limit, good = floor < *limit ? floor : *limit;
    *limit = good;
    if (!fits(fitting))
        return false;
    while (too_many - good > 1) {
        *limit = good + (too_many - good) / 2;
        *(fits(fitting) ? &good : &too_many) = *limit;
    }
    *limit = good;
    return fits(fitting);
}

static bool tighten(Fitting *fitting) {
    const Selection *selection = fitting->report->selection;
    size_t possible = selection->view->max_bytes / SHORTEST_ROW, count = selection->picks.count;
    size_t weighty = 0;
    while (weighty < count && rank_is_weighty(&fitting->ranked[weighty]))
        weighty++;
    Limits *limits = &fitting->limits;
    // give_up never tries the value that a limit starts at, so each count starts one above its
    // most.
    *limits = (Limits){.rows = (possible < count ? possible : count) + 1,
                       .list_items = SOME_ITEMS,
                       .improvements = count + 1,
                       .setup = 1,
                       .regressions = count + 1,
                       .findings = selection->findings.list.count + 1,
                       .is_tight = true};
    return give_up(fitting, &limits->rows, weighty) ||
           give_up(fitting, &limits->list_items, FEW_ITEMS) ||
           give_up(fitting, &limits->findings, SOME_ITEMS) || give_up(fitting, &limits->rows, 0) ||
           give_up(fitting, &limits->list_items, 0) || give_up(fitting, &limits->improvements, 0) ||
           give_up(fitting, &limits->setup, 0) || give_up(fitting, &limits->findings, 0) ||
           give_up(fitting, &limits->regressions, 0);
}

// Fits LEAST_MAX_BYTES, whatever the counts.
static void write_last_resort(const Report *report, Buf *out) {
    const size_t *counts = report->selection->totals.counts;
    buf_printf(out, "%zu slow, %zu fast%s; the rest is left out.\n", counts[STATUS_SLOW],
               counts[STATUS_FAST], report->warnings->unreadable ? ", incomplete" : "");
}

void report_markdown(const Report *report, Buf *out) {
    if (report->selection->view->script) {
        report_script(report, out);
        return;
    }
    Fitting fitting = {report, selection_rank(report->selection),
                       .limits = {SIZE_MAX, SIZE_MAX, SIZE_MAX, 1, SIZE_MAX, SIZE_MAX, false}};
    const View *view = report->selection->view;
    bool may_fit_whole = !view->max_bytes || view->grouping.kind ||
                         report->selection->picks.count <= view->max_bytes / SHORTEST_ROW;
    if ((may_fit_whole && fits(&fitting)) || tighten(&fitting))
        buf_add_bytes(out, buf_text(&fitting.text), fitting.text.length);
    else
        write_last_resort(report, out);
    buf_release(&fitting.text);
    free(fitting.ranked);
}
