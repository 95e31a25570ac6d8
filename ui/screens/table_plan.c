#include "ui/screens/table_plan.h"

#include "core/base/text.h"
#include "ui/screens/table_fit.h"
#include "ui/screens/table_names.h"

#include <stdio.h>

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
    const Group *first = selection->picks.items[0].row->group;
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
    const char *only = selection->picks.items[0].row->group->axes[index].only_label;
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
            measure_cell(plan, selection, part, selection->picks.items[i].row);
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
        if (selection->picks.items[i].row->group->axis_count > most)
            most = selection->picks.items[i].row->group->axis_count;
    return (int)most;
}

void table_plan_init(TablePlan *plan, const Selection *selection, size_t first, size_t end,
                     int width, int sideways) {
    *plan = (TablePlan){
        .only_benchmark = common(selection, same_benchmark),
        .only_devices = common(selection, same_devices),
    };
    add_parts(plan, selection);
    measure(plan, selection, first, end);
    table_fit(plan, width, sideways);
    for (size_t p = 0; p < plan->parts.count; p++) {
        const Part *part = &plan->parts.items[p];
        if (part->kind == PART_AXES && part->width < part->least)
            plan->sideways = clamp_int(sideways, 0, most_values(selection, first, end) - 1);
    }
}

void table_plan_release(TablePlan *plan) {
    vec_release(&plan->parts);
    buf_release(&plan->constants);
}
