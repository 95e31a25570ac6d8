// The heat map, with a line on the tile under the cursor.
#include "core/base/text.h"
#include "core/chart/heat_chart.h"
#include "ui/cell_canvas.h"
#include "ui/screens/parts.h"
#include "ui/screens/screen.h"

static const PivotCell *current_cell(const Explorer *explorer) {
    return pivot_cell_at(&explorer->selection.pivot, (size_t)explorer->lines.cursor,
                         (size_t)explorer->columns.cursor);
}

static void describe_figures(const Selection *selection, const PivotCell *cell, Buf *out) {
    size_t rows = totals_rows(&cell->totals);
    buf_printf(out, "%s over %zu row%s",
               selection_change(selection, totals_geomean(&cell->totals) - 1).text, rows,
               plural(rows));
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (cell->totals.counts[status])
            buf_printf(out, ", %zu %s", cell->totals.counts[status], status_key(status));
    if (cell->best != cell->worst)
        buf_printf(out, "; %s to %s", selection_change(selection, cell->best->verdict.diff).text,
                   selection_change(selection, cell->worst->verdict.diff).text);
}

static void draw_readout(const Explorer *explorer, Area area) {
    const Pivot *pivot = &explorer->selection.pivot;
    const PivotCell *cell = current_cell(explorer);
    PivotCell place = {.at = {(size_t)explorer->lines.cursor, (size_t)explorer->columns.cursor}};
    Buf text = {0};
    pivot_describe_cell(pivot, &place, &text);
    put_name(area_cut_top(&area, area.height > 1), BOLD, buf_text(&text));
    buf_truncate(&text, 0);
    if (cell)
        describe_figures(&explorer->selection, cell, &text);
    put_text(&area, INK_PLAIN, cell ? buf_text(&text) : "no rows");
    buf_release(&text);
}

static Label scroll_marks(const List *lines, const List *columns) {
    return label_printf("%s%s%s%s", columns->top ? "←" : "", lines->top ? "↑" : "",
                        list_end(lines) < lines->count ? "↓" : "",
                        list_end(columns) < columns->count ? "→" : "");
}

// The columns scroll as a list does, whose height is the number that fit.
static void draw(Explorer *explorer, Area area) {
    const Pivot *pivot = &explorer->selection.pivot;
    if (!grouped_is_ready(explorer, area))
        return;
    Area title = area_cut_top(&area, area.height > 3);
    area = area_inset(area);
    int readout_height = clamp_int(area.height - 5, 0, 2), count = (int)pivot->axes[0].values.count;
    HeatLayout layout = heat_layout(pivot, area.width, 0, area.height - readout_height);
    Area map = area_cut_top(&area, layout.top + min_int(layout.lines, count + 1) + 1);
    List *lines = &explorer->lines, *columns = &explorer->columns;
    list_place(
        lines,
        area_part(map, layout.left, layout.top, layout.columns * layout.tile_width, layout.lines),
        count);
    list_place(columns, (Area){.width = layout.tile_width, .height = layout.columns},
               heat_column_count(pivot));
    grouped_draw_title(explorer, title, "Heat map", scroll_marks(lines, columns).text);
    HeatChart chart = {&explorer->selection, lines->top, columns->top, lines->cursor,
                       columns->cursor};
    CellCanvas cells = cell_canvas(map);
    heat_chart_draw(&chart, &layout, &cells.canvas);
    area_cut_top(&area, area.height > readout_height);
    draw_readout(explorer, area_cut_top(&area, readout_height));
}

static void move(Explorer *explorer, Motion motion) {
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        list_move(&explorer->columns, motion == MOVE_LEFT ? MOVE_UP : MOVE_DOWN);
    else
        list_move(&explorer->lines, motion);
}

static void enter(Explorer *explorer) {
    grouped_enter(explorer, current_cell(explorer));
}

static void click(Explorer *explorer, int x, int y) {
    List *lines = &explorer->lines, *columns = &explorer->columns;
    int line = list_item_at(lines, x, y);
    if (line < 0 || !columns->area.width)
        return;
    int column =
        min_int(columns->top + (x - lines->area.x) / columns->area.width, columns->count - 1);
    bool is_again = line == lines->cursor && column == columns->cursor;
    lines->cursor = line;
    columns->cursor = column;
    if (is_again)
        enter(explorer);
}

const Screen heat_map_screen = {
    "Enter its rows  x/X axes  Esc table  h/j/k/l move  p pivot  Tab tree  e export  ? help",
    draw,
    move,
    enter,
    click,
    grouped_choose_axis,
    .picture = grouped_picture};
