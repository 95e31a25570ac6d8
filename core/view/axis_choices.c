#include "core/view/axis_choices.h"

#include "core/base/text.h"

// One axis name, across benchmarks.
typedef struct {
    AxisChoices choices;
    Map seen;
} Merged;

typedef struct {
    VEC(Merged *) in_order;
    Map by_name;
} Merger;

static void merge_axis(Merger *merger, const Axis *axis) {
    Merged *merged = map_object(&merger->by_name, axis->name, sizeof *merged);
    if (merger->in_order.count < merger->by_name.count)
        vec_push(&merger->in_order, merged);
    for (size_t i = 0; i < axis->value_count; i++)
        if (map_claim(&merged->seen, axis->values[i]->text))
            vec_push(&merged->choices, (AxisChoice){axis->name, axis->values[i]});
}

static void merge_group(Merger *merger, const Group *group) {
    for (size_t i = 0; i < group->axis_count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (group->axes[i].axes[side])
                merge_axis(merger, group->axes[i].axes[side]);
}

static void append_in_order(AxisChoices *all, const AxisChoices *choices) {
    VEC(const char *) texts = {0};
    size_t first = all->count;
    for (size_t i = 0; i < choices->count; i++) {
        vec_push(&texts, choices->items[i].value->text);
        vec_push(all, (AxisChoice){0});
    }
    size_t *ranks = value_ranks(texts.items, texts.count);
    for (size_t i = 0; i < choices->count; i++)
        all->items[first + ranks[i]] = choices->items[i];
    free(ranks);
    vec_release(&texts);
}

AxisChoices axis_choices(const Selection *selection) {
    Merger merger = {0};
    const GroupAxis *merged_last = NULL; // a benchmark's device pairs share their axes
    for (size_t i = 0; i < selection->comparison->rows->groups.count; i++) {
        const Group *group = selection->comparison->rows->groups.items[i];
        if (group->axes != merged_last && focus_includes(&selection->view->focus, group) &&
            view_selects_benchmark(selection->view, group)) {
            merge_group(&merger, group);
            merged_last = group->axes;
        }
    }
    AxisChoices all = {0};
    for (size_t i = 0; i < merger.in_order.count; i++) {
        Merged *merged = merger.in_order.items[i];
        append_in_order(&all, &merged->choices);
        vec_release(&merged->choices);
        map_release(&merged->seen);
    }
    vec_release(&merger.in_order);
    map_release(&merger.by_name);
    return all;
}

static bool governs(const AxisFilter *filter, const char *axis) {
    return filter->scope == EVERY_BENCHMARK && axis_name_fits(filter->name, axis);
}

bool axis_choice_is_ticked(const View *view, const AxisChoice *choice) {
    bool is_filtered = false;
    for (size_t i = 0; i < view->axis_filters.count; i++) {
        const AxisFilter *filter = &view->axis_filters.items[i];
        if (governs(filter, choice->axis) && !axis_filter_passes(filter, choice->value))
            return false;
        is_filtered |= governs(filter, choice->axis);
    }
    return is_filtered;
}

void axis_choice_toggle(View *view, const AxisChoices *choices, size_t index) {
    const char *axis = choices->items[index].axis;
    VEC(const AxisValue *) ticked = {0};
    for (size_t i = 0; i < choices->count; i++)
        if (text_equal(choices->items[i].axis, axis) &&
            axis_choice_is_ticked(view, &choices->items[i]) != (i == index))
            vec_push(&ticked, choices->items[i].value);
    for (size_t i = view->axis_filters.count; i-- > 0;)
        if (governs(&view->axis_filters.items[i], axis))
            view_remove_axis_filter(view, i);
    if (!ticked.count)
        return;
    char *spec = axis_filter_spell(axis, ticked.items, ticked.count);
    Error unspellable; // a value such as "" leaves the axis unfiltered
    view_add_axis_filter(view, spec, EVERY_BENCHMARK, &unspellable);
    free(spec);
    vec_release(&ticked);
}

static void offer(Strings *names, Map *seen, const char *name) {
    if (map_claim(seen, name))
        vec_push(names, mem_string(name));
}

// Without its tag if that is unambiguous, so that `N{io}` and `N` group together.
static void offer_axis(Strings *names, Map *seen, const Group *group, size_t index) {
    const GroupAxis *axis = &group->axes[index];
    char *bare = string_printf("%.*s", (int)axis_bare_length(axis->name), axis->name);
    if (group_axis_either(axis)->value_count > 1)
        offer(names, seen, axis_find(group, bare) == index ? bare : axis->name);
    free(bare);
}

static void offer_group(Strings *names, Map *seen, const Group *group) {
    for (size_t i = 0; group && i < group->axis_count; i++)
        offer_axis(names, seen, group, i);
}

Strings grouping_choices(const Selection *selection, const Group *first) {
    Strings names = {0};
    Map seen = {0};
    for (size_t i = 0; i < selection->findings.list.count; i++) {
        const Finding *finding = &selection->findings.list.items[i];
        for (size_t k = 0; finding->group == first && k < finding->restriction_count; k++)
            offer_axis(&names, &seen, first, finding->restrictions[k].axis);
    }
    offer_group(&names, &seen, first);
    for (size_t i = 0; i < selection->sections.count; i++)
        if (selection->sections.items[i].in_focus)
            offer_group(&names, &seen, selection->sections.items[i].group);
    offer(&names, &seen, BENCHMARK_AXIS);
    offer(&names, &seen, DEVICE_AXIS);
    map_release(&seen);
    return names;
}
