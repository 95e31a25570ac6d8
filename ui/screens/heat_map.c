// The heat map screen: a tile for each pair of values of two axes.
#include "core/base/text.h"
#include "core/words/variant_text.h"
#include "ui/cell_canvas.h"
#include "ui/screens/grouped.h"

// A tile should not average unrelated benchmarks. So the map is of the current row's benchmark, or
// if that has just one row, has a line for each benchmark. Returns whether it set the focus.
static bool keep_benchmarks_apart(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    Grouping *grouping = &explorer->view->grouping;
    if (!row || selection_is_one_benchmark(&explorer->selection) || groups_by_benchmark(grouping) ||
        explorer->view->focus.benchmark)
        return false;
    if (row->group->row_count == 1) {
        *grouping =
            (Grouping){grouping->kind, .axes = {BENCHMARK_AXIS, DEVICE_AXIS}, .axis_count = 2};
        return false;
    }
    if (!grouping->kind)
        grouping->axis_count = 0;
    view_focus_on(explorer->view, row->group, false);
    explorer_reselect(explorer);
    return true;
}

static void move_to_current_row(Explorer *explorer) {
    const Row *row = explorer_row(explorer);
    const Pivot *pivot = &explorer->selection.pivot;
    List *lists[] = {&grouped_state(explorer)->lines, &grouped_state(explorer)->columns};
    for (size_t axis = 0; row && axis < COUNT_OF(lists) && axis < pivot->axis_count; axis++)
        *lists[axis] = (List){.cursor = (int)pivot_find_value(
                                  &pivot->axes[axis], explorer->view->grouping.axes[axis], row)};
}

static void heat_map_open(Explorer *explorer, const Screen *screen) {
    bool has_set_focus;
    if (!grouped_prepare(explorer, &has_set_focus))
        return;
    has_set_focus |= keep_benchmarks_apart(explorer);
    grouped_choose_default_axes(explorer, 2);
    screen_show(explorer, screen);
    *grouped_state(explorer) = (GroupedScreen){.has_set_focus = has_set_focus};
    move_to_current_row(explorer);
}

static const PivotCell *current_cell(Explorer *explorer) {
    GroupedScreen *state = grouped_state(explorer);
    return pivot_cell_at(&explorer->selection.pivot, (size_t)state->lines.cursor,
                         (size_t)state->columns.cursor);
}

static void describe_totals(const PivotCell *cell, Buf *out) {
    size_t rows = totals_rows(&cell->totals);
    buf_printf(out, "%s over %zu row%s", format_change(totals_geomean(&cell->totals) - 1).text,
               rows, plural(rows));
    for (Status status = 0; status < STATUS_COUNT; status++)
        if (cell->totals.counts[status])
            buf_printf(out, ", %zu %s", cell->totals.counts[status], status_key(status));
    if (cell->best != cell->worst)
        buf_printf(out, "; %s to %s", format_change(cell->best->verdict.diff).text,
                   format_change(cell->worst->verdict.diff).text);
}

// Describes the tile under the cursor.
static void draw_readout(Explorer *explorer, Area area) {
    GroupedScreen *state = grouped_state(explorer);
    const Pivot *pivot = &explorer->selection.pivot;
    const PivotCell *cell = current_cell(explorer);
    PivotCell place = {.at = {(size_t)state->lines.cursor, (size_t)state->columns.cursor}};
    Buf text = {0};
    pivot_describe_cell(pivot, &place, &text);
    put_name(area_cut_top(&area, area.height > 1), BOLD, buf_text(&text));
    buf_truncate(&text, 0);
    if (cell && cell->ranking)
        ranking_describe_winner(&explorer->selection, cell->ranking, &text);
    else if (cell)
        describe_totals(cell, &text);
    put_text(&area, INK_PLAIN, cell ? buf_text(&text) : "no rows");
    buf_release(&text);
}

static Label scroll_marks(const List *lines, const List *columns) {
    return label_printf("%s%s%s%s", columns->top ? "←" : "", lines->top ? "↑" : "",
                        list_end(lines) < lines->count ? "↓" : "",
                        list_end(columns) < columns->count ? "→" : "");
}

// The lines and the columns each scroll as a List, whose height is the number of them that fit.
static void heat_map_draw(Explorer *explorer, Area area) {
    GroupedScreen *state = grouped_state(explorer);
    const Pivot *pivot = &explorer->selection.pivot;
    if (!grouped_has_cells(explorer, area))
        return;
    Area title = area_cut_top(&area, area.height > 3);
    area = area_inset(area);
    int readout_height = clamp_int(area.height - 5, 0, 2);
    HeatLayout layout =
        heat_layout(&explorer->selection, area.width, 0, area.height - readout_height);
    Area map = area_cut_top(&area, layout.key_line + 1);
    List *lines = &state->lines, *columns = &state->columns;
    list_place(lines, (Area){.height = layout.lines}, (int)pivot->axes[0].values.count);
    list_place(columns, (Area){.height = layout.columns}, heat_column_count(pivot));
    state->layout = layout;
    state->tiles = area_part(map, layout.left, layout.top, layout.columns * layout.tile_width,
                             layout.lines * layout.tile_height);
    grouped_draw_title(explorer, title, explorer->selection.has_variants ? "Winners" : "Heat map",
                       scroll_marks(lines, columns).text);
    CellCanvas cells = cell_canvas(map);
    heat_chart_draw(&(HeatChart){&explorer->selection, &layout, &cells.canvas, lines->top,
                                 columns->top, lines->cursor, columns->cursor});
    area_cut_top(&area, area.height > readout_height);
    draw_readout(explorer, area_cut_top(&area, readout_height));
}

static void heat_map_move(Explorer *explorer, Motion motion) {
    GroupedScreen *state = grouped_state(explorer);
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        list_move(&state->columns, motion == MOVE_LEFT ? MOVE_UP : MOVE_DOWN);
    else
        list_move(&state->lines, motion);
}

static void heat_map_enter(Explorer *explorer) {
    grouped_drill_into(explorer, current_cell(explorer));
}

static void heat_map_click(Explorer *explorer, int x, int y) {
    GroupedScreen *state = grouped_state(explorer);
    List *lines = &state->lines, *columns = &state->columns;
    if (!area_contains(state->tiles, x, y))
        return;
    int line = lines->top + (y - state->tiles.y) / state->layout.tile_height;
    int column = columns->top + (x - state->tiles.x) / state->layout.tile_width;
    bool is_again = line == lines->cursor && column == columns->cursor;
    lines->cursor = line;
    columns->cursor = column;
    if (is_again)
        heat_map_enter(explorer);
}

const Screen heat_map_screen = {
    "Enter its rows  x/X axes  Esc table  h/j/k/l move  p pivot  Tab tree  e export  ? help",
    heat_map_draw,
    heat_map_move,
    heat_map_enter,
    sizeof(GroupedScreen),
    .grouping = GROUPING_HEAT_MAP,
    .open = heat_map_open,
    .close = grouped_close,
    .refocus = grouped_refocus,
    .click = heat_map_click,
    .choose_axis = grouped_choose_axis,
    .picture = grouped_picture,
};
