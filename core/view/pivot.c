#include "core/view/pivot.h"

#include "core/base/text.h"
#include "core/view/value_order.h"

// One distinct value of a grouping axis. `place` is its order of first appearance until finish_axis
// sorts the values, and then its final index.
typedef struct {
    PivotValue value;
    size_t place;
} Slot;

typedef struct {
    const char *name;
    Map by_key;
    VEC(Slot *) slots;
    const Group *group; // of the last row seen
    size_t axis;        // the axis's index in that group; SIZE_MAX if it has none
    Slot **by_place;    // a cache, indexed like that axis's values
} AxisCollector;

typedef struct {
    Slot *slots[MOST_GROUPING_AXES];
    PivotCell cell;
} Bucket;

static Slot *slot_for(AxisCollector *collector, const char *key, PivotValue value, Arena *arena) {
    Slot *slot = map_object(&collector->by_key, key, sizeof *slot);
    if (!slot->value.label) {
        value.label = arena_string(arena, value.label);
        *slot = (Slot){value, collector->slots.count};
        vec_push(&collector->slots, slot);
    }
    return slot;
}

// The slot of a row that has no value on the axis: its benchmark, its device pair, or "(none)".
// These keys start with a control character, which no axis value can contain.
static Slot *slot_for_group(AxisCollector *collector, const Group *group, bool has_axis,
                            Arena *arena) {
    PivotKind kind = PIVOT_NONE;
    if (!has_axis && text_is_keyword(collector->name, BENCHMARK_AXIS))
        kind = PIVOT_BENCHMARK;
    else if (!has_axis && text_is_keyword(collector->name, DEVICE_AXIS))
        kind = PIVOT_DEVICES;
    Buf key = {0};
    buf_add(&key, kind == PIVOT_NONE ? "\1(none)" : "\2");
    if (kind == PIVOT_BENCHMARK)
        group_describe(group, &key);
    else if (kind == PIVOT_DEVICES)
        group_describe_devices(group, &key);
    Slot *slot =
        slot_for(collector, key.data, (PivotValue){kind, key.data + 1, NULL, group}, arena);
    buf_release(&key);
    return slot;
}

static void enter_group(AxisCollector *collector, const Group *group) {
    collector->group = group;
    collector->axis = axis_find(group, collector->name);
    free((void *)collector->by_place);
    collector->by_place = mem_zeroed(
        collector->axis == SIZE_MAX ? 1 : group->axes[collector->axis].place_count, sizeof(Slot *));
}

static Slot *slot_of(AxisCollector *collector, const Row *row, Arena *arena) {
    const Group *group = row->group;
    if (!collector->by_place || group != collector->group)
        enter_group(collector, group);
    bool has_axis = collector->axis != SIZE_MAX;
    size_t place = has_axis ? group_places(group, collector->axis)[row - group->rows] : 0;
    Slot **known = &collector->by_place[place];
    if (!*known && place) {
        const AxisValue *value = group->axes[collector->axis].values[place];
        *known = slot_for(collector, value->text,
                          (PivotValue){PIVOT_VALUE, value->label, value, group}, arena);
    } else if (!*known) {
        *known = slot_for_group(collector, group, has_axis, arena);
    }
    return *known;
}

static int by_slot_place(const void *a, const void *b) {
    const Slot *left = *(Slot *const *)a, *right = *(Slot *const *)b;
    return (left->place > right->place) - (left->place < right->place);
}

// Benchmarks and devices keep their input order, and "(none)" comes last.
static void sort_slots(AxisCollector *collector) {
    size_t count = collector->slots.count;
    Slot **slots = collector->slots.items;
    const char **texts = (const char **)mem_zeroed(count, sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = slots[i]->value.value ? slots[i]->value.value->text : NULL;
    size_t *ranks = value_ranks(texts, count);
    for (size_t i = 0; i < count; i++)
        slots[i]->place = slots[i]->value.kind == PIVOT_NONE ? count : ranks[i];
    vec_sort(&collector->slots, by_slot_place);
    free(ranks);
    free((void *)texts);
}

static void finish_axis(PivotAxis *axis, AxisCollector *collector, Arena *arena) {
    axis->name = arena_take(
        arena, text_printf_clean("%.*s", (int)axis_bare_length(collector->name), collector->name));
    sort_slots(collector);
    for (size_t i = 0; i < collector->slots.count; i++) {
        collector->slots.items[i]->place = i;
        vec_push(&axis->values, collector->slots.items[i]->value);
    }
}

static void collector_release(AxisCollector *collector) {
    vec_release(&collector->slots);
    map_release(&collector->by_key);
    free((void *)collector->by_place);
}

// The row's relative change, signed so that more is worse whichever way the metric points.
static double worsening(const Row *row) {
    return row->verdict.diff * row_shown_sign(row);
}

static void add_row(PivotCell *cell, const Row *row, Arena *arena) {
    totals_add_state(&cell->totals, row);
    if (row_is_ranked(row)) {
        cell->ranking = cell->ranking ? cell->ranking : arena_zeroed(arena, 1, sizeof(Ranking));
        ranking_add_row(cell->ranking, row);
        return;
    }
    if (isnan(row->verdict.diff))
        return;
    if (!cell->best || worsening(row) < worsening(cell->best))
        cell->best = row;
    if (!cell->worst || worsening(row) > worsening(cell->worst))
        cell->worst = row;
}

static int by_place(const void *a, const void *b) {
    const size_t *left = ((const PivotCell *)a)->at, *right = ((const PivotCell *)b)->at;
    size_t axis = left[0] == right[0];
    return (left[axis] > right[axis]) - (left[axis] < right[axis]);
}

// Sorts the cells by their axis values. A pivot table, unlike a heat map, then follows the view's
// sort key.
static void order_cells(Pivot *pivot, const View *view) {
    vec_sort(&pivot->cells, by_place);
    if (view->grouping.kind == GROUPING_HEAT_MAP || !pivot->cells.count)
        return;
    size_t count = pivot->cells.count;
    const PivotCell *cells = arena_copy(&pivot->arena, pivot->cells.items, count, sizeof *cells);
    VisibleRow *entries = mem_zeroed(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        double change = totals_geomean(&cells[i].totals) - 1;
        double size = view->sort == SORT_DIFF      ? change
                      : view->sort == SORT_ABSDIFF ? fabs(change)
                                                   : -(double)i;
        entries[i] = (VisibleRow){.order = (uint32_t)i, .size = view->reverse ? -size : size};
    }
    visible_rows_sort(entries, count);
    for (size_t i = 0; i < count; i++)
        pivot->cells.items[i] = cells[entries[i].order];
    free(entries);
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
    AxisCollector collectors[MOST_GROUPING_AXES] = {{.name = grouping->axes[0]},
                                                    {.name = grouping->axes[1]}};
    Buckets buckets = {0};
    for (size_t i = 0; i < count; i++) {
        if (i + ROWS_AHEAD < count)
            mem_prefetch(rows[i + ROWS_AHEAD], offsetof(Row, amount));
        if (!view_shows_status(view, rows[i]) || !view_shows_diff(view, rows[i]))
            continue;
        Bucket wanted = {0};
        for (size_t axis = 0; axis < MOST_GROUPING_AXES && axis < pivot->axis_count; axis++)
            wanted.slots[axis] = slot_of(&collectors[axis], rows[i], &pivot->arena);
        add_row(&bucket_for(&buckets, wanted)->cell, rows[i], &pivot->arena);
    }
    for (size_t axis = 0; axis < MOST_GROUPING_AXES && axis < pivot->axis_count; axis++)
        finish_axis(&pivot->axes[axis], &collectors[axis], &pivot->arena);
    for (size_t i = 0; i < buckets.in_order.count; i++) {
        Bucket *bucket = buckets.in_order.items[i];
        for (size_t axis = 0; axis < pivot->axis_count; axis++)
            bucket->cell.at[axis] = bucket->slots[axis]->place;
        vec_push(&pivot->cells, bucket->cell);
    }
    order_cells(pivot, view);
    for (size_t axis = 0; axis < MOST_GROUPING_AXES; axis++)
        collector_release(&collectors[axis]);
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

static bool is_value_of(const PivotValue *value, const AxisValue *own, const Group *group) {
    if (value->kind == PIVOT_VALUE)
        return own && text_equal(own->text, value->value->text);
    if (value->kind == PIVOT_BENCHMARK)
        return value->group->benchmark_id == group->benchmark_id;
    if (value->kind == PIVOT_DEVICES)
        return group_device_id(value->group, REF) == group_device_id(group, REF) &&
               group_device_id(value->group, CMP) == group_device_id(group, CMP);
    return !own;
}

size_t pivot_find_value(const PivotAxis *axis, const char *name, const Row *row) {
    size_t index = axis_find(row->group, name);
    const AxisValue *own = index == SIZE_MAX ? NULL : row_value(row, index);
    for (size_t i = 0; i < axis->values.count; i++)
        if (is_value_of(&axis->values.items[i], own, row->group))
            return i;
    return 0;
}

bool pivot_is_sparse(const Pivot *pivot) {
    enum { SMALL_GRID = 10000, MOST_PLACES_PER_CELL = 10 };
    size_t places = pivot->axes[0].values.count * pivot->axes[1].values.count;
    return places > SMALL_GRID && places > MOST_PLACES_PER_CELL * pivot->cells.count;
}

void pivot_describe_cell(const Pivot *pivot, const PivotCell *cell, Buf *out) {
    for (size_t axis = 0; axis < pivot->axis_count; axis++)
        buf_printf(out, "%s%s=%s", axis ? ", " : "", pivot->axes[axis].name,
                   pivot_value(pivot, cell, axis)->label);
}

// Defines a PivotColumn's `format`. Each one uses only some of the parameters.
#define CELL(name)                                                                             \
    static Label name(__attribute__((unused)) const MetricInfo *metric, const PivotCell *cell, \
                      __attribute__((unused)) Status status)

CELL(rows_cell) {
    return label_printf("%zu", totals_rows(&cell->totals));
}

CELL(geomean_cell) {
    return format_change(totals_geomean(&cell->totals) - 1);
}

CELL(best_cell) {
    return format_change(cell->best ? cell->best->verdict.diff : NAN);
}

CELL(worst_cell) {
    return format_change(cell->worst ? cell->worst->verdict.diff : NAN);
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
