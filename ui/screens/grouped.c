// What the pivot and the heat map share: the choice of axes, and the way into a group's rows.
#include "core/base/text.h"
#include "core/chart/heat_chart.h"
#include "core/view/axis_choices.h"
#include "ui/actions.h"
#include "ui/panels/panels.h"
#include "ui/screens/parts.h"
#include "ui/screens/screen.h"

#define NO_AXIS "(none)"

static const char *kept(Explorer *explorer, const char *name) {
    return arena_string(&explorer->view->texts, name);
}

// A grouping that is still of use stays; else the current row's benchmark gives the axes.
static void choose_default_axes(Explorer *explorer, size_t wanted) {
    Grouping *grouping = &explorer->view->grouping;
    const Row *row = explorer_row(explorer);
    explorer_finish_search(explorer);
    Strings names = grouping_choices(&explorer->selection, row ? row->group : NULL);
    size_t useful = 0;
    for (size_t i = 0; i < grouping->axis_count; i++)
        for (size_t k = 0; k < names.count && useful == i; k++)
            useful += axis_name_fits(grouping->axes[i], names.items[k]) ||
                      axis_name_fits(names.items[k], grouping->axes[i]);
    grouping->axis_count = useful;
    for (size_t k = 0; k < names.count && grouping->axis_count < wanted; k++)
        if (!grouping->axis_count || !axis_name_fits(names.items[k], grouping->axes[0]))
            grouping->axes[grouping->axis_count++] = kept(explorer, names.items[k]);
    strings_release(&names);
}

static void open_grouped(Explorer *explorer, ScreenId screen, size_t axis_count) {
    if (explorer->screen == screen && !explorer->shows_samples) {
        explorer_show(explorer, SCREEN_TABLE);
    } else if (comparison_is_browsing(explorer->comparison)) {
        explorer_say(explorer, "That needs two sides. V compares inside this result.");
    } else {
        if (explorer->pane == PANE_FINDINGS)
            explorer->view->grouping.axis_count = 0;
        explorer_follow_finding(explorer);
        choose_default_axes(explorer, axis_count);
        explorer->lines = explorer->columns = (List){0};
        explorer_show(explorer, screen);
    }
}

void open_pivot(Explorer *explorer) {
    open_grouped(explorer, SCREEN_PIVOT, 1);
}

void open_heat_map(Explorer *explorer) {
    open_grouped(explorer, SCREEN_HEAT_MAP, 2);
}

// Choosing the other's axis swaps the two.
static void set_axis(Explorer *explorer, size_t which, const char *name) {
    Grouping *grouping = &explorer->view->grouping;
    bool is_other =
        grouping->axis_count > 1 - which && axis_name_fits(name, grouping->axes[1 - which]);
    if (text_equal(name, NO_AXIS) || (is_other && grouping->axis_count == 1)) {
        grouping->axis_count = 1;
    } else {
        grouping->axes[1 - which] = grouping->axes[is_other ? which : 1 - which];
        grouping->axes[which] = kept(explorer, name);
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
    if (which && explorer->screen == SCREEN_PIVOT)
        vec_push(&names, mem_string(NO_AXIS));
    open_picker(explorer,
                (Picker){which ? "Second axis" : "First axis", names,
                         .choose = which ? set_second_axis : set_first_axis},
                which < grouping->axis_count ? grouping->axes[which] : NULL);
}

bool grouped_is_ready(const Explorer *explorer, Area area) {
    if (!explorer->selection.pivot.cells.count)
        empty_draw(explorer, area);
    return explorer->selection.pivot.cells.count;
}

void grouped_enter(Explorer *explorer, const PivotCell *cell) {
    if (cell)
        explorer_take_detour(explorer,
                             view_narrow_to_cell(explorer->view, &explorer->selection, cell));
    else
        explorer_say(explorer, "There are no rows here.");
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
    bool is_pooled = group->benchmark_id != (*vec_last(&selection->counted))->group->benchmark_id;
    buf_add(&title, is_pooled ? " · all benchmarks together; Tab picks one" : " · ");
    if (!is_pooled)
        benchmark_label(selection, group, INT_MAX, &title);
    buf_add(&title, focus->has_devices ? " · " : "");
    if (focus->has_devices)
        group_describe_devices(group, &title);
    line = area_inset(line);
    put_right(&line, INK_PLAIN, label_printf("  %s", at_right).text);
    put_text(&line, BOLD, buf_text(&title));
    buf_release(&title);
}
