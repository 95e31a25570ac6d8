#include "ui/screens/grouped.h"

#include "core/base/text.h"
#include "core/view/axis_choices.h"
#include "ui/navigation.h"
#include "ui/panels/panel.h"

#include <limits.h>
#include <strings.h>

#define NO_AXIS "(none)"

GroupedScreen *grouped_state(Explorer *explorer) {
    return screen_state(explorer, explorer->screen);
}

void grouped_choose_default_axes(Explorer *explorer, size_t wanted) {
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

bool grouped_prepare(Explorer *explorer, bool *has_set_focus) {
    if (explorer->mode->no_grouping) {
        explorer_message(explorer, "%s", explorer->mode->no_grouping);
        return false;
    }
    *has_set_focus = explorer->screen->grouping && grouped_state(explorer)->has_set_focus;
    if (explorer->pane == PANE_FINDINGS)
        explorer->view->grouping.axis_count = 0;
    findings_focus_on_current(explorer);
    return true;
}

bool groups_by_benchmark(const Grouping *grouping) {
    for (size_t i = 0; grouping->kind && i < grouping->axis_count; i++)
        if (strcasecmp(grouping->axes[i], BENCHMARK_AXIS) == 0)
            return true;
    return false;
}

void grouped_close(Explorer *explorer) {
    if (!grouped_state(explorer)->has_set_focus)
        return;
    grouped_state(explorer)->has_set_focus = false;
    explorer->view->grouping.axis_count = 0; // they were that benchmark's
    view_focus_on(explorer->view, NULL, false);
    explorer_reselect(explorer);
}

void grouped_refocus(Explorer *explorer) {
    Grouping *grouping = &explorer->view->grouping;
    size_t wanted = grouping->axis_count;
    grouped_state(explorer)->has_set_focus = false;
    if (!explorer->view->focus.benchmark)
        return;
    if (wanted == 2 && text_equal(grouping->axes[1], DEVICE_AXIS))
        grouping->axis_count = !groups_by_benchmark(grouping);
    grouped_choose_default_axes(explorer, wanted);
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

void grouped_choose_axis(Explorer *explorer, size_t which) {
    const Grouping *grouping = &explorer->view->grouping;
    Strings names = grouping_choices(&explorer->selection, NULL);
    if (which && explorer->screen == &pivot_screen)
        vec_push(&names, mem_string(NO_AXIS));
    open_picker(explorer,
                (Picker){which ? "Second axis" : "First axis", names,
                         .choose = which ? set_second_axis : set_first_axis},
                which < grouping->axis_count ? grouping->axes[which] : NULL);
}

bool grouped_has_cells(const Explorer *explorer, Area area) {
    if (!explorer->selection.pivot.cells.count)
        screen_draw_empty(explorer, area);
    return explorer->selection.pivot.cells.count;
}

static void restore_cursors(Explorer *explorer, const Bookmark *bookmark) {
    grouped_state(explorer)->lines = bookmark->lines;
    grouped_state(explorer)->columns = bookmark->columns;
}

void grouped_drill_into(Explorer *explorer, const PivotCell *cell) {
    const GroupedScreen *state = grouped_state(explorer);
    if (cell)
        drill_down(explorer, view_drill_into_cell(explorer->view, &explorer->selection, cell),
                   (Bookmark){restore_cursors, state->lines, state->columns});
    else
        explorer_message(explorer, "There are no rows here.");
}

bool grouped_picture(Explorer *explorer, FigureSink *sink, const char *path) {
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

void grouped_draw_title(const Explorer *explorer, Area line, const char *name,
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
