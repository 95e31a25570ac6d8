// The table screen: one line for each row of the selection. table_columns.c chooses the columns.
#include "core/base/text.h"
#include "core/judge/failure.h"
#include "core/words/explain.h"
#include "ui/cell_canvas.h"
#include "ui/navigation.h"
#include "ui/screens/history.h"
#include "ui/screens/screen.h"
#include "ui/screens/table_names.h"
#include "ui/screens/variants.h"

typedef struct {
    int scrolled_axes; // the number of axis columns scrolled out to the left
} TableScreen;

static TableScreen *state_of(Explorer *explorer) {
    return screen_state(explorer, &table_screen);
}

void table_reset_scroll(Explorer *explorer) {
    state_of(explorer)->scrolled_axes = 0;
}

// Names what all the rows have in common, which therefore needs no column.
static void describe_scope(const Explorer *explorer, const TableLayout *layout, int room,
                           Buf *out) {
    const Selection *selection = &explorer->selection;
    if (!explorer->view->focus.benchmark)
        buf_add(out, "All");
    if (layout->only_benchmark) {
        buf_separate(out, " · ");
        benchmark_label(selection, layout->only_benchmark, room, out);
    }
    if (layout->constants.length)
        buf_printf(out, " · %s", buf_text(&layout->constants));
    if (layout->only_devices)
        group_append_devices(layout->only_devices, out->length ? " · " : "", out);
}

static void draw_title(const Explorer *explorer, const TableLayout *layout, Area line) {
    const View *view = explorer->view;
    put_right(&line, INK_DIM,
              label_printf("  sort: %s%s", sort_name(view->sort), view->reverse ? ", reversed" : "")
                  .text);
    put_right(&line, INK_PLAIN,
              label_printf("  %d/%d", explorer->rows.cursor + 1, explorer->rows.count).text);
    if (layout->scrolled_axes || layout->has_more)
        put_right(&line, INK_ACCENT,
                  label_printf("  %saxes%s", layout->scrolled_axes ? "◂ " : "",
                               layout->has_more ? " ▸" : "")
                      .text);
    Buf scope = {0};
    describe_scope(explorer, layout, line.width, &scope);
    put_text(&line, BOLD, buf_text(&scope));
    buf_release(&scope);
}

static bool is_right_aligned(const Explorer *explorer, const TableColumn *column) {
    return column->kind == COLUMN_NUMBER &&
           !selection_display(&explorer->selection)->columns[column->index].is_text;
}

static void put_aligned(Area cell, bool is_right, Style style, const char *text) {
    (is_right ? put_right : put_text)(&cell, style, text);
}

typedef struct {
    const Explorer *explorer;
    const TableLayout *layout;
    double gauge_scale; // the log ratio that fills a gauge; at least that of a 10% change
    Buf text;
} Painter;

static void draw_number(const Painter *painter, const TableColumn *column, const Row *row,
                        Area cell) {
    const Display *display = selection_display(&painter->explorer->selection);
    const DisplayColumn *shown = &display->columns[column->index];
    // The change is the last column but for the interval, which a history's own columns lack.
    size_t outcome = display->count - (display == display_history() ? 1 : 2);
    bool is_outcome = column->index == outcome && status_is_change(row->verdict.status);
    Style style = is_outcome    ? status_ink(row->verdict.status) | BOLD
                  : shown->need ? INK_DIM
                                : INK_PLAIN;
    put_aligned(cell, !shown->is_text, style, column_screen_cell(shown, row).text);
}

static void draw_status(const Selection *selection, const Row *row, Area cell) {
    Status status = row->verdict.status;
    Style style = row_reads_failed(row)
                      ? INK_SLOW | BOLD
                      : status_ink(status) | (status_is_change(status) ? BOLD : 0);
    if (selection_shows_status(selection, row))
        put_text(&cell, style, row_status_word(row));
    if (cell.width >= 2 && (row_has_caveat(row) || row_has_clock_part(row)))
        put_text(&cell, INK_WARN | BOLD, " !");
}

static void draw_cell(Painter *painter, const TableColumn *column, const Row *row, Area cell) {
    Status status = row->verdict.status;
    if (column->kind == COLUMN_NUMBER) {
        draw_number(painter, column, row, cell);
    } else if (column->kind == COLUMN_STATUS) {
        draw_status(&painter->explorer->selection, row, cell);
    } else if (column->kind != COLUMN_GAUGE) {
        table_name_cell(painter->layout, &painter->explorer->selection, column, row,
                        &painter->text);
        put_name(cell, INK_PLAIN, buf_text(&painter->text));
    } else if (!isnan(row->verdict.diff)) {
        put_gauge(cell, fabs(row->verdict.log_ratio) / painter->gauge_scale, status_ink(status));
    }
}

// Draws the column headers if `row` is NULL.
static void draw_line(Painter *painter, const Row *row, Area line) {
    Area margin = area_cut_left(&line, 1);
    if (row && marks_include(&painter->explorer->marks, row))
        put_text(&margin, INK_ACCENT | BOLD, "*");
    for (size_t i = 0; i < painter->layout->columns.count; i++) {
        const TableColumn *column = &painter->layout->columns.items[i];
        Area cell = area_cut_left(&line, column->width);
        area_cut_left(&line, column->width ? painter->layout->gap : 0);
        if (row)
            draw_cell(painter, column, row, cell);
        else
            put_aligned(cell, is_right_aligned(painter->explorer, column), INK_ACCENT,
                        column->header);
    }
}

static void draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    TableScreen *table = state_of(explorer);
    List *list = &explorer->rows;
    Area rows = area, title = area_cut_top(&rows, area.height > 3);
    Area headers = area_cut_top(&rows, area.height > 1);
    list_place(list, rows, (int)selection->visible.count);
    if (!selection->visible.count) {
        screen_draw_empty(explorer, area);
        return;
    }
    TableLayout layout;
    table_layout_init(&layout, selection, (size_t)list->top, (size_t)list_end(list), area.width - 2,
                      table->scrolled_axes);
    table->scrolled_axes = layout.scrolled_axes;
    draw_title(explorer, &layout, area_part(title, 1, 0, title.width - 2, 1));
    Painter painter = {explorer, &layout, .gauge_scale = fmax(selection->largest_change, log(1.1))};
    draw_line(&painter, NULL, headers);
    for (int i = list->top; i < list_end(list); i++)
        draw_line(&painter, selection->visible.items[i].row, list_line(list, i));
    if (explorer->pane == PANE_MAIN)
        area_highlight(list_line(list, list->cursor));
    buf_release(&painter.text);
    table_layout_release(&layout);
}

static void move(Explorer *explorer, Motion motion) {
    TableScreen *table = state_of(explorer);
    if (motion == MOVE_LEFT && !table->scrolled_axes)
        explorer->pane = PANE_TREE;
    else if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        table->scrolled_axes += motion == MOVE_LEFT ? -1 : 1; // clamped when drawn
    else
        move_row_cursor(explorer, motion);
}

static void enter(Explorer *explorer) {
    (explorer->selection.is_history ? series_open : samples_open)(explorer);
}

static void click(Explorer *explorer, int x, int y) {
    int row = list_item_at(&explorer->rows, x, y);
    if (row == explorer->rows.cursor && explorer->pane == PANE_MAIN)
        enter(explorer);
    else if (row >= 0)
        explorer_go_to(explorer, explorer->selection.visible.items[row].row);
}

static const char *hints(Explorer *explorer) {
    if (explorer->selection.is_history)
        return explorer->history.count ? "Esc back  Enter series  e export  q quit  ? help"
                                       : "Enter series  F change points  / regex  a axes  e export "
                                         " q quit  m metric  s sort  ? help";
    if (explorer->history.count || explorer->parent)
        return "Esc back  Enter samples  H heat map  C curves  Space mark  e export  q quit  ? "
               "help";
    const Row *row = explorer_row(explorer);
    if (row && row->states[CMP] && row->group->results[CMP]->tool == TOOL_NSIGHT_COMPUTE &&
        !comparison_is_browsing(explorer->comparison))
        return "Enter explain  R roofline  m metric  / regex  e export  q quit  Tab pane  a axes  "
               "s sort  f status  n next change  ? help";
    if (comparison_is_browsing(explorer->comparison))
        return "Enter samples  V versus  m metric  C curves  / regex  a axes  q quit  e export  "
               "Tab tree  s sort  ? help";
    return "Enter samples  Tab pane  / regex  a axes  e export  q quit  H heat map  p pivot  "
           "C curves  t thresholds  m metric  s sort  f status  +/- min %Diff  Space mark  "
           "n next change  y copy  ? help";
}

const Screen table_screen = {
    hints, draw, move, enter, sizeof(TableScreen), .for_variants = &variant_table, .click = click};
