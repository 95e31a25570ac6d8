// The table: a line for each row of the selection. Its first columns say which row a line is, in
// names that are shortened so that the rows can still be told apart. Three or more variants have a
// screen of their own, with a column for each and a cursor among those columns.
#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/table/mode.h"
#include "core/words/variant_text.h"
#include "ui/screens/screen.h"
#include "ui/table_view.h"

#include <limits.h>

enum { CONSTANTS_LIMIT = 44, SECTIONS_MEASURED = 200, LEAST_ROWS = 5 };

// What all the rows have in common, and so needs no column. It borrows the groups.
typedef struct {
    const Group *benchmark; // the first group, if all the rows are of one benchmark
    const Group *devices;   // the same, if all are of one device pair
    Buf constants;          // "BlockSize=64": the axes that have one value
} RowScope;

static const char *label_at(const void *values, size_t index) {
    const AxisValue *value = ((const AxisValue *const *)values)[index];
    return value ? value->label : NULL;
}

static void add_value(const Row *row, size_t axis, int width, Buf *out) {
    const GroupAxis *all = &row->group->axes[axis];
    const AxisValue *value = row_value(row, axis);
    bool is_too_wide = text_width(value->label) > width;
    size_t own = 0;
    while (is_too_wide && own < all->place_count && all->values[own] != value)
        own++;
    abbreviate_near(out, value->label,
                    (NameList){(const void *)all->values, all->place_count, label_at}, own, width);
}

// How the combined column shows a row's axis values, without their names.
typedef struct {
    int skipped;          // from the left
    bool omits_constants; // those that the benchmark's rows all share
    int widest;
} ValueForm;

static void add_axis_values(const Row *row, ValueForm form, Buf *out) {
    buf_truncate(out, 0);
    for (size_t i = (size_t)form.skipped; i < row->group->axis_count; i++) {
        const GroupAxis *axis = &row->group->axes[i];
        if (row_value(row, i) && !axis->is_descriptive &&
            !(form.omits_constants && axis->only_label && row->group->row_count > 1)) {
            buf_separate(out, " ");
            add_value(row, i, form.widest, out);
        }
    }
    if (row->occurrence)
        buf_printf(out, "%s#%u", out->length ? " " : "", row->occurrence + 1);
}

// What the rows share goes first, and then the longest values are abbreviated.
static void fit_axis_values(const Row *row, int skipped, int width, Buf *out) {
    ValueForm form = {skipped, false, INT_MAX};
    add_axis_values(row, form, out);
    form = (ValueForm){skipped, true, width};
    for (; text_width(buf_text(out)) > width && form.widest > 0;
         form.widest -= 1 + form.widest / 8) {
        add_axis_values(row, form, out);
        if (form.widest <= SHORT_VALUE / 2)
            break;
    }
}

static int axis_values_width(const Row *row, bool is_shortened) {
    Buf text = {0};
    add_axis_values(row, (ValueForm){0, is_shortened, is_shortened ? SHORT_VALUE : INT_MAX}, &text);
    int width = text_width(buf_text(&text));
    buf_release(&text);
    return width;
}

// All of a row's axis values combined, for benchmarks with different axes.
static void all_axes_cell(Cell *cell) {
    const Row *row = cell_row(cell);
    if (cell->room != INT_MAX) {
        fit_axis_values(row, (int)cell->argument, cell->room, &cell->text);
        return;
    }
    row_describe(row, &cell->text);
    cell->details = (CellDetails){.bare_width = axis_values_width(row, false),
                                  .least_width = axis_values_width(row, true),
                                  .parts = (int)row->group->axis_count};
}

static void axis_cell(Cell *cell) {
    if (row_value(cell_row(cell), cell->argument))
        add_value(cell_row(cell), cell->argument, cell->room, &cell->text);
}

// "#2", for a state that repeats another's axis values.
static void occurrence_cell(Cell *cell) {
    if (cell_row(cell)->occurrence)
        buf_printf(&cell->text, "#%u", cell_row(cell)->occurrence + 1);
}

static void benchmark_cell(Cell *cell) {
    benchmark_label(cell->selection, cell_row(cell)->group, cell->room, &cell->text);
}

static void devices_cell(Cell *cell) {
    const Group *group = cell_row(cell)->group;
    int ref = group_device_id(group, REF), cmp = group_device_id(group, CMP);
    if (ref != NO_DEVICE && cmp != NO_DEVICE && ref != cmp)
        buf_printf(&cell->text, "%d→%d", ref, cmp);
    else if (max_int(ref, cmp) != NO_DEVICE)
        buf_printf(&cell->text, "%d", max_int(ref, cmp));
}

static bool same_axes(const Group *a, const Group *b) {
    for (size_t i = 0; i < a->axis_count && a->axis_count == b->axis_count; i++)
        if (!text_equal(a->axes[i].name, b->axes[i].name))
            return false;
    return a->axis_count == b->axis_count;
}

static bool same_devices(const Group *a, const Group *b) {
    return group_device_id(a, REF) == group_device_id(b, REF) &&
           group_device_id(a, CMP) == group_device_id(b, CMP);
}

static bool same_benchmark(const Group *a, const Group *b) {
    return a->benchmark_id == b->benchmark_id;
}

// The first visible group if all the others are like it; otherwise NULL.
static const Group *common_group(const Selection *selection,
                                 bool (*alike)(const Group *, const Group *)) {
    const Group *first = selection->visible.items[0].row->group;
    for (size_t i = 0; i < selection->sections.count; i++)
        if (selection->sections.items[i].shown && !alike(first, selection->sections.items[i].group))
            return NULL;
    return first;
}

// Measures an axis by all its values, not the visible ones, so that scrolling moves no column.
// Returns its value if it has only one.
static const char *measure_axis(const Selection *selection, size_t index, int *widest) {
    const char *only = selection->visible.items[0].row->group->axes[index].only_label;
    for (size_t s = 0; s < selection->sections.count; s++) {
        if (!selection->sections.items[s].shown)
            continue;
        const GroupAxis *axis = &selection->sections.items[s].group->axes[index];
        *widest = max_int(*widest, axis->widest);
        only = text_equal(only, axis->only_label) ? only : NULL;
    }
    return only;
}

static void add_axes(Table *table, const Group *group, Buf *constants) {
    for (size_t i = 0; i < group->axis_count; i++) {
        const char *name = group->axes[i].name;
        char *bare = string_printf("%.*s", (int)axis_bare_length(name), name);
        Column column = {bare, COLUMN_OF_NAMES, axis_cell, i, .is_axis = true};
        const char *only = measure_axis(table->selection, i, &column.width);
        int needed = text_width(buf_text(constants)) + text_width(bare) + column.width;
        if (only && needed < CONSTANTS_LIMIT) {
            buf_separate(constants, " ");
            buf_printf(constants, "%s=%s", bare, only);
        } else {
            table_add_column(table, column);
        }
        free(bare);
    }
    table_add_column(table, (Column){"", COLUMN_OF_WORDS, .fill = occurrence_cell});
}

static Table table_without_columns(const Selection *selection) {
    return (Table){selection, selection->visible.items, sizeof(VisibleRow),
                   selection->visible.count, .is_on_screen = true};
}

// For the rows that the explorer's list has on screen, of which there must be some. The caller
// releases the view, and the scope's constants.
static TableView row_table_view(const Explorer *explorer, RowScope *scope) {
    const Selection *selection = &explorer->selection;
    const Group *only_axes = common_group(selection, same_axes);
    *scope = (RowScope){.benchmark = common_group(selection, same_benchmark),
                        .devices = common_group(selection, same_devices)};
    Table table = table_without_columns(selection);
    if (!scope->benchmark)
        table_add_column(&table, (Column){"Benchmark", COLUMN_OF_NAMES, .fill = benchmark_cell});
    if (!scope->devices)
        table_add_column(&table, (Column){"GPU", COLUMN_OF_WORDS, .fill = devices_cell});
    if (only_axes)
        add_axes(&table, only_axes, &scope->constants);
    else
        table_add_column(&table, (Column){"Axes", COLUMN_OF_NAMES, .fill = all_axes_cell});
    table_add_labels(&table, "Label");
    mode_of(selection)->add_figures(&table);

    TableView view = table_view(table, explorer->rows.top, list_end(&explorer->rows));
    for (size_t s = 0; s < selection->sections.count && s < SECTIONS_MEASURED; s++)
        if (selection->sections.items[s].shown)
            table_view_measure(
                &view, &(VisibleRow){.row = selection->sections.items[s].group->rows}, 1, true);
    return view;
}

static void draw_rows(TableView *view, const Explorer *explorer, Area headers) {
    const List *list = &explorer->rows;
    bool has_focus = explorer->pane == PANE_MAIN;
    table_draw(view, headers, list, has_focus);
    for (int i = list->top; i < list_end(list); i++)
        if (marks_include(&explorer->marks, explorer->selection.visible.items[i].row))
            area_put(list_line(list, i), 0, 0, '*',
                     (has_focus && i == list->cursor ? REVERSE : INK_ACCENT) | BOLD);
}

int table_figures_width(const Selection *selection) {
    Table table = table_without_columns(selection);
    mode_of(selection)->add_figures(&table);
    int width = 0;
    for (const Column *column = table.columns.items; column < vec_end(&table.columns); column++) {
        if (column->keep == KEEP_IN_TURN)
            width += column->width + 2;
        else if (column->keep <= KEEP_FOR_NAMES && column->width)
            width += column->width + 1;
    }
    table_release(&table);
    return width;
}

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

// Divides the area among a title, the headers and the list of rows. If there are no rows, it says
// why instead, and returns false.
static bool place_rows(Explorer *explorer, Area area, Area *title, Area *headers) {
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
    if (!place_rows(explorer, area, &title, &headers))
        return;
    RowScope scope;
    TableView view = row_table_view(explorer, &scope);
    view.scroll = *state_of(explorer);
    table_view_fit(&view, area.width - 2);
    *state_of(explorer) = view.scroll;
    draw_title(explorer, &view, &scope, area_inset(title));
    draw_rows(&view, explorer, headers);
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

static const char *table_hints(Explorer *explorer) {
    if (selection_hides_variants(&explorer->selection) && !explorer->history.count)
        return "F ranking  i add a variant  H rule  h/l variant  b baseline  o open pair  "
               "a axes  e export  q quit  ? help";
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

static TableView lay_out_variants(Explorer *explorer) {
    RowScope scope;
    TableView view = row_table_view(explorer, &scope);
    buf_release(&scope.constants);
    TableScroll *scroll = screen_state(explorer, &variant_table);
    view.scroll = *scroll;
    view.has_cursor = true;
    view.cursor = variant_cursor_slot(explorer);
    table_view_fit(&view, explorer->rows.area.width - 1);
    *scroll = view.scroll;
    return view;
}

// A rule that describes the cell under the cursor, and says where that is.
static void variants_draw_title(const Explorer *explorer, const TableView *view, Area line) {
    const Selection *selection = &explorer->selection;
    area_fill(line, U'─', INK_DIM);
    line = area_inset(line);
    put_right(&line, INK_PLAIN,
              label_printf(" %d/%d ", explorer->rows.cursor + 1, explorer->rows.count).text);
    if (view->scroll.first || view->more_in_turn)
        put_right(&line, INK_ACCENT,
                  label_printf(" ◂ %zu  %zu ▸ ", view->scroll.first, view->more_in_turn).text);
    size_t variant = selection->shown[view->cursor];
    Buf text = {0};
    variant_title_within(selection, variant, line.width / 2, &text);
    buf_add(&text, ": ");
    standing_describe(selection, explorer_row(explorer)->standing, variant, &text);
    put_format(&line, BOLD, " %s ", buf_text(&text));
    buf_release(&text);
}

static void variants_draw(Explorer *explorer, Area area) {
    if (explorer->selection.visible.count)
        ranking_draw_summary(explorer, &area,
                             min_int(area.height * 3 / 5, area.height - 2 - LEAST_ROWS));
    Area title, headers;
    if (!place_rows(explorer, area, &title, &headers))
        return;
    TableView view = lay_out_variants(explorer);
    variants_draw_title(explorer, &view, title);
    draw_rows(&view, explorer, headers);
    table_view_release(&view);
}

static void variants_move(Explorer *explorer, Motion motion) {
    if (motion != MOVE_LEFT && motion != MOVE_RIGHT)
        move_row_cursor(explorer, motion);
    else if (!variant_cursor_step(explorer, motion == MOVE_LEFT ? -1 : 1) && motion == MOVE_LEFT)
        explorer->pane = PANE_TREE;
}

static void variants_click(Explorer *explorer, int x, int y) {
    List *rows = &explorer->rows;
    if (!explorer_row(explorer))
        return;
    list_place(rows, rows->area, rows->count); // the rows may have changed since they were drawn
    TableView view = lay_out_variants(explorer);
    size_t slot = table_column_at(&view, x - rows->area.x);
    if (slot != SIZE_MAX)
        explorer->variant = explorer->selection.shown[slot];
    if (variant_cursor_slot(explorer) == view.cursor || list_item_at(rows, x, y) != rows->cursor)
        click(explorer, x, y);
    table_view_release(&view);
}

const Screen variant_table = {NULL,
                              variants_draw,
                              variants_move,
                              samples_open,
                              sizeof(TableScroll),
                              .click = variants_click,
                              .current_hints = table_hints};
