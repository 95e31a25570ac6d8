// The pivot and the heat map. Both group rows by the values of one or two axes, the pivot as a line
// of figures for each group and the heat map as a tile. In both, Enter drills down to its rows.
#include "core/base/text.h"
#include "core/chart/heat_chart.h"
#include "core/table/mode.h"
#include "core/view/axis_choices.h"
#include "core/words/variant_text.h"
#include "ui/panels/panel.h"
#include "ui/screens/screen.h"
#include "ui/table_view.h"

#include <limits.h>
#include <strings.h>

#define NO_AXIS "(none)"

enum { LINES_MEASURED = 500 };

// The state of either screen.
typedef struct {
    List lines, columns; // the pivot uses only `lines`
    bool has_set_focus;  // opening the heat map narrowed the view to one benchmark
    HeatLayout layout;   // as last drawn
    Area tiles;          // likewise
} GroupedScreen;

// Of whichever of the two screens is shown.
static GroupedScreen *state_of(Explorer *explorer) {
    return screen_state(explorer, explorer->screen);
}

// Keeps the grouping's axes as far as the selection still has them, and adds axes of the current
// row's benchmark until there are `wanted`.
static void choose_default_axes(Explorer *explorer, size_t wanted) {
    Grouping *grouping = &explorer->view->grouping;
    const Row *row = explorer_row(explorer);
    findings_finish_search(explorer);
    Strings names = grouping_choices(&explorer->selection, row ? row->group : NULL);
    size_t kept = 0;
    for (size_t i = 0; i < grouping->axis_count; i++)
        for (size_t k = 0; k < names.count && kept == i; k++)
            kept += axis_name_fits(grouping->axes[i], names.items[k]) ||
                    axis_name_fits(names.items[k], grouping->axes[i]);
    grouping->axis_count = kept;
    for (size_t k = 0; k < names.count && grouping->axis_count < wanted; k++) {
        bool is_taken = grouping->axis_count && axis_name_fits(names.items[k], grouping->axes[0]);
        bool has_one_value = grouping->axis_count && text_equal(names.items[k], BENCHMARK_AXIS) &&
                             selection_is_one_benchmark(&explorer->selection);
        if (!is_taken && !has_one_value)
            grouping->axes[grouping->axis_count++] =
                arena_string(&explorer->view->texts, names.items[k]);
    }
    strings_release(&names);
}

static bool groups_by_benchmark(const Grouping *grouping) {
    for (size_t i = 0; grouping->kind && i < grouping->axis_count; i++)
        if (strcasecmp(grouping->axes[i], BENCHMARK_AXIS) == 0)
            return true;
    return false;
}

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
    List *lists[] = {&state_of(explorer)->lines, &state_of(explorer)->columns};
    for (size_t axis = 0; row && axis < COUNT_OF(lists) && axis < pivot->axis_count; axis++)
        *lists[axis] = (List){.cursor = (int)pivot_find_value(
                                  &pivot->axes[axis], explorer->view->grouping.axes[axis], row)};
}

static void grouped_open(Explorer *explorer, const Screen *screen) {
    if (explorer->mode->no_grouping) {
        explorer_message(explorer, "%s", explorer->mode->no_grouping);
        return;
    }
    // The other of the two screens may be shown, and have set the focus.
    bool has_set_focus = explorer->screen->grouping && state_of(explorer)->has_set_focus;
    bool is_map = screen == &heat_map_screen;
    if (explorer->pane == PANE_FINDINGS)
        explorer->view->grouping.axis_count = 0;
    findings_focus_on_current(explorer);
    has_set_focus |= is_map && keep_benchmarks_apart(explorer);
    choose_default_axes(explorer, is_map ? 2 : 1);
    screen_show(explorer, screen);
    *state_of(explorer) = (GroupedScreen){.has_set_focus = has_set_focus};
    if (is_map)
        move_to_current_row(explorer);
}

// Undoes the focus that the heat map set, so that the table comes back as it was.
static void grouped_close(Explorer *explorer) {
    if (!state_of(explorer)->has_set_focus)
        return;
    state_of(explorer)->has_set_focus = false;
    explorer->view->grouping.axis_count = 0; // they were that benchmark's
    view_focus_on(explorer->view, NULL, false);
    explorer_reselect(explorer);
}

// Replaces the axes that the benchmark picked in the tree lacks.
static void refocus(Explorer *explorer) {
    Grouping *grouping = &explorer->view->grouping;
    size_t wanted = grouping->axis_count;
    state_of(explorer)->has_set_focus = false;
    if (!explorer->view->focus.benchmark)
        return;
    if (wanted == 2 && text_equal(grouping->axes[1], DEVICE_AXIS))
        grouping->axis_count = !groups_by_benchmark(grouping);
    choose_default_axes(explorer, wanted);
    explorer_regroup(explorer);
}

// Sets the first (0) or second (1) axis. Choosing the axis that the other one already has swaps
// them.
static void set_axis(Explorer *explorer, size_t which, const char *name) {
    Grouping *grouping = &explorer->view->grouping;
    bool is_other =
        grouping->axis_count > 1 - which && axis_name_fits(name, grouping->axes[1 - which]);
    if (text_equal(name, NO_AXIS) || (is_other && grouping->axis_count == 1)) {
        grouping->axis_count = 1;
    } else {
        grouping->axes[1 - which] = grouping->axes[is_other ? which : 1 - which];
        grouping->axes[which] = arena_string(&explorer->view->texts, name);
        grouping->axis_count += grouping->axis_count == which;
    }
    explorer_regroup(explorer);
}

static void set_first_axis(Explorer *explorer, const char *name) {
    set_axis(explorer, 0, name);
}

static void set_second_axis(Explorer *explorer, const char *name) {
    set_axis(explorer, 1, name);
}

static void choose_axis(Explorer *explorer, size_t which) {
    const Grouping *grouping = &explorer->view->grouping;
    Strings names = grouping_choices(&explorer->selection, NULL);
    if (which && explorer->screen == &pivot_screen)
        vec_push(&names, mem_string(NO_AXIS));
    open_picker(explorer,
                (Picker){which ? "Second axis" : "First axis", names,
                         .choose = which ? set_second_axis : set_first_axis},
                which < grouping->axis_count ? grouping->axes[which] : NULL);
}

// If there are none, draws the explanation instead.
static bool has_cells(const Explorer *explorer, Area area) {
    if (!explorer->selection.pivot.cells.count)
        screen_draw_empty(explorer, area);
    return explorer->selection.pivot.cells.count;
}

// Shows the cell's rows in the table. The cell may be NULL.
static void drill_into(Explorer *explorer, const PivotCell *cell) {
    GroupedScreen *state = state_of(explorer);
    if (cell)
        drill_down(explorer, view_drill_into_cell(explorer->view, &explorer->selection, cell),
                   &state->lines, &state->columns);
    else
        explorer_message(explorer, "There are no rows here.");
}

// Both screens export a heat map.
static bool picture(Explorer *explorer, FigureSink *sink, const char *path) {
    if (!explorer->selection.pivot.cells.count)
        return false;
    View as_map = *explorer->view; // borrows, and is not released
    as_map.grouping.kind = GROUPING_HEAT_MAP;
    Selection selection;
    selection_init(&selection, explorer->comparison, &as_map);
    sink(explorer, heat_chart_figure(&selection), "the heat map", path);
    selection_release(&selection);
    return true;
}

static void draw_title(const Explorer *explorer, Area line, const char *name,
                       const char *at_right) {
    const Selection *selection = &explorer->selection;
    const Focus *focus = &explorer->view->focus;
    const Group *group = selection->counted.items[0]->group;
    Buf title = {0};
    buf_printf(&title, "%s by %s", name, selection->pivot.axes[0].name);
    if (selection->pivot.axis_count > 1)
        buf_printf(&title, " and %s", selection->pivot.axes[1].name);
    bool is_pooled = !selection_is_one_benchmark(selection);
    buf_add(&title, is_pooled ? " · all benchmarks; Tab picks one" : " · ");
    if (!is_pooled)
        benchmark_label(selection, group, INT_MAX, &title);
    if (focus->has_devices)
        group_append_devices(group, " · ", &title);
    line = area_inset(line);
    put_right(&line, INK_PLAIN, label_printf("  %s", at_right).text);
    put_text(&line, BOLD, buf_text(&title));
    buf_release(&title);
}

static void pivot_draw(Explorer *explorer, Area area) {
    const Selection *selection = &explorer->selection;
    const Pivot *pivot = &selection->pivot;
    if (!has_cells(explorer, area))
        return;
    Area title = area_cut_top(&area, area.height > 3),
         headers = area_cut_top(&area, area.height > 1);
    List *list = &state_of(explorer)->lines;
    list_place(list, area, (int)pivot->cells.count);
    TableView view = table_view(pivot_table(selection, true), list->top, list_end(list));
    table_view_measure(&view, pivot->cells.items, (size_t)min_int(list->count, LINES_MEASURED),
                       false);
    table_view_fit(&view, area.width - 2);
    size_t more = view.more_in_turn;
    Label hidden = label_printf("%zu column%s hidden  ", more, plural(more));
    draw_title(
        explorer, title, "Pivot",
        label_printf("%s%d/%d", more ? hidden.text : "", list->cursor + 1, list->count).text);
    table_draw(&view, headers, list, explorer->pane == PANE_MAIN);
    table_view_release(&view);
}

static void pivot_move(Explorer *explorer, Motion motion) {
    if (motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
    list_move(&state_of(explorer)->lines, motion);
}

static void pivot_enter(Explorer *explorer) {
    const Pivot *pivot = &explorer->selection.pivot;
    size_t at = (size_t)state_of(explorer)->lines.cursor;
    drill_into(explorer, at < pivot->cells.count ? &pivot->cells.items[at] : NULL);
}

static void pivot_click(Explorer *explorer, int x, int y) {
    if (list_click(&state_of(explorer)->lines, x, y))
        pivot_enter(explorer);
}

const Screen pivot_screen = {
    "Enter its rows  x/X axes  Esc table  H heat map  Tab tree  s sort  e export  ? help",
    pivot_draw,
    pivot_move,
    pivot_enter,
    sizeof(GroupedScreen),
    .grouping = GROUPING_PIVOT,
    .open = grouped_open,
    .close = grouped_close,
    .refocus = refocus,
    .click = pivot_click,
    .choose_axis = choose_axis,
    .picture = picture,
};

static const PivotCell *current_cell(Explorer *explorer) {
    GroupedScreen *state = state_of(explorer);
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
    GroupedScreen *state = state_of(explorer);
    const Pivot *pivot = &explorer->selection.pivot;
    const PivotCell *cell = current_cell(explorer);
    PivotCell place = {.at = {(size_t)state->lines.cursor, (size_t)state->columns.cursor}};
    Buf text = {0};
    pivot_describe_cell(pivot, &place, &text);
    put_name(area_cut_top(&area, area.height > 1), BOLD, buf_text(&text));
    buf_truncate(&text, 0);
    if (cell && cell->ranking)
        tile_describe(&explorer->selection, cell, &text);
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
    GroupedScreen *state = state_of(explorer);
    const Pivot *pivot = &explorer->selection.pivot;
    if (!has_cells(explorer, area))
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
    const char *name = explorer->selection.has_variants ? "Winners" : "Heat map";
    draw_title(explorer, title, pivot_has_rule(pivot) ? "Dispatch rule" : name,
               scroll_marks(lines, columns).text);
    CellCanvas cells = cell_canvas(map);
    heat_chart_draw(&(HeatChart){&explorer->selection, &layout, &cells.canvas, lines->top,
                                 columns->top, lines->cursor, columns->cursor});
    area_cut_top(&area, area.height > readout_height);
    draw_readout(explorer, area_cut_top(&area, readout_height));
}

static void heat_map_move(Explorer *explorer, Motion motion) {
    GroupedScreen *state = state_of(explorer);
    if (motion == MOVE_LEFT || motion == MOVE_RIGHT)
        list_move(&state->columns, motion == MOVE_LEFT ? MOVE_UP : MOVE_DOWN);
    else
        list_move(&state->lines, motion);
}

static void heat_map_enter(Explorer *explorer) {
    drill_into(explorer, current_cell(explorer));
}

static void heat_map_click(Explorer *explorer, int x, int y) {
    GroupedScreen *state = state_of(explorer);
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
    .open = grouped_open,
    .close = grouped_close,
    .refocus = refocus,
    .click = heat_map_click,
    .choose_axis = choose_axis,
    .picture = picture,
};
