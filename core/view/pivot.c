#include "core/view/pivot.h"

#include "core/base/numbering.h"
#include "core/base/text.h"

// Gathers one axis's distinct values, in order of appearance. A value's number is its index plus 1,
// so that 0 stands for one that is not known yet.
typedef struct {
    const char *name;
    PivotAxis *gathered;
    Map numbers;        // by key
    const Group *group; // of the last row seen
    size_t axis;        // the axis's index in that group; SIZE_MAX if it has none
    size_t *by_place;   // a cache of numbers, indexed like that axis's values
} AxisCollector;

static size_t number_value(AxisCollector *collector, const char *key, PivotValue value,
                           Arena *arena) {
    size_t *number = map_object(&collector->numbers, key, sizeof *number);
    if (!*number) {
        value.label = arena_string(arena, value.label);
        vec_push(&collector->gathered->values, value);
        *number = collector->gathered->values.count;
    }
    return *number;
}

// For a row that has no value on the axis: its benchmark, its device pair, or "(none)". These keys
// start with a control character, which no axis value can contain.
static size_t number_group(AxisCollector *collector, Arena *arena) {
    PivotValue value = {PIVOT_NONE, .group = collector->group};
    Buf key = {0};
    buf_add(&key, "\1");
    if (collector->axis == SIZE_MAX && text_is_keyword(collector->name, BENCHMARK_AXIS)) {
        value.kind = PIVOT_BENCHMARK;
        group_describe(value.group, &key);
    } else if (collector->axis == SIZE_MAX && text_is_keyword(collector->name, DEVICE_AXIS)) {
        value.kind = PIVOT_DEVICES;
        group_describe_devices(value.group, &key);
    } else {
        buf_add(&key, "(none)");
    }
    value.label = key.data + 1;
    size_t number = number_value(collector, key.data, value, arena);
    buf_release(&key);
    return number;
}

static void enter_group(AxisCollector *collector, const Group *group) {
    collector->group = group;
    collector->axis = axis_find(group, collector->name);
    free(collector->by_place);
    collector->by_place = mem_zeroed(
        collector->axis == SIZE_MAX ? 1 : group->axes[collector->axis].place_count, sizeof(size_t));
}

static size_t index_of_value(AxisCollector *collector, const Row *row, Arena *arena) {
    const Group *group = row->group;
    if (!collector->by_place || group != collector->group)
        enter_group(collector, group);
    bool has_axis = collector->axis != SIZE_MAX;
    size_t place = has_axis ? group_places(group, collector->axis)[row - group->rows] : 0;
    size_t *number = &collector->by_place[place];
    if (!*number && place) {
        const AxisValue *value = group->axes[collector->axis].values[place];
        *number = number_value(collector, value->text,
                               (PivotValue){PIVOT_VALUE, value->label, value, group}, arena);
    } else if (!*number) {
        *number = number_group(collector, arena);
    }
    return *number - 1;
}

// Benchmarks and devices keep their input order, and "(none)" comes last.
static void sort_values(Pivot *pivot, size_t axis) {
    size_t count = pivot->axes[axis].values.count, none = count;
    PivotValue *values = pivot->axes[axis].values.items;
    const PivotValue *unsorted = arena_copy(&pivot->arena, values, count, sizeof *values);
    const char **texts = (const char **)arena_alloc(&pivot->arena, count * sizeof *texts);
    for (size_t i = 0; i < count; i++)
        texts[i] = values[i].value ? values[i].value->text : NULL;
    size_t *ranks = value_ranks(texts, count);
    for (size_t i = 0; i < count; i++)
        none = values[i].kind == PIVOT_NONE ? ranks[i] : none;
    for (size_t i = 0; i < count; i++) {
        ranks[i] = ranks[i] == none ? count - 1 : ranks[i] - (ranks[i] > none);
        values[ranks[i]] = unsorted[i];
    }
    for (PivotCell *cell = pivot->cells.items; cell < vec_end(&pivot->cells); cell++)
        cell->at[axis] = ranks[cell->at[axis]];
    free(ranks);
}

// The row's relative change, signed so that more is worse whichever way the metric points.
static double worsening(const Row *row) {
    return row->verdict.diff * row_shown_sign(row);
}

static void add_row(PivotCell *cell, const Row *row) {
    totals_add_state(&cell->totals, row);
    if (row->standing || isnan(row->verdict.diff))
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
    if (!pivot->cells.items)
        return;
    vec_sort(&pivot->cells, by_place);
    if (view->grouping.kind == GROUPING_HEAT_MAP)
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
    Pivot *pivot;
    const View *view;
    AxisCollector collectors[MOST_GROUPING_AXES];
    Numbering cells;
} Grouper;

// NULL for a row that the view hides.
static PivotCell *cell_for(Grouper *grouper, const Row *row) {
    Pivot *pivot = grouper->pivot;
    if (!view_shows_status(grouper->view, row) || !view_shows_diff(grouper->view, row) ||
        (grouper->view->marked.count && !marks_include(&grouper->view->marked, row)))
        return NULL;
    size_t at[MOST_GROUPING_AXES] = {0};
    for (size_t axis = 0; axis < MOST_GROUPING_AXES && axis < pivot->axis_count; axis++)
        at[axis] = index_of_value(&grouper->collectors[axis], row, &pivot->arena);
    size_t number = numbering_add(&grouper->cells, hash_number(hash_number(0, at[0]), at[1]));
    if (number == pivot->cells.count)
        vec_push(&pivot->cells, (PivotCell){.at = {at[0], at[1]}});
    return &pivot->cells.items[number];
}

static void rank_cells(Grouper *grouper, const Row *const *rows, size_t count) {
    Pivot *pivot = grouper->pivot;
    RowList *lists = mem_zeroed(pivot->cells.count, sizeof *lists);
    for (size_t i = 0; i < count; i++) {
        const PivotCell *cell = cell_for(grouper, rows[i]);
        if (cell)
            vec_push(&lists[cell - pivot->cells.items], rows[i]);
    }
    for (size_t i = 0; i < pivot->cells.count; i++) {
        Ranking ranking = ranking_of(lists[i].items, lists[i].count, &pivot->arena);
        pivot->cells.items[i].ranking = arena_copy(&pivot->arena, &ranking, 1, sizeof ranking);
        vec_release(&lists[i]);
    }
    free(lists);
}

static void add_choice(PivotCell *cell, const Standing *standing, size_t variant, Arena *arena) {
    if (!cell->choice)
        cell->choice = arena_copy(arena, &(CellChoice){.variant = variant}, 1, sizeof(CellChoice));
    CellChoice *choice = cell->choice;
    const Entry *entry = standing_entry(standing, variant);
    choice->is_mixed |= variant != choice->variant;
    if (entry_leads(entry))
        return;
    double loss = entry_is_measured(entry) ? entry->loss : INFINITY;
    choice->exceptions++;
    if (loss >= choice->most_loss) {
        choice->most_loss = loss;
        choice->worst = standing;
    }
}

static void dispatch_cells(Grouper *grouper, const Row *const *rows, size_t count) {
    Pivot *pivot = grouper->pivot;
    DispatchQueue queue = dispatch_queue(rows, count);
    size_t rules = 0;
    for (Dispatch rule; dispatch_next(&queue, false, &rule, &pivot->arena);) {
        pivot->dispatch = rules++ ? NULL : arena_copy(&pivot->arena, &rule, 1, sizeof rule);
        for (const DispatchBranch *each = rule.branches; each < rule.branches + rule.count;
             each++) {
            for (size_t i = 0; i < each->region.row_count; i++) {
                PivotCell *cell = cell_for(grouper, each->region.rows[i]);
                if (cell)
                    add_choice(cell, each->region.rows[i]->standing, each->variant, &pivot->arena);
            }
        }
    }
    vec_release(&queue.rows);
}

void pivot_init(Pivot *pivot, const View *view, const Row *const *rows, size_t count) {
    const char *const *names = view->grouping.axes;
    *pivot = (Pivot){.axis_count = view->grouping.axis_count};
    Grouper grouper = {pivot, view,
                       .collectors = {{names[0], .gathered = &pivot->axes[0]},
                                      {names[1], .gathered = &pivot->axes[1]}}};
    for (size_t i = 0; i < count; i++) {
        if (i + ROWS_AHEAD < count)
            mem_prefetch(rows[i + ROWS_AHEAD], offsetof(Row, amount));
        PivotCell *cell = cell_for(&grouper, rows[i]);
        if (cell)
            add_row(cell, rows[i]);
    }
    if (pivot->cells.count && rows[0]->standing)
        rank_cells(&grouper, rows, count);
    if (count && rows[0]->standing && view->grouping.kind == GROUPING_HEAT_MAP)
        dispatch_cells(&grouper, rows, count);
    for (size_t axis = 0; axis < MOST_GROUPING_AXES && axis < pivot->axis_count; axis++) {
        char *name = text_printf_clean("%.*s", (int)axis_bare_length(names[axis]), names[axis]);
        pivot->axes[axis].name = arena_take(&pivot->arena, name);
        sort_values(pivot, axis);
        map_release(&grouper.collectors[axis].numbers);
        free(grouper.collectors[axis].by_place);
    }
    order_cells(pivot, view);
    numbering_release(&grouper.cells);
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

size_t pivot_variant_at(const Pivot *pivot, size_t line, size_t column) {
    if (!pivot->dispatch || pivot->axis_count < 2)
        return NO_VARIANT;
    const Group *group = pivot->dispatch->group;
    const AxisValue **shape = mem_zeroed(group->axis_count, sizeof(AxisValue *));
    for (size_t axis = 0; axis < MOST_GROUPING_AXES; axis++) {
        size_t own = axis_find(group, pivot->axes[axis].name);
        if (own != SIZE_MAX)
            shape[own] = pivot->axes[axis].values.items[axis ? column : line].value;
    }
    size_t variant = dispatch_variant_for(pivot->dispatch, shape);
    free(shape);
    return variant;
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

bool pivot_has_rule(const Pivot *pivot) {
    for (const PivotCell *cell = pivot->cells.items; cell < vec_end(&pivot->cells); cell++)
        if (cell->choice)
            return true;
    return false;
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
