#include "ui/screens/table_columns.h"

#include "core/base/text.h"
#include "ui/screens/screen.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { VALUES_COMPARED = 200, WORTH_CUTTING = 5, SAME_TEMPLATE = 16 };

static bool is_word_byte(char c) {
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static size_t shared_start(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    return same;
}

static size_t shared_end(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b), same = 0;
    while (same < a_length && same < b_length && a[a_length - 1 - same] == b[b_length - 1 - same])
        same++;
    return same;
}

// Narrows *head and *tail to the bytes that the label shares with the values that start like it.
static void find_shared_ends(const Axis *axis, const char *label, size_t *head, size_t *tail) {
    for (size_t i = 0; axis && i < axis->value_count && i < VALUES_COMPARED; i++) {
        size_t start = shared_start(label, axis->values[i]->label),
               end = shared_end(label, axis->values[i]->label);
        if (start >= SAME_TEMPLATE) {
            *head = start < *head ? start : *head;
            *tail = end < *tail ? end : *tail;
        }
    }
}

// Instances of one template can differ anywhere, so what all of them share is what gives way.
static void add_distinct_part(const Row *row, size_t axis, Buf *out) {
    const char *label = row_value(row, axis)->label;
    size_t length = strlen(label), head = length, tail = length;
    for (Side side = 0; side < SIDE_COUNT; side++)
        find_shared_ends(row->group->axes[axis].axes[side], label, &head, &tail);
    while (head && is_word_byte(label[head - 1]))
        head--;
    while (tail && is_word_byte(label[length - tail]))
        tail--;
    if (head + tail >= length)
        head = tail = 0;
    head = head < WORTH_CUTTING ? 0 : head;
    tail = tail < WORTH_CUTTING ? 0 : tail;
    buf_printf(out, "%s%.*s%s", head ? "…" : "", (int)(length - head - tail), label + head,
               tail ? "…" : "");
}

static void add_value(const Row *row, size_t axis, bool is_cramped, Buf *out) {
    if (is_cramped)
        add_distinct_part(row, axis, out);
    else
        buf_add(out, row_value(row, axis)->label);
}

void table_axis_values(const Row *row, int skipped, bool is_cramped, Buf *out) {
    for (size_t i = (size_t)skipped; i < row->group->axis_count; i++) {
        if (row_value(row, i) && !row->group->axes[i].is_descriptive) {
            buf_separate(out, " ");
            add_value(row, i, is_cramped, out);
        }
    }
}

static void add_device_ids(const Group *group, Buf *out) {
    int ref = group_device_id(group, REF), cmp = group_device_id(group, CMP);
    if (ref != NO_DEVICE && cmp != NO_DEVICE && ref != cmp)
        buf_printf(out, "%d→%d", ref, cmp);
    else if (max_int(ref, cmp) != NO_DEVICE)
        buf_printf(out, "%d", max_int(ref, cmp));
}

void table_name(const TablePlan *plan, const Selection *selection, const Part *part, const Row *row,
                Buf *out) {
    bool is_cramped = part->width && part->width < part->least;
    buf_truncate(out, 0);
    if (part->kind == PART_BENCHMARK)
        benchmark_label(selection, row->group, part->width ? part->width : INT_MAX, out);
    else if (part->kind == PART_DEVICES)
        add_device_ids(row->group, out);
    else if (part->kind == PART_AXES && part->width >= part->most)
        row_describe(row, out);
    else if (part->kind == PART_AXES)
        table_axis_values(row, plan->scrolled_axes, is_cramped, out);
    else if (row_value(row, part->index))
        add_value(row, part->index, is_cramped, out);
}

enum {
    MOST_NEED = 4,
    LEAST_NAME_ROOM = 14, // for all the names together, before even wide figures go
    LONG_NAME = 32,       // what a name may claim while optional figures are left out
    SHORT_NAME = 12,      // what it keeps before the axes start to scroll
    SHORT_HEADER = 4,
};

static bool is_name(const Part *part) {
    return part->kind < PART_FIGURE && part->kind != PART_DEVICES;
}

// What is left of the line; negative if the parts overflow it.
static int room_left(const TablePlan *plan, int width) {
    for (size_t i = 0; i < plan->parts.count; i++)
        width -= plan->parts.items[i].width ? plan->parts.items[i].width + plan->gap : 0;
    return width + plan->gap;
}

static int essential_width(const TablePlan *plan) {
    int width = 0;
    for (size_t i = 0; i < plan->parts.count; i++) {
        const Part *part = &plan->parts.items[i];
        width += part->kind >= PART_FIGURE && part->need <= 1 ? part->width + 1 : 0;
    }
    return width;
}

static int header_floor(const Part *part) {
    return max_int(part->least, min_int(part->most, SHORT_HEADER));
}

static int name_floor(const Part *part) {
    return min_int(header_floor(part), part->kind == PART_AXIS ? SHORT_NAME : SHORT_NAME + 4);
}

static int bare_floor(const Part *part) {
    return min_int(part->most, SHORT_HEADER);
}

// Takes a column at a time from the name that has the most to spare.
static void shrink(TablePlan *plan, int width, int (*floor_of)(const Part *)) {
    while (room_left(plan, width) < 0) {
        Part *richest = NULL;
        for (size_t i = 0; i < plan->parts.count; i++) {
            Part *part = &plan->parts.items[i];
            if (is_name(part) && part->width > floor_of(part) &&
                (!richest || part->width - floor_of(part) > richest->width - floor_of(richest)))
                richest = part;
        }
        if (!richest)
            return;
        richest->width--;
    }
}

static void grow(TablePlan *plan, int width) {
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < plan->parts.count && room_left(plan, width) > 0; i++) {
            Part *part = &plan->parts.items[i];
            bool wants = part->width && part->width < part->most;
            part->width += wants;
            grew |= wants;
        }
    }
}

static void drop_figures(TablePlan *plan, int need) {
    for (size_t i = 0; i < plan->parts.count; i++)
        if (plan->parts.items[i].need == need)
            plan->parts.items[i].width = 0;
}

// Hides axes from the left as far as was asked and is of use, then from the right until all fits.
static void scroll_axes(TablePlan *plan, int width, int scrolled_axes) {
    int shown = 0;
    for (size_t i = 0; i < plan->parts.count; i++)
        shown += plan->parts.items[i].kind == PART_AXIS;
    for (size_t i = 0; i < plan->parts.count && plan->scrolled_axes < scrolled_axes; i++) {
        if (plan->parts.items[i].kind == PART_AXIS && shown > 1 && room_left(plan, width) < 0) {
            plan->parts.items[i].width = 0;
            plan->scrolled_axes++;
            shown--;
        }
    }
    for (size_t i = plan->parts.count; i-- > 0 && shown > 1 && room_left(plan, width) < 0;) {
        if (plan->parts.items[i].kind == PART_AXIS) {
            plan->parts.items[i].width = 0;
            plan->has_more = true;
            shown--;
        }
    }
}

// On a tiny screen the figures go from the left, then the names: %Diff and Status stay longest.
static void drop_until_it_fits(TablePlan *plan, int width) {
    for (int names = 0; names < 2; names++)
        for (size_t i = 0; i + 3 < plan->parts.count && room_left(plan, width) < 0; i++)
            if (names || (plan->parts.items[i].kind == PART_FIGURE && !plan->parts.items[i].need))
                plan->parts.items[i].width = 0;
}

static void table_fit(TablePlan *plan, int width, int scrolled_axes) {
    for (size_t i = 0; i < plan->parts.count; i++) {
        Part *part = &plan->parts.items[i];
        int claim = part->kind == PART_AXES ? max_int(part->least, 2 * LONG_NAME) : LONG_NAME;
        part->width = is_name(part) ? min_int(part->most, min_int(claim, width)) : part->most;
    }
    if (width - essential_width(plan) < LEAST_NAME_ROOM)
        drop_figures(plan, 1);
    plan->gap = 2;
    if (room_left(plan, width) < 0)
        drop_figures(plan, MOST_NEED);
    if (room_left(plan, width) < 0)
        plan->gap = 1;
    for (int need = MOST_NEED - 1; need > 1 && room_left(plan, width) < 0; need--)
        drop_figures(plan, need);

    shrink(plan, width, header_floor);
    shrink(plan, width, name_floor);
    scroll_axes(plan, width, scrolled_axes);
    shrink(plan, width, bare_floor);
    drop_until_it_fits(plan, width);
    grow(plan, width);
    // Short of room for the axes' names too, the one cell holds just their values.
    for (size_t i = 0; i < plan->parts.count; i++) {
        Part *part = &plan->parts.items[i];
        if (part->kind == PART_AXES && part->width < part->most)
            part->width = min_int(part->width, header_floor(part));
    }
    if (plan->gap == 1) {
        plan->gap = 2;
        plan->gap -= room_left(plan, width) < 0;
    }
}

enum { GAUGE_WIDTH = 6, GAUGE_NEED = 2, CONSTANTS_LIMIT = 44, SECTIONS_MEASURED = 200 };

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

// The first group on show, if all the others are like it.
static const Group *common(const Selection *selection,
                           bool (*alike)(const Group *, const Group *)) {
    const Group *first = selection->visible.items[0].row->group;
    for (size_t i = 0; i < selection->sections.count; i++)
        if (selection->sections.items[i].shown && !alike(first, selection->sections.items[i].group))
            return NULL;
    return first;
}

static Part *add_part(TablePlan *plan, PartKind kind, size_t index, const char *header) {
    vec_push(&plan->parts, (Part){kind, .index = index});
    Part *part = vec_last(&plan->parts);
    size_t length = axis_bare_length(header);
    length = length < sizeof part->header ? length : utf8_start(header, sizeof part->header - 1);
    snprintf(part->header, sizeof part->header, "%.*s", (int)length, header);
    return part;
}

// Measures an axis by all its values, not the visible ones, so that scrolling moves no column.
// Returns its value if it has only one.
static const char *survey_axis(const Selection *selection, size_t index, int *widest) {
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

static void add_axes(TablePlan *plan, const Selection *selection, const Group *group) {
    for (size_t i = 0; i < group->axis_count; i++) {
        Part *part = add_part(plan, PART_AXIS, i, group->axes[i].name);
        const char *only = survey_axis(selection, i, &part->least);
        int needed =
            text_width(buf_text(&plan->constants)) + text_width(part->header) + part->least;
        if (only && needed < CONSTANTS_LIMIT) {
            buf_separate(&plan->constants, " ");
            buf_printf(&plan->constants, "%s=%s", part->header, only);
            plan->parts.count--;
        }
    }
}

static void add_parts(TablePlan *plan, const Selection *selection) {
    const Display *display = selection_display(selection);
    const Group *only_axes = common(selection, same_axes);
    if (!plan->only_benchmark)
        add_part(plan, PART_BENCHMARK, 0, "Benchmark");
    if (!plan->only_devices)
        add_part(plan, PART_DEVICES, 0, "GPU");
    if (only_axes)
        add_axes(plan, selection, only_axes);
    else
        add_part(plan, PART_AXES, 0, "Axes");
    for (size_t i = 0; i < display->count; i++) {
        Part *part =
            add_part(plan, PART_FIGURE, i,
                     column_header(display->columns[i].short_header, selection->metric).text);
        part->need = display->columns[i].need;
        part->least = display->columns[i].width;
    }
    if (!selection->is_browsing)
        *add_part(plan, PART_GAUGE, 0, "") =
            (Part){PART_GAUGE, .need = GAUGE_NEED, .least = GAUGE_WIDTH};
    if (selection_has_statuses(selection))
        add_part(plan, PART_STATUS, 0, "Status");
}

static void measure_cell(const TablePlan *plan, const Selection *selection, Part *part,
                         const Row *row) {
    Buf text = {0};
    if (part->kind == PART_FIGURE) {
        buf_add(&text,
                column_screen_cell(&selection_display(selection)->columns[part->index], row).text);
    } else if (part->kind == PART_STATUS) {
        buf_add(&text, status_word(row->verdict.status));
    } else if (part->kind == PART_AXES) {
        row_describe(row, &text);
        part->most = max_int(part->most, text_width(buf_text(&text)));
        buf_truncate(&text, 0);
        table_axis_values(row, 0, false, &text);
    } else if (part->kind != PART_GAUGE) {
        table_name(plan, selection, part, row, &text);
    }
    part->least = max_int(part->least, text_width(buf_text(&text)));
    buf_release(&text);
}

// Each section's first row stands for its names, so that those hold still as the table scrolls.
static void measure(TablePlan *plan, const Selection *selection, size_t first, size_t end) {
    for (size_t p = 0; p < plan->parts.count; p++) {
        Part *part = &plan->parts.items[p];
        for (size_t i = first; i < end; i++)
            measure_cell(plan, selection, part, selection->visible.items[i].row);
        for (size_t s = 0;
             part->kind < PART_FIGURE && s < selection->sections.count && s < SECTIONS_MEASURED;
             s++)
            if (selection->sections.items[s].shown)
                measure_cell(plan, selection, part, selection->sections.items[s].group->rows);
        part->most = max_int(max_int(part->most, part->least), text_width(part->header));
        if (part->kind >= PART_FIGURE || part->kind == PART_DEVICES)
            part->least = part->most;
    }
}

// In one cell the axes scroll by leaving out the first values.
static int most_values(const Selection *selection, size_t first, size_t end) {
    size_t most = 0;
    for (size_t i = first; i < end; i++)
        if (selection->visible.items[i].row->group->axis_count > most)
            most = selection->visible.items[i].row->group->axis_count;
    return (int)most;
}

void table_plan_init(TablePlan *plan, const Selection *selection, size_t first, size_t end,
                     int width, int scrolled_axes) {
    *plan = (TablePlan){
        .only_benchmark = common(selection, same_benchmark),
        .only_devices = common(selection, same_devices),
    };
    add_parts(plan, selection);
    measure(plan, selection, first, end);
    table_fit(plan, width, scrolled_axes);
    for (size_t p = 0; p < plan->parts.count; p++) {
        const Part *part = &plan->parts.items[p];
        if (part->kind == PART_AXES && part->width < part->least)
            plan->scrolled_axes =
                clamp_int(scrolled_axes, 0, most_values(selection, first, end) - 1);
    }
}

void table_plan_release(TablePlan *plan) {
    vec_release(&plan->parts);
    buf_release(&plan->constants);
}
