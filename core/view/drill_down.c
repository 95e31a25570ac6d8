#include "core/view/drill_down.h"

#include "core/base/text.h"

static void add_specs(const Group *group, const Restriction *restriction, Strings *specs) {
    const char *name = group->axes[restriction->axis].name;
    const AxisValue *const *values = restriction->values;
    if (restriction->span == SPAN_LISTED) {
        vec_push(specs, axis_filter_spell(name, values, restriction->value_count));
        return;
    }
    if (restriction->span != SPAN_AT_MOST)
        vec_push(specs, string_printf("%s>=%s", name, axis_value_spelling(values[0])));
    if (restriction->span != SPAN_AT_LEAST)
        vec_push(specs, string_printf("%s<=%s", name,
                                      axis_value_spelling(values[restriction->value_count - 1])));
}

void finding_axis_specs(const Finding *finding, Strings *specs) {
    for (size_t i = 0; i < finding->restriction_count; i++)
        add_specs(finding->group, &finding->restrictions[i], specs);
}

static DrillDownFilter start(const View *view) {
    DrillDownFilter drill = {.focus = view->focus};
    if (view->focus.benchmark)
        drill.focus.benchmark = mem_string(view->focus.benchmark);
    return drill;
}

static void add_filters(View *view, const DrillDownFilter *drill) {
    Error unspellable; // a value such as "" leaves the axis unfiltered
    for (size_t i = 0; i < drill->specs.count; i++)
        view_add_axis_filter(view, drill->specs.items[i], EVERY_BENCHMARK, &unspellable);
}

DrillDownFilter view_drill_into_finding(View *view, const Finding *finding) {
    DrillDownFilter drill = start(view);
    finding_axis_specs(finding, &drill.specs);
    add_filters(view, &drill);
    view_focus_on(view, finding->group, finding_is_of_one_device(finding));
    return drill;
}

static void start_marks(View *view, DrillDownFilter *drill) {
    drill->has_marked = true;
    drill->marked = view->marked;
    view->marked = (Marks){0};
}

DrillDownFilter view_drill_into_rows(View *view, const Finding *finding) {
    DrillDownFilter drill = start(view);
    start_marks(view, &drill);
    for (size_t i = 0; i < finding->row_count; i++)
        marks_toggle(&view->marked, finding->rows[i]);
    view_focus_on(view, finding->group, finding_is_of_one_device(finding));
    return drill;
}

static bool lacks_axes_of(const Row *row, const View *view, const Pivot *pivot,
                          const PivotCell *cell) {
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        size_t index = axis_find(row->group, view->grouping.axes[axis]);
        if (pivot_value(pivot, cell, axis)->kind == PIVOT_NONE && index != SIZE_MAX &&
            row_value(row, index))
            return false;
    }
    return true;
}

// No axis filter can select the rows that lack an axis, so a "(none)" cell marks its rows instead.
static void list_lacking(View *view, const Selection *selection, const PivotCell *cell,
                         DrillDownFilter *drill) {
    start_marks(view, drill);
    for (size_t i = 0; i < selection->counted.count; i++) {
        const Row *row = selection->counted.items[i];
        if (lacks_axes_of(row, view, &selection->pivot, cell) && !marks_include(&view->marked, row))
            marks_toggle(&view->marked, row);
    }
}

// Focuses on the value's benchmark or device pair, and keeps the other half of the focus.
static void narrow_focus(Focus *focus, const PivotValue *value) {
    const Group *group = value->group;
    if (value->kind == PIVOT_BENCHMARK) {
        free(focus->benchmark);
        focus->benchmark = string_printf("%s:%s", group->file, group->name);
    } else {
        *focus = (Focus){
            focus->benchmark, true, {group_device_id(group, REF), group_device_id(group, CMP)}};
    }
}

DrillDownFilter view_drill_into_cell(View *view, const Selection *selection,
                                     const PivotCell *cell) {
    const Pivot *pivot = &selection->pivot;
    DrillDownFilter drill = start(view);
    for (size_t axis = 0; axis < pivot->axis_count; axis++) {
        const PivotValue *value = pivot_value(pivot, cell, axis);
        if (value->kind == PIVOT_VALUE)
            vec_push(&drill.specs, axis_filter_spell(view->grouping.axes[axis], &value->value, 1));
        else if (value->kind != PIVOT_NONE)
            narrow_focus(&view->focus, value);
        else if (!drill.has_marked)
            list_lacking(view, selection, cell, &drill);
    }
    add_filters(view, &drill);
    return drill;
}

static void remove_last(View *view, const char *spec) {
    for (size_t i = view->axis_filters.count; i-- > 0;) {
        if (text_equal(view->axis_filters.items[i].spec, spec)) {
            view_remove_axis_filter(view, i);
            return;
        }
    }
}

void view_drill_up(View *view, DrillDownFilter *drill) {
    for (size_t i = 0; i < drill->specs.count; i++)
        remove_last(view, drill->specs.items[i]);
    strings_release(&drill->specs);
    free(view->focus.benchmark);
    view->focus = drill->focus;
    if (drill->has_marked) {
        vec_release(&view->marked);
        view->marked = drill->marked;
    }
}

void drill_down_filter_release(DrillDownFilter *drill) {
    strings_release(&drill->specs);
    vec_release(&drill->marked);
    free(drill->focus.benchmark);
}
