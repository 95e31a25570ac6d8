// The report for people: totals, a table for each benchmark and device pair, warnings, and the
// command that reproduces it.
#include "core/base/text.h"
#include "core/report/gfm.h"
#include "core/report/report.h"
#include "core/view/command.h"
#include "core/view/misses.h"
#include "core/view/remarks.h"

enum { NOTES_PER_TABLE = 8 };

typedef VEC(const Row *) Rows;

static void write_totals(const Report *report, const Totals *totals, Buf *out) {
    size_t matched = totals_matched(totals);
    buf_printf(out, "%zu row%s compared", matched, plural(matched));
    const char *separator = ": ";
    for (Status status = 0; status < STATUS_COUNT; status++) {
        if (totals->counts[status] || status == STATUS_SLOW) {
            buf_add(out, separator);
            gfm_status(out, status,
                       label_printf("%zu %s", totals->counts[status], status_key(status)).text,
                       report->ansi);
            separator = ", ";
        }
    }
    buf_printf(out, ". Geometric mean: %s.\n\n", format_change(totals_geomean(totals) - 1).text);
}

static void write_headline(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    buf_add(out, "# ");
    for (Side side = 0; side < SIDE_COUNT; side++) {
        Buf root = {0};
        text_sanitize(&root, selection->comparison->roots[side]);
        gfm_name(out, buf_text(&root));
        buf_add(out, side == REF ? " → " : "\n\n");
        buf_release(&root);
    }
    write_totals(report, &selection->totals, out);
    if (report->warnings->unreadable)
        buf_printf(out, "**Incomplete:** %zu input%s could not be read; see the warnings.\n\n",
                   report->warnings->unreadable, plural(report->warnings->unreadable));
}

static void write_table(const Report *report, const Rows *rows, Buf *out) {
    const Group *group = rows->items[0]->group;
    const Display *display = report->selection->view->display;
    GfmTable table = {0};
    for (size_t i = 0; i < group->axis_count; i++) {
        gfm_cell(&table.cells, group->axes[i].name);
        gfm_table_add_column(&table, "", false);
    }
    for (size_t i = 0; i < display->count; i++)
        gfm_table_add_column(&table, display->columns[i].header, !display->columns[i].is_text);
    gfm_table_add_column(&table, "Status", false);
    for (size_t r = 0; r < rows->count; r++) {
        const Row *row = rows->items[r];
        for (size_t i = 0; i < group->axis_count; i++) {
            gfm_cell(&table.cells, row_value(row, i) ? row_value(row, i)->label : "");
            gfm_table_end_cell(&table);
        }
        for (size_t i = 0; i < display->count; i++) {
            buf_add(&table.cells, column_cell(&display->columns[i], row).text);
            gfm_table_end_cell(&table);
        }
        gfm_status(&table.cells, row->verdict.status, status_word(row->verdict.status),
                   report->ansi);
        gfm_table_end_cell(&table);
    }
    gfm_table_finish(&table, out);
    buf_add(out, "\n");
}

static void write_item(const char *text, Buf *out) {
    buf_add(out, "- ");
    gfm_prose(out, text);
    buf_add(out, "\n");
}

static void write_row_note(const Row *row, const Strings *notes, Buf *out) {
    Buf line = {0};
    row_describe(row, &line);
    for (size_t i = 0; i < notes->count; i++) {
        buf_separate(&line, i ? "; " : ": ");
        buf_add(&line, notes->items[i]);
    }
    write_item(buf_text(&line), out);
    buf_release(&line);
}

static void write_notes(const Rows *rows, Buf *out) {
    size_t noted = 0;
    for (size_t i = 0; i < rows->count; i++) {
        Strings notes = {0};
        remark_notes(rows->items[i], &notes);
        if (notes.count && noted++ < NOTES_PER_TABLE)
            write_row_note(rows->items[i], &notes, out);
        strings_release(&notes);
    }
    if (noted > NOTES_PER_TABLE)
        buf_printf(out, "- %zu more with notes, which `--format json` lists\n",
                   noted - NOTES_PER_TABLE);
    buf_add(out, noted ? "\n" : "");
}

static void write_section(const Report *report, const Section *section, const Rows *rows,
                          Buf *out) {
    Buf title = {0};
    group_describe(section->group, &title);
    buf_add(&title, ", ");
    group_describe_devices(section->group, &title);
    buf_add(out, "## ");
    gfm_prose(out, buf_text(&title));
    buf_add(out, "\n\n");
    buf_release(&title);
    if (totals_rows(&section->totals) < totals_rows(&report->selection->totals))
        write_totals(report, &section->totals, out);
    write_table(report, rows, out);
    write_notes(rows, out);
}

// Tables come in the order of their first rows, so under triage the worst benchmark leads.
static void write_sections(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    Rows *rows = mem_zeroed(selection->sections.count, sizeof *rows);
    for (size_t i = 0; i < selection->picks.count; i++)
        vec_push(&rows[selection->picks.items[i].section], selection->picks.items[i].row);
    for (size_t i = 0; i < selection->picks.count; i++) {
        size_t index = selection->picks.items[i].section;
        if (rows[index].count)
            write_section(report, &selection->sections.items[index], &rows[index], out);
        vec_release(&rows[index]);
    }
    free(rows);
}

static void write_hidden(const Selection *selection, Buf *out) {
    size_t shown = selection->picks.count, all = totals_rows(&selection->totals);
    Buf sentence = {0};
    if (!shown)
        misses_explain_empty(selection, &sentence);
    else if (shown < all)
        buf_printf(&sentence, "The tables show %zu of these %zu rows.", shown, all);
    gfm_prose(out, buf_text(&sentence));
    buf_add(out, sentence.length ? "\n\n" : "");
    buf_release(&sentence);
}

void report_markdown(const Report *report, Buf *out) {
    const Selection *selection = report->selection;
    const Strings *warnings = &report->warnings->messages;
    write_headline(report, out);
    write_hidden(selection, out);
    write_sections(report, out);
    buf_add(out, warnings->count ? "## Warnings\n\n" : "");
    for (size_t i = 0; i < warnings->count; i++)
        write_item(warnings->items[i], out);
    buf_printf(out, "%sJudged by the %s rule. To reproduce:\n\n", warnings->count ? "\n" : "",
               selection->view->criteria.rule->name);
    Buf command = {0};
    command_for_view(selection->view, selection->comparison->roots, &command);
    gfm_code_block(out, buf_text(&command));
    buf_release(&command);
}
