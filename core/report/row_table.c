#include "core/report/row_table.h"

#include "core/judge/failure.h"
#include "core/report/gfm.h"
#include "core/table/columns.h"
#include "core/words/explain.h"

Rows *section_rows(const Selection *selection, const bool *kept) {
    Rows *rows = mem_zeroed(selection->sections.count, sizeof *rows);
    for (size_t i = 0; i < selection->visible.count; i++)
        if (!kept || kept[i])
            vec_push(&rows[selection->visible.items[i].section], selection->visible.items[i].row);
    return rows;
}

void section_rows_free(Rows *rows, const Selection *selection) {
    for (size_t i = 0; i < selection->sections.count; i++)
        vec_release(&rows[i]);
    free(rows);
}

static void add_name(const Report *report, GfmTable *table, const char *name) {
    (report->selection->view->compat.unescaped_cells ? gfm_bare_cell : gfm_cell)(&table->cells,
                                                                                 name);
}

static void add_status(const Report *report, GfmTable *table, const Row *row) {
    Status status = row->verdict.status;
    const char *ambiguous_word = report->selection->view->compat.ambiguous_word;
    if (ambiguous_word && status == STATUS_AMBG)
        gfm_status(&table->cells, STATUS_UNKNOWN, ambiguous_word, report->ansi);
    else if (row_reads_failed(row))
        gfm_status(&table->cells, STATUS_SLOW, row_status_word(row), report->ansi);
    else
        gfm_status(&table->cells, status, status_word(status), report->ansi);
}

static void add_row(const Report *report, GfmTable *table, const Row *row) {
    const Display *display = selection_display(report->selection);
    for (size_t i = 0; i < row->group->axis_count; i++) {
        add_name(report, table, row_value(row, i) ? row_value(row, i)->label : "");
        gfm_table_end_cell(table);
    }
    for (size_t i = 0; i < selection_column_count(report->selection); i++) {
        buf_add(&table->cells, column_cell(&display->columns[i], row).text);
        gfm_table_end_cell(table);
    }
    if (!selection_has_statuses(report->selection))
        return;
    if (selection_shows_status(report->selection, row))
        add_status(report, table, row);
    gfm_table_end_cell(table);
}

void row_table_write(const Report *report, const Rows *rows, bool padded, Buf *out) {
    const Group *group = rows->items[0]->group;
    const Display *display = selection_display(report->selection);
    GfmTable table = {.is_padded = padded};
    for (size_t i = 0; i < group->axis_count; i++) {
        add_name(report, &table, group->axes[i].name);
        gfm_table_add_column(&table, "", false);
    }
    for (size_t i = 0; i < selection_column_count(report->selection); i++)
        gfm_table_add_column(
            &table, column_header(display->columns[i].header, report->selection->metric).text,
            !display->columns[i].is_text);
    if (selection_has_statuses(report->selection))
        gfm_table_add_column(&table, "Status", false);
    for (size_t i = 0; i < rows->count; i++)
        add_row(report, &table, rows->items[i]);
    gfm_table_finish(&table, out);
    buf_add(out, "\n");
}
