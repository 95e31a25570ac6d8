#include "core/report/markdown.h"

#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/row_table.h"
#include "core/view/misses.h"
#include "core/view/remarks.h"

enum { NOTES_PER_TABLE = 8 };

static void write_notes(const Rows *rows, size_t limit, Buf *out) {
    Strings lines = {0};
    for (size_t r = 0; r < rows->count; r++) {
        Strings notes = {0};
        Buf line = {0};
        remark_notes(rows->items[r], &notes);
        if (notes.count)
            row_describe(rows->items[r], &line);
        for (size_t i = 0; i < notes.count; i++) {
            buf_separate(&line, i ? "; " : ": ");
            buf_add(&line, notes.items[i]);
        }
        if (notes.count)
            vec_push(&lines, buf_take(&line));
        strings_release(&notes);
    }
    markdown_write_list(&lines, limit < NOTES_PER_TABLE ? limit : NOTES_PER_TABLE, out);
    strings_release(&lines);
}

static void write_summary(const Report *report, const Section *section, Buf *out) {
    Buf text = {0};
    selection_name_benchmark(report->selection, section->group, &text);
    buf_add(out, "<summary>");
    gfm_html_name(out, buf_text(&text));
    buf_truncate(&text, 0);
    group_describe_devices(section->group, &text);
    buf_add(out, ", ");
    gfm_html_name(out, buf_text(&text));
    buf_release(&text);
    if (report->selection->is_browsing) {
        buf_add(out, "</summary>\n\n");
        return;
    }
    buf_add(out, ": ");
    markdown_write_counts(report, &section->totals, ALL_STATUSES, out);
    buf_printf(out, "; geomean %s</summary>\n\n",
               selection_change(report->selection, totals_geomean(&section->totals) - 1).text);
}

// Tables come in the order of their first rows, so under triage the worst benchmark leads.
static void write_tables(const Report *report, const bool *kept, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    Rows *rows = section_rows(selection, kept);
    for (size_t i = 0; i < selection->picks.count; i++) {
        size_t index = selection->picks.items[i].section;
        const Section *section = &selection->sections.items[index];
        if (!rows[index].count)
            continue;
        buf_add(out, section->shown == selection->picks.count ? "<details open>\n" : "<details>\n");
        write_summary(report, section, out);
        row_table_write(report, &rows[index], !limits->is_tight, out);
        write_notes(&rows[index], limits->list_items, out);
        buf_add(out, "</details>\n\n");
        rows[index].count = 0;
    }
    section_rows_free(rows, selection);
}

static void write_hidden(const Selection *selection, Buf *out) {
    size_t shown = selection->picks.count, all = totals_rows(&selection->totals);
    Buf sentence = {0};
    if (!shown)
        misses_explain_empty(selection, &sentence);
    else if (shown < all)
        buf_printf(&sentence, "The view shows %zu of the %zu rows.", shown, all);
    gfm_prose(out, buf_text(&sentence));
    buf_add(out, sentence.length ? "\n\n" : "");
    buf_release(&sentence);
}

static void write_left_out(const Report *report, const Totals *left_out, const Limits *limits,
                           Buf *out) {
    size_t count = totals_rows(left_out), warnings = report->warnings->messages.count;
    Buf parts = {0};
    if (count)
        buf_printf(&parts, "%zu row%s", count, plural(count));
    if (count && limits->rows) {
        buf_add(&parts, ", the smallest changes first (");
        markdown_write_counts(report, left_out, ALL_STATUSES, &parts);
        buf_add(&parts, ")");
    }
    if (!limits->list_items) {
        buf_separate(&parts, "; ");
        buf_printf(&parts, warnings ? "the notes and %zu warning%s" : "the notes", warnings,
                   plural(warnings));
    }
    buf_add(&parts, limits->improvements || !report->selection->totals.counts[STATUS_FAST]
                        ? ""
                        : "; the improvements");
    buf_add(&parts, limits->setup ? "" : "; the setup");
    if (parts.length)
        buf_printf(out, "Left out to fit %zu bytes: %s.\n\n", report->selection->view->max_bytes,
                   buf_text(&parts));
    buf_release(&parts);
}

void markdown_write(const Report *report, const Pick *ranked, const Limits *limits, Buf *out) {
    const Selection *selection = report->selection;
    bool *kept = mem_zeroed(selection->picks.count, sizeof *kept);
    Totals left_out = {0};
    bool is_grouped = selection->view->grouping.kind;
    for (size_t i = 0; i < selection->picks.count && !is_grouped; i++) {
        kept[ranked[i].order] = i < limits->rows;
        if (i >= limits->rows)
            left_out.counts[ranked[i].row->verdict.status]++;
    }
    markdown_write_lead(report, ranked, limits, out);
    buf_add(out, limits->rows && selection->picks.count && !is_grouped ? "## Benchmarks\n\n" : "");
    write_hidden(selection, out);
    write_left_out(report, &left_out, limits, out);
    if (is_grouped)
        markdown_write_pivot(report, limits, out);
    else
        write_tables(report, kept, limits, out);
    markdown_write_tail(report, limits, out);
    free(kept);
}
