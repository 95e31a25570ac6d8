#include "ui/screens/table_names.h"

#include "core/base/abbreviate.h"
#include "core/base/text.h"
#include "ui/screens/screen.h"

#include <limits.h>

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

int axis_values_width(const Row *row, bool is_shortened) {
    Buf text = {0};
    add_axis_values(row, (ValueForm){0, is_shortened, is_shortened ? SHORT_VALUE : INT_MAX}, &text);
    int width = text_width(buf_text(&text));
    buf_release(&text);
    return width;
}

static void add_device_ids(const Group *group, Buf *out) {
    int ref = group_device_id(group, REF), cmp = group_device_id(group, CMP);
    if (ref != NO_DEVICE && cmp != NO_DEVICE && ref != cmp)
        buf_printf(out, "%d→%d", ref, cmp);
    else if (max_int(ref, cmp) != NO_DEVICE)
        buf_printf(out, "%d", max_int(ref, cmp));
}

void table_name_cell(const TableLayout *layout, const Selection *selection,
                     const TableColumn *column, const Row *row, Buf *out) {
    int width = column->width ? column->width : INT_MAX;
    buf_truncate(out, 0);
    if (column->kind == COLUMN_BENCHMARK)
        benchmark_label(selection, row->group, width, out);
    else if (column->kind == COLUMN_DEVICES)
        add_device_ids(row->group, out);
    else if (column->kind == COLUMN_ALL_AXES && column->width >= column->most)
        row_describe(row, out);
    else if (column->kind == COLUMN_ALL_AXES)
        fit_axis_values(row, layout->scrolled_axes, width, out);
    else if (column->kind == COLUMN_OCCURRENCE)
        buf_add(out, row->occurrence ? label_printf("#%u", row->occurrence + 1).text : "");
    else if (row_value(row, column->index))
        add_value(row, column->index, width, out);
}
