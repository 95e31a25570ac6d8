// The table screen: one line for each row of the selection.
#include "core/base/text.h"
#include "ui/navigation.h"
#include "ui/screens/row_table.h"
#include "ui/screens/screen.h"

static TableScroll *state_of(Explorer *explorer) {
    return screen_state(explorer, &table_screen);
}

void table_reset_scroll(Explorer *explorer) {
    state_of(explorer)->axes = 0;
}

static void describe_scope(const Explorer *explorer, const RowScope *scope, int room, Buf *out) {
    const Selection *selection = &explorer->selection;
    if (!explorer->view->focus.benchmark)
        buf_add(out, "All");
    if (scope->benchmark) {
        buf_separate(out, " · ");
        benchmark_label(selection, scope->benchmark, room, out);
    }
    if (scope->constants.length)
        buf_printf(out, " · %s", buf_text(&scope->constants));
    if (scope->devices)
        group_append_devices(scope->devices, out->length ? " · " : "", out);
}

static void draw_title(const Explorer *explorer, const TableView *table, const RowScope *scope,
                       Area line) {
    const View *view = explorer->view;
    put_right(&line, INK_DIM,
              label_printf("  sort: %s%s", sort_name(view->sort), view->reverse ? ", reversed" : "")
                  .text);
    put_row_position(explorer, &line);
    if (table->scroll.axes || table->has_more_axes)
        put_right(&line, INK_ACCENT,
                  label_printf("  %saxes%s", table->scroll.axes ? "◂ " : "",
                               table->has_more_axes ? " ▸" : "")
                      .text);
    Buf text = {0};
    describe_scope(explorer, scope, line.width, &text);
    put_text(&line, BOLD, buf_text(&text));
    buf_release(&text);
}

bool table_place_rows(Explorer *explorer, Area area, Area *title, Area *headers) {
    Area rows = area;
    *title = area_cut_top(&rows, area.height > 3);
    *headers = area_cut_top(&rows, area.height > 1);
    list_place(&explorer->rows, rows, (int)explorer->selection.visible.count);
    if (!explorer->rows.count)
        screen_draw_empty(explorer, area);
    return explorer->rows.count;
}

static void draw(Explorer *explorer, Area area) {
    Area title, headers;
    if (!table_place_rows(explorer, area, &title, &headers))
        return;
    RowScope scope;
    TableView view = row_table_view(explorer, &scope);
    view.scroll = *state_of(explorer);
    table_view_fit(&view, area.width - 2);
    *state_of(explorer) = view.scroll;
    draw_title(explorer, &view, &scope, area_inset(title));
    row_table_draw(&view, explorer, headers);
    buf_release(&scope.constants);
    table_view_release(&view);
}

static void move(Explorer *explorer, Motion motion) {
    TableScroll *table = state_of(explorer);
    if (motion == MOVE_LEFT && !table->axes)
        explorer->pane = PANE_TREE;
    else if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        table->axes += motion == MOVE_LEFT ? -1 : 1; // clamped when drawn
    else
        move_row_cursor(explorer, motion);
}

static void enter(Explorer *explorer) {
    explorer->mode->open_row(explorer);
}

static void click(Explorer *explorer, int x, int y) {
    int row = list_item_at(&explorer->rows, x, y);
    if (row == explorer->rows.cursor && explorer->pane == PANE_MAIN)
        enter(explorer);
    else if (row >= 0)
        explorer_go_to(explorer, explorer->selection.visible.items[row].row);
}

const char *table_hints(Explorer *explorer) {
    if (explorer->history.count || explorer->parent)
        return explorer->mode->narrowed_table_hints;
    const Row *row = explorer_row(explorer);
    if (explorer->mode->kernel_table_hints && row && row->states[CMP] &&
        row->group->results[CMP]->tool == TOOL_NSIGHT_COMPUTE)
        return explorer->mode->kernel_table_hints;
    return explorer->mode->table_hints;
}

const Screen table_screen = {
    NULL, draw, move, enter, sizeof(TableScroll), .click = click, .current_hints = table_hints};
