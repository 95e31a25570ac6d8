// The pivot screen: a line of figures for each value of an axis, or each pair of values of two.
#include "core/base/text.h"
#include "core/words/variant_text.h"
#include "ui/cell_canvas.h"
#include "ui/screens/grouped.h"

#include <limits.h>

enum { GAP = 2, LEAST_NAME = 8, LEAST_GAUGE = 6, WIDEST_GAUGE = 30, LINES_MEASURED = 500 };
enum { MOST_COLUMNS = PIVOT_COLUMN_COUNT + MOST_VARIANTS };

// The widths of the pivot's columns; 0 for one that is dropped.
typedef struct {
    int names[MOST_GROUPING_AXES], numbers[MOST_COLUMNS];
    int gap;
    size_t dropped;
    double gauge_scale;
} Widths;

// The label of the cell's value on one axis, in at most `width` columns.
static const char *value_name(const Selection *selection, const PivotCell *cell, size_t axis,
                              int width, Buf *text) {
    buf_truncate(text, 0);
    selection_name_pivot_value(selection, axis, cell->at[axis], width, text);
    return buf_text(text);
}

static size_t column_count(const Selection *selection) {
    return selection->has_variants ? variant_pivot_column_count(selection) : PIVOT_COLUMN_COUNT;
}

static const char *column_title(const Selection *selection, size_t column) {
    return selection->has_variants ? variant_pivot_header(selection, column)
                                   : pivot_columns[column].header;
}

static Label column_figure(const Selection *selection, const PivotCell *cell, size_t column) {
    return selection->has_variants
               ? variant_pivot_cell(selection, cell->ranking, column)
               : pivot_column_cell(&pivot_columns[column], selection->metric, cell);
}

static Widths measure(const Selection *selection) {
    const Pivot *pivot = &selection->pivot;
    Widths widths = {.gap = GAP, .gauge_scale = log(1.1)};
    Buf name = {0};
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        widths.names[axis] = text_width(pivot->axes[axis].name);
    for (size_t line = 0; line < pivot->cells.count && line < LINES_MEASURED; line++) {
        const PivotCell *cell = &pivot->cells.items[line];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            widths.names[axis] = max_int(
                widths.names[axis], text_width(value_name(selection, cell, axis, INT_MAX, &name)));
        for (size_t i = 0; i < column_count(selection); i++)
            widths.numbers[i] =
                max_int(max_int(widths.numbers[i], text_width(column_title(selection, i))),
                        text_width(column_figure(selection, cell, i).text));
        widths.gauge_scale =
            fmax(widths.gauge_scale, fabs(cell->totals.log_sum) / (double)cell->totals.ratio_count);
    }
    buf_release(&name);
    return widths;
}

static int total_width(const Widths *widths) {
    int total = 0;
    for (size_t axis = 0; axis < MOST_GROUPING_AXES; axis++)
        total += widths->names[axis] ? widths->names[axis] + widths->gap : 0;
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        total += widths->numbers[i] ? widths->numbers[i] + widths->gap : 0;
    return total - widths->gap;
}

static void shrink_names(Widths *widths, int width, int floor) {
    for (int *longer; total_width(widths) > width &&
                      *(longer = &widths->names[widths->names[1] > widths->names[0]]) > floor;)
        --*longer;
}

// Shortens long names first, then narrows the gaps, and then drops numeric columns from the right.
static void fit(Widths *widths, int width) {
    shrink_names(widths, width, max_int(LEAST_NAME, width / 4));
    widths->gap -= total_width(widths) > width;
    for (size_t i = MOST_COLUMNS; i-- > 2 && total_width(widths) > width;) {
        widths->dropped += widths->numbers[i] > 0;
        widths->numbers[i] = 0;
    }
    shrink_names(widths, width, 1);
}

static Area next_cell(Area *line, int width, int gap) {
    Area cell = area_cut_left(line, width);
    area_cut_left(line, width ? gap : 0);
    return cell;
}

static void draw_headers(const Selection *selection, const Widths *widths, Area line) {
    const Pivot *pivot = &selection->pivot;
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        put_name(next_cell(&line, widths->names[axis], widths->gap), INK_ACCENT,
                 pivot->axes[axis].name);
    for (size_t i = 0; i < column_count(selection); i++) {
        Area cell = next_cell(&line, widths->numbers[i], widths->gap);
        put_right(&cell, INK_ACCENT, column_title(selection, i));
    }
}

static Ink change_ink(const Selection *selection, const PivotCell *cell) {
    double change = totals_geomean(&cell->totals) - 1;
    bool is_worse = (change > 0) == (selection->metric->direction == LESS_IS_BETTER);
    return !(fabs(change) >= 0.01) ? INK_PLAIN : is_worse ? INK_SLOW : INK_FAST;
}

static void draw_line(const Selection *selection, const PivotCell *cell, const Widths *widths,
                      Area line) {
    Buf name = {0};
    for (size_t axis = 0; axis < selection->pivot.axis_count; axis++)
        put_name(next_cell(&line, widths->names[axis], widths->gap), INK_PLAIN,
                 value_name(selection, cell, axis, widths->names[axis], &name));
    buf_release(&name);
    for (size_t i = 0; i < column_count(selection); i++) {
        const PivotColumn *column = selection->has_variants ? NULL : &pivot_columns[i];
        Label text = column_figure(selection, cell, i);
        Style style = !column                                 ? INK_PLAIN
                      : text_equal(column->header, "Geomean") ? change_ink(selection, cell) | BOLD
                      : text_equal(text.text, "0")            ? INK_DIM
                      : status_is_change(column->status)      ? status_ink(column->status) | BOLD
                                                              : INK_PLAIN;
        Area number = next_cell(&line, widths->numbers[i], widths->gap);
        put_right(&number, style, text.text);
    }
    if (line.width >= LEAST_GAUGE && cell->totals.ratio_count)
        put_gauge(area_cut_left(&line, WIDEST_GAUGE),
                  fabs(log(totals_geomean(&cell->totals))) / widths->gauge_scale,
                  change_ink(selection, cell));
}

static void pivot_draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    const Pivot *pivot = &selection->pivot;
    if (!grouped_has_cells(explorer, area))
        return;
    Area title = area_cut_top(&area, area.height > 3),
         headers = area_cut_top(&area, area.height > 1);
    List *list = &grouped_state(explorer)->lines;
    list_place(list, area, (int)pivot->cells.count);
    Widths widths = measure(selection);
    fit(&widths, area.width - 2);
    Label hidden = label_printf("%zu column%s hidden  ", widths.dropped, plural(widths.dropped));
    grouped_draw_title(
        explorer, title, "Pivot",
        label_printf("%s%d/%d", widths.dropped ? hidden.text : "", list->cursor + 1, list->count)
            .text);
    draw_headers(selection, &widths, area_inset(headers));
    for (int i = list->top; i < list_end(list); i++)
        draw_line(selection, &pivot->cells.items[i], &widths, area_inset(list_line(list, i)));
    if (explorer->pane == PANE_MAIN)
        area_highlight(list_line(list, list->cursor));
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
    GroupedScreen *state = grouped_state(explorer);
    int line = list_item_at(&state->lines, x, y);
    if (line == state->lines.cursor)
        pivot_enter(explorer);
    else if (line >= 0)
        state->lines.cursor = line;
}

static const char *pivot_hints(Explorer *explorer) {
    (void)explorer;
    return "Enter its rows  x/X axes  Esc table  H heat map  Tab tree  s sort  e export  ? help";
}

const Screen pivot_screen = {
    pivot_hints,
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
