#include "core/view/sieve.h"

#include "core/base/text.h"
#include "core/judge/axis_lookup.h"

#include <string.h>

NameMatch sieve_match_pattern(const View *view, const Group *group) {
    return view->name_filter ? name_filter_match(view->name_filter, group->file, group->name)
                             : NAME_SHOWN;
}

bool sieve_is_listed(const View *view, const Group *group) {
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (text_equal(view->benchmarks.items[i], group->name))
            return true;
    return !view->benchmarks.count;
}

bool sieve_names_group(const View *view, const Group *group) {
    return sieve_is_listed(view, group) && sieve_match_pattern(view, group) != NAME_HIDDEN;
}

bool sieve_filter_reaches(const View *view, const AxisFilter *filter, const Group *group) {
    return filter->scope == EVERY_BENCHMARK ||
           text_equal(view->benchmarks.items[filter->scope], group->name);
}

static void apply_filter(const AxisFilter *filter, const Group *group, bool *passes) {
    size_t index = axis_find(group, filter->name);
    if (index == SIZE_MAX) {
        memset(passes, false, group->row_count);
        return;
    }
    const GroupAxis *axis = &group->axes[index];
    bool *by_place = mem_zeroed(axis->place_count, sizeof *by_place);
    for (size_t place = 0; place < axis->place_count; place++)
        by_place[place] = axis_filter_passes(filter, axis->values[place]);
    const uint32_t *places = group_places(group, index);
    for (size_t i = 0; i < group->row_count; i++)
        passes[i] &= by_place[places[i]];
    free(by_place);
}

// Adds to `passes` the rows that get through the filters for all, and those for one benchmark.
static void let_through(const View *view, int scope, const Group *group, bool *passes) {
    bool *these = memset(mem_resize(NULL, group->row_count, sizeof *these), true, group->row_count);
    for (size_t i = 0; i < view->axis_filters.count; i++) {
        const AxisFilter *filter = &view->axis_filters.items[i];
        if (filter->scope == EVERY_BENCHMARK || filter->scope == scope)
            apply_filter(filter, group, these);
    }
    for (size_t i = 0; i < group->row_count; i++)
        passes[i] |= these[i];
    free(these);
}

// A benchmark that is named twice shows the rows that either mention lets through.
bool *sieve_rows(const View *view, const Group *group) {
    bool *passes = mem_zeroed(group->row_count, sizeof *passes);
    if (!view->benchmarks.count)
        let_through(view, EVERY_BENCHMARK, group, passes);
    for (size_t i = 0; i < view->benchmarks.count; i++)
        if (text_equal(view->benchmarks.items[i], group->name))
            let_through(view, (int)i, group, passes);
    return passes;
}
