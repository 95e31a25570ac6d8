#include "ui/screens/table_columns.h"

#include "core/base/text.h"
#include "core/judge/failure.h"
#include "ui/screens/table_names.h"

#include <stdio.h>

enum {
    MOST_NEED = 4,
    LEAST_NAME_ROOM = 14, // with less for all the names together, wide numbers are dropped
    LONG_NAME = 32,       // a name gets up to this width before optional numbers get any
    SHORT_NAME = 12,      // a name shrinks to this width before the axes start to scroll
    SHORT_HEADER = 4,
};

static bool is_name(const TableColumn *column) {
    return column->kind < COLUMN_NUMBER && column->kind != COLUMN_DEVICES &&
           column->kind != COLUMN_OCCURRENCE;
}

// The unused width of the line; negative if the columns overflow it.
static int room_left(const TableLayout *layout, int width) {
    for (size_t i = 0; i < layout->columns.count; i++)
        width -= layout->columns.items[i].width ? layout->columns.items[i].width + layout->gap : 0;
    return width + layout->gap;
}

static int essential_width(const TableLayout *layout) {
    int width = 0;
    for (size_t i = 0; i < layout->columns.count; i++) {
        const TableColumn *column = &layout->columns.items[i];
        width += column->kind >= COLUMN_NUMBER && column->need <= 1 ? column->width + 1 : 0;
    }
    return width;
}

// The next four are ever smaller minimum widths for a name column: one that cuts only the header,
// one that also cuts long values, one that just tells the rows apart, and one that leaves a few
// characters.
static int header_floor(const TableColumn *column) {
    return max_int(column->least, min_int(column->most, SHORT_HEADER));
}

static int name_floor(const TableColumn *column) {
    int usual = column->kind == COLUMN_AXIS ? SHORT_NAME : SHORT_NAME + 4;
    return min_int(header_floor(column), max_int(usual, column->distinguishing));
}

static int distinguishing_floor(const TableColumn *column) {
    return min_int(header_floor(column), max_int(SHORT_VALUE, column->distinguishing));
}

static int bare_floor(const TableColumn *column) {
    return min_int(column->most, SHORT_HEADER);
}

// Narrows the names until the line fits, always the one that is furthest above its minimum.
static void shrink(TableLayout *layout, int width, int (*floor_of)(const TableColumn *)) {
    while (room_left(layout, width) < 0) {
        TableColumn *widest = NULL;
        for (size_t i = 0; i < layout->columns.count; i++) {
            TableColumn *column = &layout->columns.items[i];
            if (is_name(column) && column->width > floor_of(column) &&
                (!widest || column->width - floor_of(column) > widest->width - floor_of(widest)))
                widest = column;
        }
        if (!widest)
            return;
        widest->width--;
    }
}

static void grow(TableLayout *layout, int width) {
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < layout->columns.count && room_left(layout, width) > 0; i++) {
            TableColumn *column = &layout->columns.items[i];
            bool wants = column->width && column->width < column->most;
            column->width += wants;
            grew |= wants;
        }
    }
}

static void drop_numbers(TableLayout *layout, int need) {
    for (size_t i = 0; i < layout->columns.count; i++)
        if (layout->columns.items[i].need == need)
            layout->columns.items[i].width = 0;
}

// While the line overflows, hides up to `scrolled_axes` axes from the left, and then axes from the
// right. One axis always stays.
static void scroll_axes(TableLayout *layout, int width, int scrolled_axes) {
    int shown = 0;
    for (size_t i = 0; i < layout->columns.count; i++)
        shown += layout->columns.items[i].kind == COLUMN_AXIS && layout->columns.items[i].width;
    for (size_t i = 0; i < layout->columns.count && layout->scrolled_axes < scrolled_axes; i++) {
        if (layout->columns.items[i].kind == COLUMN_AXIS && shown > 1 &&
            room_left(layout, width) < 0) {
            layout->columns.items[i].width = 0;
            layout->scrolled_axes++;
            shown--;
        }
    }
    for (size_t i = layout->columns.count; i-- > 0 && shown > 1 && room_left(layout, width) < 0;) {
        if (layout->columns.items[i].kind == COLUMN_AXIS && layout->columns.items[i].width) {
            layout->columns.items[i].width = 0;
            layout->has_more = true;
            shown--;
        }
    }
}

// Hides the axes that the rows on screen can be told apart without. If that is not enough, the two
// sides' figures give way too, since the change and the status say the most of a row.
static void keep_rows_apart(TableLayout *layout, int width) {
    size_t axes = 0;
    for (size_t i = 0; i < layout->columns.count; i++)
        axes += layout->columns.items[i].kind == COLUMN_AXIS;
    for (size_t i = layout->columns.count; i-- > 0 && axes > 1 && room_left(layout, width) < 0;) {
        TableColumn *column = &layout->columns.items[i];
        if (column->kind == COLUMN_AXIS && !column->distinguishing) {
            column->width = 0;
            layout->has_more = true;
            axes--;
        }
    }
    shrink(layout, width, distinguishing_floor);
    bool drops_figures = room_left(layout, width) < 0;
    for (size_t i = 0; i < layout->columns.count && drops_figures; i++)
        if (layout->columns.items[i].is_of_one_side)
            layout->columns.items[i].width = 0;
}

// On a tiny screen the numbers are dropped from the left, then the names. %Diff and Status stay.
static void drop_until_it_fits(TableLayout *layout, int width) {
    for (int names = 0; names < 2; names++)
        for (size_t i = 0; i + 3 < layout->columns.count && room_left(layout, width) < 0; i++)
            if (names ||
                (layout->columns.items[i].kind == COLUMN_NUMBER && !layout->columns.items[i].need))
                layout->columns.items[i].width = 0;
}

// What the combined column would save by showing only the values.
static int axis_names_width(const TableLayout *layout) {
    for (size_t i = 0; i < layout->columns.count; i++)
        if (layout->columns.items[i].kind == COLUMN_ALL_AXES)
            return max_int(0, layout->columns.items[i].width -
                                  header_floor(&layout->columns.items[i]));
    return 0;
}

// Shares the line among the measured columns: sets their widths, the gap and the scroll position.
static void fit_columns(TableLayout *layout, int width, int scrolled_axes) {
    for (size_t i = 0; i < layout->columns.count; i++) {
        TableColumn *column = &layout->columns.items[i];
        int claim =
            column->kind == COLUMN_ALL_AXES ? max_int(column->least, 2 * LONG_NAME) : LONG_NAME;
        column->width =
            is_name(column) ? min_int(column->most, min_int(claim, width)) : column->most;
    }
    if (width - essential_width(layout) < LEAST_NAME_ROOM)
        drop_numbers(layout, 1);
    layout->gap = 2;
    if (room_left(layout, width) < 0)
        drop_numbers(layout, MOST_NEED);
    if (room_left(layout, width) < 0)
        layout->gap = 1;
    // The interval is worth more than the names of the axes, but not more than their values.
    for (int need = MOST_NEED - 1; need > 1; need--)
        if (room_left(layout, width) + (need == INTERVAL_NEED ? axis_names_width(layout) : 0) < 0)
            drop_numbers(layout, need);

    shrink(layout, width, header_floor);
    shrink(layout, width, name_floor);
    if (!scrolled_axes)
        keep_rows_apart(layout, width);
    scroll_axes(layout, width, scrolled_axes);
    shrink(layout, width, bare_floor);
    drop_until_it_fits(layout, width);
    grow(layout, width);
    // If the axes' names do not fit in the combined column, it shows only their values.
    for (size_t i = 0; i < layout->columns.count; i++) {
        TableColumn *column = &layout->columns.items[i];
        if (column->kind == COLUMN_ALL_AXES && column->width < column->most)
            column->width = min_int(column->width, header_floor(column));
    }
    if (layout->gap == 1) {
        layout->gap = 2;
        layout->gap -= room_left(layout, width) < 0;
    }
}

enum { GAUGE_WIDTH = 6, GAUGE_NEED = 3, CONSTANTS_LIMIT = 44, SECTIONS_MEASURED = 200 };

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

static TableColumn *add_column(TableLayout *layout, TableColumnKind kind, size_t index,
                               const char *header) {
    vec_push(&layout->columns, (TableColumn){kind, .index = index});
    TableColumn *column = vec_last(&layout->columns);
    size_t length = axis_bare_length(header);
    length =
        length < sizeof column->header ? length : utf8_start(header, sizeof column->header - 1);
    snprintf(column->header, sizeof column->header, "%.*s", (int)length, header);
    return column;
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

static void add_axes(TableLayout *layout, const Selection *selection, const Group *group) {
    for (size_t i = 0; i < group->axis_count; i++) {
        TableColumn *column = add_column(layout, COLUMN_AXIS, i, group->axes[i].name);
        const char *only = measure_axis(selection, i, &column->least);
        int needed =
            text_width(buf_text(&layout->constants)) + text_width(column->header) + column->least;
        if (only && needed < CONSTANTS_LIMIT) {
            buf_separate(&layout->constants, " ");
            buf_printf(&layout->constants, "%s=%s", column->header, only);
            layout->columns.count--;
        }
    }
    add_column(layout, COLUMN_OCCURRENCE, 0, "");
}

static void add_columns(TableLayout *layout, const Selection *selection) {
    const Display *display = selection_display(selection);
    const Group *only_axes = common_group(selection, same_axes);
    if (!layout->only_benchmark)
        add_column(layout, COLUMN_BENCHMARK, 0, "Benchmark");
    if (!layout->only_devices)
        add_column(layout, COLUMN_DEVICES, 0, "GPU");
    if (only_axes)
        add_axes(layout, selection, only_axes);
    else
        add_column(layout, COLUMN_ALL_AXES, 0, "Axes");
    if (selection->has_variants) // their table adds its own figures
        return;
    for (size_t i = 0; i < display->count; i++) {
        TableColumn *column =
            add_column(layout, COLUMN_NUMBER, i,
                       column_header(display->columns[i].short_header, selection->metric).text);
        column->need = display->columns[i].need;
        column->least = display->columns[i].width;
        column->is_of_one_side = display == display_default() && i + 2 < display->count;
    }
    if (!selection->is_browsing)
        *add_column(layout, COLUMN_GAUGE, 0, "") =
            (TableColumn){COLUMN_GAUGE, .need = GAUGE_NEED, .least = GAUGE_WIDTH};
    if (selection_has_statuses(selection))
        add_column(layout, COLUMN_STATUS, 0, "Status");
}

static void measure_cell(const TableLayout *layout, const Selection *selection, TableColumn *column,
                         const Row *row) {
    Buf text = {0};
    if (column->kind == COLUMN_NUMBER) {
        buf_add(
            &text,
            column_screen_cell(&selection_display(selection)->columns[column->index], row).text);
    } else if (column->kind == COLUMN_STATUS) {
        buf_add(&text, row_status_word(row));
    } else if (column->kind == COLUMN_ALL_AXES) {
        row_describe(row, &text);
        column->most = max_int(column->most, text_width(buf_text(&text)));
        column->distinguishing = max_int(column->distinguishing, axis_values_width(row, true));
        column->least = max_int(column->least, axis_values_width(row, false));
        buf_truncate(&text, 0);
    } else if (column->kind != COLUMN_GAUGE) {
        table_name_cell(layout, selection, column, row, &text);
    }
    column->least = max_int(column->least, text_width(buf_text(&text)));
    buf_release(&text);
}

// Names are also measured on each section's first row, so that scrolling seldom changes widths.
static void measure(TableLayout *layout, const Selection *selection, size_t first, size_t end) {
    for (size_t p = 0; p < layout->columns.count; p++) {
        TableColumn *column = &layout->columns.items[p];
        for (size_t i = first; i < end; i++)
            measure_cell(layout, selection, column, selection->visible.items[i].row);
        for (size_t s = 0;
             column->kind < COLUMN_NUMBER && s < selection->sections.count && s < SECTIONS_MEASURED;
             s++)
            if (selection->sections.items[s].shown)
                measure_cell(layout, selection, column, selection->sections.items[s].group->rows);
        column->most = max_int(max_int(column->most, column->least), text_width(column->header));
        if (!is_name(column))
            column->least = column->most;
    }
}

static const char *label_of(const Row *row, size_t axis) {
    return row_value(row, axis) ? row_value(row, axis)->label : NULL;
}

// Marks the first axis in which two rows of one group differ.
static void mark_difference(TableLayout *layout, const Row *a, const Row *b) {
    for (size_t i = 0; i < layout->columns.count && a->group == b->group; i++) {
        TableColumn *column = &layout->columns.items[i];
        if (column->kind == COLUMN_AXIS &&
            !text_equal(label_of(a, column->index), label_of(b, column->index))) {
            column->distinguishing = SHORT_VALUE;
            return;
        }
    }
}

// The largest number of axes of any row on screen, which limits the combined column's scrolling.
static int most_values(const Selection *selection, size_t first, size_t end) {
    size_t most = 0;
    for (size_t i = first; i < end; i++)
        if (selection->visible.items[i].row->group->axis_count > most)
            most = selection->visible.items[i].row->group->axis_count;
    return (int)most;
}

void table_layout_init(TableLayout *layout, const Selection *selection, size_t first, size_t end,
                       int width, int scrolled_axes) {
    *layout = (TableLayout){
        .only_benchmark = common_group(selection, same_benchmark),
        .only_devices = common_group(selection, same_devices),
    };
    add_columns(layout, selection);
    measure(layout, selection, first, end);
    for (size_t i = first; i < end; i++)
        for (size_t k = first; k < i; k++)
            mark_difference(layout, selection->visible.items[i].row,
                            selection->visible.items[k].row);
    fit_columns(layout, width, scrolled_axes);
    for (size_t p = 0; p < layout->columns.count; p++) {
        const TableColumn *column = &layout->columns.items[p];
        if (column->kind == COLUMN_ALL_AXES && column->width < column->least)
            layout->scrolled_axes =
                clamp_int(scrolled_axes, 0, most_values(selection, first, end) - 1);
    }
}

void table_layout_release(TableLayout *layout) {
    vec_release(&layout->columns);
    buf_release(&layout->constants);
}
