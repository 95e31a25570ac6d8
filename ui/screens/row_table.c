#include "ui/screens/row_table.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "core/table/mode.h"
#include "ui/screens/screen.h"

#include <limits.h>

enum { CONSTANTS_LIMIT = 44, SECTIONS_MEASURED = 200 };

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

TableView row_table_view(const Explorer *explorer, RowScope *scope) {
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

void row_table_draw(TableView *view, const Explorer *explorer, Area headers) {
    const List *list = &explorer->rows;
    bool has_focus = explorer->pane == PANE_MAIN;
    table_draw(view, headers, list, has_focus);
    for (int i = list->top; i < list_end(list); i++)
        if (marks_include(&explorer->marks, explorer->selection.visible.items[i].row))
            area_put(list_line(list, i), 0, 0, '*',
                     (has_focus && i == list->cursor ? REVERSE : INK_ACCENT) | BOLD);
}

int row_table_figures_width(const Selection *selection) {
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
