#include "core/chart/along_chart.h"

#include "core/base/numbering.h"
#include "core/base/text.h"

static bool axis_varies(const GroupAxis *axis) {
    return group_axis_either(axis)->value_count > 1;
}

// What a point needs of one of an axis's values.
typedef struct {
    uint64_t hash;
    double number; // or NAN
} PlacedValue;

// By place. The caller frees the array.
static PlacedValue *placed_values(const GroupAxis *axis) {
    PlacedValue *all = mem_zeroed(axis->place_count, sizeof *all);
    all[0].number = NAN;
    for (size_t place = 1; place < axis->place_count; place++)
        all[place] = (PlacedValue){hash_text(0, axis->values[place]->text),
                                   (double)axis_number(axis->values[place]->text)};
    return all;
}

static bool has_center(const Row *row) {
    for (size_t i = 0; i < row_pair_count(row); i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            if (is_good(row_pair(row, i)->verdict.sides[side].interval.center))
                return true;
    return false;
}

typedef VEC(VisibleRow) SeriesStarts; // each one's first row, with its number as the section

// Numbers the series as they appear.
static SeriesStarts add_points(AlongChart *chart) {
    const Group *group = chart->group;
    const Selection *selection = chart->selection;
    PlacedValue **values = mem_zeroed(group->axis_count, sizeof(PlacedValue *));
    for (size_t axis = 0; axis < group->axis_count; axis++)
        values[axis] = placed_values(&group->axes[axis]);
    SeriesStarts starts = {0};
    Numbering series = {0};
    for (size_t i = 0; i < selection->counted.count; i++) {
        const Row *row = selection->counted.items[i];
        if (row->group != group)
            continue;
        size_t index = (size_t)(row - group->rows);
        double x = values[chart->axis][group_places(group, chart->axis)[index]].number;
        chart->unplaced += !is_good(x);
        if (!is_good(x) || !has_center(row))
            continue;
        uint64_t key = row->occurrence;
        for (size_t axis = 0; axis < group->axis_count; axis++)
            if (axis != chart->axis && axis_varies(&group->axes[axis]))
                key = hash_number(key, values[axis][group_places(group, axis)[index]].hash);
        size_t number = numbering_add(&series, key);
        if (number == starts.count)
            vec_push(&starts, (VisibleRow){.row = row, .section = (uint32_t)number});
        vec_push(&chart->points, (AlongPoint){row, x, number});
    }
    numbering_release(&series);
    for (size_t axis = 0; axis < group->axis_count; axis++)
        free(values[axis]);
    free((void *)values);
    return starts;
}

static char *name_series(const AlongChart *chart, const Row *row) {
    Buf name = {0};
    for (size_t i = 0; i < row->group->axis_count; i++) {
        const GroupAxis *axis = &row->group->axes[i];
        if (i != chart->axis && axis_varies(axis) && row_value(row, i)) {
            buf_separate(&name, " ");
            buf_printf(&name, "%.*s=%s", (int)axis_bare_length(axis->name), axis->name,
                       row_value(row, i)->label);
        }
    }
    if (row->occurrence)
        buf_printf(&name, " #%u", row->occurrence + 1);
    return buf_take(&name);
}

// Sorts the entries by one axis, and leaves those with the same value in the order they had.
static void sort_by_axis(VisibleRow *entries, size_t count, size_t axis) {
    const Group *group = entries->row->group;
    VEC(const char *) texts = {0};
    for (size_t place = 0; place < group->axes[axis].place_count; place++)
        vec_push(&texts, place ? group->axes[axis].values[place]->text : NULL);
    size_t *ranks = value_ranks(texts.items, texts.count);
    for (size_t i = 0; i < count; i++) {
        entries[i].rank = (int)ranks[group_places(group, axis)[entries[i].row - group->rows]];
        entries[i].order = (uint32_t)i;
    }
    visible_rows_sort(entries, count);
    free(ranks);
    vec_release(&texts);
}

int along_points_by_x(const void *a, const void *b) {
    double left = ((const AlongPoint *)a)->x, right = ((const AlongPoint *)b)->x;
    return (left > right) - (left < right);
}

// A counting sort by series, and then one by x within each.
static void sort_points(AlongChart *chart, const SeriesStarts *order) {
    size_t count = chart->points.count, end = 0;
    struct {
        size_t number, next;
    } *series = mem_zeroed(order->count, sizeof *series);
    for (size_t i = 0; i < count; i++)
        series[chart->points.items[i].series].next++;
    for (size_t i = 0; i < order->count; i++) {
        size_t own = order->items[i].section, length = series[own].next;
        series[own].number = i;
        series[own].next = end;
        end += length;
    }
    AlongPoint *sorted = mem_to_fill(count, sizeof *sorted);
    for (const AlongPoint *each = chart->points.items; each < vec_end(&chart->points); each++)
        sorted[series[each->series].next++] =
            (AlongPoint){each->row, each->x, series[each->series].number};
    for (size_t i = 0, start = 0; i < order->count; i++, start = end) {
        end = series[order->items[i].section].next;
        qsort(sorted + start, end - start, sizeof *sorted, along_points_by_x);
    }
    free(chart->points.items);
    chart->points.items = sorted;
    chart->points.capacity = count;
    free(series);
}

void along_chart_init(AlongChart *chart, const Selection *selection, const Group *group,
                      const char *axis) {
    *chart = (AlongChart){selection, group, axis_find(group, axis), .unplaced = 0};
    if (chart->axis == SIZE_MAX)
        return;
    SeriesStarts starts = add_points(chart);
    if (!starts.count)
        return;
    for (size_t other = group->axis_count; other-- > 0;)
        if (other != chart->axis)
            sort_by_axis(starts.items, starts.count, other);
    for (size_t i = 0; i < starts.count; i++)
        vec_push(&chart->series, name_series(chart, starts.items[i].row));
    sort_points(chart, &starts);
    vec_release(&starts);
}

void along_chart_release(AlongChart *chart) {
    vec_release(&chart->points);
    strings_release(&chart->series);
}
