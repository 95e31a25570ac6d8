#include "core/chart/along_chart.h"

static size_t series_of(AlongChart *chart, const Row *row, Map *known) {
    Buf name = {0};
    for (size_t i = 0; i < row->group->axis_count; i++) {
        const GroupAxis *axis = &row->group->axes[i];
        bool varies = group_axis_either(axis)->value_count > 1;
        if (i != chart->axis && varies && row_value(row, i)) {
            buf_separate(&name, " ");
            buf_printf(&name, "%.*s=%s", (int)axis_bare_length(axis->name), axis->name,
                       row_value(row, i)->label);
        }
    }
    if (row->occurrence)
        buf_printf(&name, " #%u", row->occurrence + 1);
    void **slot = map_slot(known, buf_text(&name));
    if (!*slot) {
        *slot = arena_copy(&known->keys, &chart->series.count, 1, sizeof(size_t));
        vec_push(&chart->series, mem_string(buf_text(&name)));
    }
    buf_release(&name);
    return *(size_t *)*slot;
}

static void add_point(AlongChart *chart, const Row *row, Map *known) {
    const AxisValue *value = row_value(row, chart->axis);
    double x = value ? (double)axis_number(value->text) : NAN;
    chart->unplaced += !is_good(x);
    bool has_center = false;
    Pairs pairs = row_pairs(row);
    for (size_t i = 0; i < pairs.count; i++)
        for (Side side = 0; side < SIDE_COUNT; side++)
            has_center |= is_good(pairs.items[i]->verdict.sides[side].interval.center);
    if (is_good(x) && has_center)
        vec_push(&chart->points, (AlongPoint){row, x, series_of(chart, row, known)});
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

static int by_series_then_x(const void *a, const void *b) {
    const AlongPoint *left = a, *right = b;
    if (left->series != right->series)
        return left->series < right->series ? -1 : 1;
    return (left->x > right->x) - (left->x < right->x);
}

void along_chart_init(AlongChart *chart, const Selection *selection, const Group *group,
                      const char *axis) {
    *chart = (AlongChart){selection, group, axis_find(group, axis), .unplaced = 0};
    if (chart->axis == SIZE_MAX)
        return;
    VEC(VisibleRow) rows = {0};
    for (size_t i = 0; i < selection->counted.count; i++)
        if (selection->counted.items[i]->group == group)
            vec_push(&rows, (VisibleRow){.row = selection->counted.items[i]});
    // The series are numbered as they appear, so this puts them in the order of their values.
    for (size_t other = group->axis_count; other-- > 0 && rows.count;)
        if (other != chart->axis)
            sort_by_axis(rows.items, rows.count, other);
    Map known = {0};
    for (size_t i = 0; i < rows.count; i++)
        add_point(chart, rows.items[i].row, &known);
    vec_release(&rows);
    vec_sort(&chart->points, by_series_then_x);
    map_release(&known);
}

void along_chart_release(AlongChart *chart) {
    vec_release(&chart->points);
    strings_release(&chart->series);
}
