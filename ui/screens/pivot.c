// The pivot screen: a line of figures for each value of an axis, or each pair of values of two.
#include "core/base/text.h"
#include "core/table/mode.h"
#include "ui/screens/grouped.h"
#include "ui/table_view.h"

enum { LINES_MEASURED = 500 };

static void pivot_draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    const Pivot *pivot = &selection->pivot;
    if (!grouped_has_cells(explorer, area))
        return;
    Area title = area_cut_top(&area, area.height > 3),
         headers = area_cut_top(&area, area.height > 1);
    List *list = &grouped_state(explorer)->lines;
    list_place(list, area, (int)pivot->cells.count);
    TableView view = table_view(pivot_table(selection, true), list->top, list_end(list));
    table_view_measure(&view, pivot->cells.items, (size_t)min_int(list->count, LINES_MEASURED),
                       false);
    table_view_fit(&view, area.width - 2);
    size_t more = view.more_in_turn;
    Label hidden = label_printf("%zu column%s hidden  ", more, plural(more));
    grouped_draw_title(
        explorer, title, "Pivot",
        label_printf("%s%d/%d", more ? hidden.text : "", list->cursor + 1, list->count).text);
    table_draw(&view, headers, list, explorer->pane == PANE_MAIN);
    table_view_release(&view);
}

static void pivot_open(Explorer *explorer, const Screen *screen) {
    bool has_set_focus;
    if (!grouped_prepare(explorer, &has_set_focus))
        return;
    grouped_choose_default_axes(explorer, 1);
    screen_show(explorer, screen);
    *grouped_state(explorer) = (GroupedScreen){.has_set_focus = has_set_focus};
}

static void pivot_move(Explorer *explorer, Motion motion) {
    if (motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
    list_move(&grouped_state(explorer)->lines, motion);
}

static void pivot_enter(Explorer *explorer) {
    const Pivot *pivot = &explorer->selection.pivot;
    size_t at = (size_t)grouped_state(explorer)->lines.cursor;
    grouped_drill_into(explorer, at < pivot->cells.count ? &pivot->cells.items[at] : NULL);
}

static void pivot_click(Explorer *explorer, int x, int y) {
    if (list_click(&grouped_state(explorer)->lines, x, y))
        pivot_enter(explorer);
}

const Screen pivot_screen = {
    "Enter its rows  x/X axes  Esc table  H heat map  Tab tree  s sort  e export  ? help",
    pivot_draw,
    pivot_move,
    pivot_enter,
    sizeof(GroupedScreen),
    .grouping = GROUPING_PIVOT,
    .open = pivot_open,
    .close = grouped_close,
    .refocus = grouped_refocus,
    .click = pivot_click,
    .choose_axis = grouped_choose_axis,
    .picture = grouped_picture,
};
