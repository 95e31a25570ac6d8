// The pivot: a line for each value of one or two axes.
#include "core/base/text.h"
#include "core/view/pivot_columns.h"
#include "ui/cell_canvas.h"
#include "ui/screens/parts.h"
#include "ui/screens/screen.h"

enum { GAP = 2, LEAST_NAME = 8, LEAST_GAUGE = 6, WIDEST_GAUGE = 30, LINES_MEASURED = 500 };

// A figure that has no room has no width.
typedef struct {
    int names[MOST_GROUPING_AXES], figures[PIVOT_COLUMN_COUNT];
    double gauge_scale;
} Widths;

// Where there is just one file, a benchmark's name goes without it.
static const char *value_name(const Selection *selection, const PivotCell *cell, size_t axis,
                              Buf *text) {
    const PivotValue *value = pivot_value(&selection->pivot, cell, axis);
    if (value->kind != PIVOT_BENCHMARK)
        return value->label;
    buf_truncate(text, 0);
    selection_name_benchmark(selection, value->group, text);
    return buf_text(text);
}

static Widths measure(const Selection *selection) {
    const Pivot *pivot = &selection->pivot;
    Widths widths = {.gauge_scale = log(1.1)};
    Buf name = {0};
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        widths.names[axis] = text_width(pivot->axes[axis].name);
    for (size_t line = 0; line < pivot->cells.count && line < LINES_MEASURED; line++) {
        const PivotCell *cell = &pivot->cells.items[line];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            widths.names[axis] =
                max_int(widths.names[axis], text_width(value_name(selection, cell, axis, &name)));
        for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++)
            widths.figures[i] =
                max_int(max_int(widths.figures[i], text_width(pivot_columns[i].header)),
                        text_width(pivot_column_cell(&pivot_columns[i], selection, cell).text));
        widths.gauge_scale =
            fmax(widths.gauge_scale, fabs(cell->totals.log_sum) / (double)cell->totals.ratio_count);
    }
    buf_release(&name);
    return widths;
}

static int total_width(const Widths *widths) {
    int total = 0;
    for (size_t axis = 0; axis < MOST_GROUPING_AXES; axis++)
        total += widths->names[axis] ? widths->names[axis] + GAP : 0;
    for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++)
        total += widths->figures[i] ? widths->figures[i] + GAP : 0;
    return total - GAP;
}

static void shrink_names(Widths *widths, int width, int floor) {
    for (int *longer; total_width(widths) > width &&
                      *(longer = &widths->names[widths->names[1] > widths->names[0]]) > floor;)
        --*longer;
}

// Long names give way first, then the figures from the right.
static void fit(Widths *widths, int width) {
    shrink_names(widths, width, max_int(LEAST_NAME, width / 4));
    for (size_t i = PIVOT_COLUMN_COUNT; i-- > 2 && total_width(widths) > width;)
        widths->figures[i] = 0;
    shrink_names(widths, width, 1);
}

static Area next_cell(Area *line, int width) {
    Area cell = area_cut_left(line, width);
    area_cut_left(line, width ? GAP : 0);
    return cell;
}

static void draw_headers(const Pivot *pivot, const Widths *widths, Area line) {
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        put_name(next_cell(&line, widths->names[axis]), INK_ACCENT, pivot->axes[axis].name);
    for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++) {
        Area cell = next_cell(&line, widths->figures[i]);
        put_right(&cell, INK_ACCENT, pivot_columns[i].header);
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
        put_name(next_cell(&line, widths->names[axis]), INK_PLAIN,
                 value_name(selection, cell, axis, &name));
    buf_release(&name);
    for (size_t i = 0; i < PIVOT_COLUMN_COUNT; i++) {
        const PivotColumn *column = &pivot_columns[i];
        Label text = pivot_column_cell(column, selection, cell);
        Style style = text_equal(column->header, "Geomean") ? change_ink(selection, cell) | BOLD
                      : text_equal(text.text, "0")          ? INK_DIM
                      : status_is_change(column->status)    ? status_ink(column->status) | BOLD
                                                            : INK_PLAIN;
        Area figure = next_cell(&line, widths->figures[i]);
        put_right(&figure, style, text.text);
    }
    if (line.width >= LEAST_GAUGE && cell->totals.ratio_count)
        put_gauge(area_cut_left(&line, WIDEST_GAUGE),
                  fabs(log(totals_geomean(&cell->totals))) / widths->gauge_scale,
                  change_ink(selection, cell));
}

static void draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    const Pivot *pivot = &selection->pivot;
    if (!grouped_is_ready(explorer, area))
        return;
    Area title = area_cut_top(&area, area.height > 3),
         headers = area_cut_top(&area, area.height > 1);
    List *list = &explorer->lines;
    list_place(list, area, (int)pivot->cells.count);
    grouped_draw_title(explorer, title, "Pivot",
                       label_printf("%d/%d", list->cursor + 1, list->count).text);
    Widths widths = measure(selection);
    fit(&widths, area.width - 2);
    draw_headers(pivot, &widths, area_inset(headers));
    for (int i = list->top; i < list_end(list); i++)
        draw_line(selection, &pivot->cells.items[i], &widths, area_inset(list_line(list, i)));
    if (explorer->pane == PANE_MAIN)
        area_highlight(list_line(list, list->cursor));
}

static void move(Explorer *explorer, Motion motion) {
    if (motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
    list_move(&explorer->lines, motion);
}

static void enter(Explorer *explorer) {
    const Pivot *pivot = &explorer->selection.pivot;
    size_t at = (size_t)explorer->lines.cursor;
    grouped_enter(explorer, at < pivot->cells.count ? &pivot->cells.items[at] : NULL);
}

static void click(Explorer *explorer, int x, int y) {
    int line = list_item_at(&explorer->lines, x, y);
    if (line == explorer->lines.cursor)
        enter(explorer);
    else if (line >= 0)
        explorer->lines.cursor = line;
}

const Screen pivot_screen = {
    "Enter its rows  x/X axes  Esc table  H heat map  Tab tree  s sort  e export  ? help",
    draw,
    move,
    enter,
    click,
    grouped_choose_axis,
    .picture = grouped_picture};
