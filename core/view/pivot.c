#include "core/view/pivot.h"

#include "core/base/map.h"
#include "core/base/text.h"

#include <strings.h>

// A value while the rows are gathered, when its place among the others is not yet known.
typedef struct {
    PivotValue value;
    long double number;
    size_t place;
} Slot;

typedef struct {
    const char *name;
    Map by_key;
    VEC(Slot *) slots;
    const Group *group; // of the latest row
    size_t axis;        // in that group; or SIZE_MAX
    Slot **by_place;    // those that the group's rows have needed so far
} Gatherer;

typedef struct {
    Slot *slots[MOST_GROUPING_AXES];
    PivotCell cell;
} Bucket;

static Slot *slot_for(Gatherer *gatherer, const char *key, PivotValue value, Arena *arena) {
    void **found = map_slot(&gatherer->by_key, key);
    if (!*found) {
        bool is_number = value.value && value.value->kind != VALUE_TEXT;
        Slot *slot = mem_zeroed(1, sizeof *slot);
        value.label = arena_string(arena, value.label);
        *slot = (Slot){value, is_number ? axis_number(key) : NAN, gatherer->slots.count};
        vec_push(&gatherer->slots, *found = slot);
    }
    return *found;
}

// Model text has no control characters, so these keys are no axis value's.
static Slot *slot_for_group(Gatherer *gatherer, const Group *group, bool has_axis, Arena *arena) {
    PivotKind kind = has_axis                                          ? PIVOT_NONE
                     : strcasecmp(gatherer->name, BENCHMARK_AXIS) == 0 ? PIVOT_BENCHMARK
                     : strcasecmp(gatherer->name, DEVICE_AXIS) == 0    ? PIVOT_DEVICES
                                                                       : PIVOT_NONE;
    Buf key = {0};
    buf_add(&key, kind == PIVOT_NONE ? "\1(none)" : "\2");
    if (kind == PIVOT_BENCHMARK)
        group_describe(group, &key);
    else if (kind == PIVOT_DEVICES)
        group_describe_devices(group, &key);
    Slot *slot = slot_for(gatherer, key.data, (PivotValue){kind, key.data + 1, NULL, group}, arena);
    buf_release(&key);
    return slot;
}

static void enter_group(Gatherer *gatherer, const Group *group) {
    gatherer->group = group;
    gatherer->axis = axis_find(group, gatherer->name);
    free((void *)gatherer->by_place);
    gatherer->by_place = mem_zeroed(
        gatherer->axis == SIZE_MAX ? 1 : group->axes[gatherer->axis].place_count, sizeof(Slot *));
}

static Slot *slot_of(Gatherer *gatherer, const Row *row, Arena *arena) {
    const Group *group = row->group;
    if (!gatherer->by_place || group != gatherer->group)
        enter_group(gatherer, group);
    bool has_axis = gatherer->axis != SIZE_MAX;
    size_t place = has_axis ? group_places(group, gatherer->axis)[row - group->rows] : 0;
    Slot **known = &gatherer->by_place[place];
    if (!*known && place) {
        const AxisValue *value = group->axes[gatherer->axis].values[place];
        *known = slot_for(gatherer, value->text,
                          (PivotValue){PIVOT_VALUE, value->label, value, group}, arena);
    } else if (!*known) {
        *known = slot_for_group(gatherer, group, has_axis, arena);
    }
    return *known;
}

static int by_number(const void *a, const void *b) {
    const Slot *left = *(Slot *const *)a, *right = *(Slot *const *)b;
    int left_rank = left->value.kind == PIVOT_NONE ? 2 : !!isnan(left->number);
    int right_rank = right->value.kind == PIVOT_NONE ? 2 : !!isnan(right->number);
    if (left_rank != right_rank)
        return left_rank - right_rank;
    if (islessgreater(left->number, right->number))
        return left->number < right->number ? -1 : 1;
    return (left->place > right->place) - (left->place < right->place);
}

static void finish_axis(PivotAxis *axis, Gatherer *gatherer, Arena *arena) {
    char *name = text_printf_clean("%.*s", (int)axis_bare_length(gatherer->name), gatherer->name);
    axis->name = arena_string(arena, name);
    free(name);
    vec_sort(&gatherer->slots, by_number);
    for (size_t i = 0; i < gatherer->slots.count; i++) {
        gatherer->slots.items[i]->place = i;
        vec_push(&axis->values, gatherer->slots.items[i]->value);
    }
}

static void gatherer_release(Gatherer *gatherer) {
    for (size_t i = 0; i < gatherer->slots.count; i++)
        free(gatherer->slots.items[i]);
    vec_release(&gatherer->slots);
    map_release(&gatherer->by_key);
    free((void *)gatherer->by_place);
}

static double harm(const Row *row) {
    return row_status_of_rise(row) == STATUS_SLOW ? row->verdict.diff : -row->verdict.diff;
}

static void add_row(PivotCell *cell, const Row *row) {
    totals_add_row(&cell->totals, row);
    if (isnan(row->verdict.diff))
        return;
    if (!cell->best || harm(row) < harm(cell->best))
        cell->best = row;
    if (!cell->worst || harm(row) > harm(cell->worst))
        cell->worst = row;
}

static int by_place(const void *a, const void *b) {
    const size_t *left = ((const PivotCell *)a)->at, *right = ((const PivotCell *)b)->at;
    size_t axis = left[0] == right[0];
    return (left[axis] > right[axis]) - (left[axis] < right[axis]);
}

// A pivot's lines can be sorted by their change too; a heat map's cells have their places.
static void order_cells(Pivot *pivot, const View *view) {
    vec_sort(&pivot->cells, by_place);
    if (view->grouping.kind == GROUPING_HEAT_MAP || !pivot->cells.count)
        return;
    size_t count = pivot->cells.count;
    const PivotCell *cells = arena_copy(&pivot->arena, pivot->cells.items, count, sizeof *cells);
    VisibleRow *picks = mem_zeroed(count, sizeof *picks);
    for (size_t i = 0; i < count; i++) {
        double change = totals_geomean(&cells[i].totals) - 1;
        double size = view->sort == SORT_DIFF      ? change
                      : view->sort == SORT_ABSDIFF ? fabs(change)
                                                   : -(double)i;
        picks[i] = (VisibleRow){.order = (uint32_t)i, .size = view->reverse ? -size : size};
    }
    visible_rows_sort(picks, count);
    for (size_t i = 0; i < count; i++)
        pivot->cells.items[i] = cells[picks[i].order];
    free(picks);
}

typedef struct {
    VEC(Bucket *) in_order;
    Map by_places;
} Buckets;

static Bucket *bucket_for(Buckets *buckets, Bucket wanted) {
    char key[32], *end = key;
    for (size_t axis = 0; axis < MOST_GROUPING_AXES && wanted.slots[axis]; axis++, *end++ = ' ')
        for (size_t place = wanted.slots[axis]->place; place; place /= 64)
            *end++ = (char)('0' + place % 64);
    *end = '\0';
    void **found = map_slot(&buckets->by_places, key);
    if (!*found)
        vec_push(&buckets->in_order,
                 *found = arena_copy(&buckets->by_places.keys, &wanted, 1, sizeof wanted));
    return *found;
}

void pivot_init(Pivot *pivot, const View *view, const Row *const *rows, size_t count) {
    const Grouping *grouping = &view->grouping;
    *pivot = (Pivot){.axis_count = grouping->axis_count};
    Gatherer gatherers[MOST_GROUPING_AXES] = {{.name = grouping->axes[0]},
                                              {.name = grouping->axes[1]}};
    Buckets buckets = {0};
    for (size_t i = 0; i < count; i++) {
        if (i + ROWS_AHEAD < count)
            mem_prefetch(rows[i + ROWS_AHEAD], offsetof(Row, amount));
        if (!view_shows_status(view, rows[i]) || !view_shows_diff(view, rows[i]))
            continue;
        Bucket wanted = {0};
        for (size_t axis = 0; axis < MOST_GROUPING_AXES && axis < pivot->axis_count; axis++)
            wanted.slots[axis] = slot_of(&gatherers[axis], rows[i], &pivot->arena);
        add_row(&bucket_for(&buckets, wanted)->cell, rows[i]);
    }
    for (size_t axis = 0; axis < MOST_GROUPING_AXES && axis < pivot->axis_count; axis++)
        finish_axis(&pivot->axes[axis], &gatherers[axis], &pivot->arena);
    for (size_t i = 0; i < buckets.in_order.count; i++) {
        Bucket *bucket = buckets.in_order.items[i];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            bucket->cell.at[axis] = bucket->slots[axis]->place;
        vec_push(&pivot->cells, bucket->cell);
    }
    order_cells(pivot, view);
    for (size_t axis = 0; axis < MOST_GROUPING_AXES; axis++)
        gatherer_release(&gatherers[axis]);
    vec_release(&buckets.in_order);
    map_release(&buckets.by_places);
}

void pivot_release(Pivot *pivot) {
    for (size_t axis = 0; axis < MOST_GROUPING_AXES; axis++)
        vec_release(&pivot->axes[axis].values);
    vec_release(&pivot->cells);
    arena_release(&pivot->arena);
}

const PivotValue *pivot_value(const Pivot *pivot, const PivotCell *cell, size_t axis) {
    return &pivot->axes[axis].values.items[cell->at[axis]];
}

const PivotCell *pivot_cell_at(const Pivot *pivot, size_t line, size_t column) {
    PivotCell wanted = {.at = {line, column}};
    return pivot->cells.count
               ? bsearch(&wanted, pivot->cells.items, pivot->cells.count, sizeof wanted, by_place)
               : NULL;
}

void pivot_describe_cell(const Pivot *pivot, const PivotCell *cell, Buf *out) {
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        buf_printf(out, "%s%s=%s", axis ? ", " : "", pivot->axes[axis].name,
                   pivot_value(pivot, cell, axis)->label);
}

// Each uses only a part of the signature.
#define CELL(name)                                                                             \
    static Label name(__attribute__((unused)) const MetricInfo *metric, const PivotCell *cell, \
                      __attribute__((unused)) Status status)

CELL(rows_cell) {
    return label_printf("%zu", totals_rows(&cell->totals));
}

CELL(geomean_cell) {
    return quantity_change(metric, totals_geomean(&cell->totals) - 1);
}

CELL(best_cell) {
    return quantity_change(metric, cell->best ? cell->best->verdict.diff : NAN);
}

CELL(worst_cell) {
    return quantity_change(metric, cell->worst ? cell->worst->verdict.diff : NAN);
}

CELL(count_cell) {
    return label_printf("%zu", cell->totals.counts[status]);
}

CELL(other_cell) {
    return label_printf("%zu", totals_rows(&cell->totals) - totals_judged(&cell->totals));
}

const PivotColumn pivot_columns[PIVOT_COLUMN_COUNT] = {
    {"Rows", rows_cell, STATUS_COUNT},   {"Geomean", geomean_cell, STATUS_COUNT},
    {"Best", best_cell, STATUS_COUNT},   {"Worst", worst_cell, STATUS_COUNT},
    {"SLOW", count_cell, STATUS_SLOW},   {"FAST", count_cell, STATUS_FAST},
    {"SAME", count_cell, STATUS_SAME},   {"AMBG", count_cell, STATUS_AMBG},
    {"Other", other_cell, STATUS_COUNT},
};

Label pivot_column_cell(const PivotColumn *column, const MetricInfo *metric,
                        const PivotCell *cell) {
    return column->format(metric, cell, column->status);
}
