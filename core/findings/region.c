// Regions of a benchmark's axes: their representation, the sums over their rows, their penalty for
// multiple comparisons, and their simplification.
#include "core/base/map.h"
#include "core/findings/internal.h"

enum { SHORT_LIST = 6 }; // simplifying a region never starts a longer list of values

typedef struct {
    const AxisValue *value;
    double number;
    uint32_t place; // as in group_places
} Seen;

// The values of one axis that the rows have, in order of appearance.
typedef struct {
    Seen *seen;
    size_t count;
    Map by_text;     // to its Seen
    uint32_t *slots; // by place: at first the place of its Seen, or 0; later its slot
} SeenValues;

static int compare_seen(const void *left, const void *right) {
    const Seen *a = left, *b = right;
    if (a->number != b->number)
        return a->number > b->number ? 1 : -1;
    // Integers past 2^53 can round to the same double.
    long long x = strtoll(a->value->text, NULL, 10), y = strtoll(b->value->text, NULL, 10);
    return (x > y) - (x < y);
}

static bool sort_if_numeric(SeenValues *values) {
    for (size_t i = 0; i < values->count; i++) {
        if (values->seen[i].value->kind == VALUE_TEXT)
            return false;
        values->seen[i].number = strtod(values->seen[i].value->text, NULL);
    }
    qsort(values->seen, values->count, sizeof(Seen), compare_seen);
    return true;
}

// Each row's slot on one dimension.
static uint32_t *space_column(const Space *space, size_t dimension) {
    return space->slots + dimension * space->row_count;
}

// Adds a dimension, and converts its column from places (see group_places) to slots.
static void add_dimension(Space *space, size_t axis, SeenValues *values, uint32_t *column) {
    Dimension dimension = {axis, arena_alloc(space->arena, values->count * sizeof(AxisValue *)),
                           space->slot_count, values->count, sort_if_numeric(values)};
    values->slots[0] = (uint32_t)(dimension.first + dimension.count);
    for (size_t i = 0; i < dimension.count; i++) {
        dimension.values[i] = values->seen[i].value;
        values->slots[values->seen[i].place] = (uint32_t)(dimension.first + i);
    }
    for (size_t row = 0; row < space->row_count; row++)
        column[row] = values->slots[column[row]];
    space->slot_count += dimension.count + 1;
    space->dimensions[space->dimension_count++] = dimension;
}

// A value has a second place for the rows that only REF has, but it is one value of a region.
static uint32_t see_value(SeenValues *values, const AxisValue *value, uint32_t place) {
    Seen *next = &values->seen[values->count];
    *next = (Seen){value, .place = place};
    const Seen *first = map_first(&values->by_text, value->text, next);
    values->count += first == next;
    return first->place;
}

static void read_axis(Space *space, const Group *group, size_t index) {
    const GroupAxis *axis = &group->axes[index];
    // Rows may take this axis from either side, so no filter could select a region of it.
    if (axis->is_descriptive && axis->axes[REF] && axis->axes[CMP] && axis->axes[CMP]->is_partial)
        return;
    SeenValues values = {arena_alloc(space->arena, axis->place_count * sizeof(Seen)),
                         .slots = arena_zeroed(space->arena, axis->place_count, sizeof(uint32_t))};
    uint32_t *column = space_column(space, space->dimension_count);
    bool varies = false;
    for (size_t row = 0; row < space->row_count; row++) {
        uint32_t place = group_places(group, index)[space->rows[row] - group->rows];
        if (place && !values.slots[place])
            values.slots[place] = see_value(&values, axis->values[place], place);
        column[row] = values.slots[place];
        varies |= column[row] != column[0];
    }
    map_release(&values.by_text);
    if (varies)
        add_dimension(space, index, &values, column);
}

void space_init(Space *space, const Row *const *rows, size_t count, Arena *arena) {
    const Group *group = rows[0]->group;
    *space = (Space){arena, rows, arena_alloc(arena, group->axis_count * sizeof(Dimension)),
                     .row_count = count,
                     .slots = arena_alloc(arena, group->axis_count * count * sizeof(uint32_t))};
    for (size_t axis = 0; axis < group->axis_count; axis++)
        read_axis(space, group, axis);
    space->sums = (RowSums){
        .rows = arena_alloc(arena, count * sizeof(uint32_t)),
        .terms = arena_alloc(arena, count * sizeof(WeightedSum)),
        .misses = arena_alloc(arena, count * sizeof(uint16_t)),
        .slot_sums = arena_alloc(arena, (space->slot_count + 1) * sizeof(WeightedSum)),
    };
}

WeightedSum *space_sum_all_rows(Space *space) {
    space->sums.count = space->row_count;
    for (uint32_t row = 0; row < space->row_count; row++)
        space->sums.rows[row] = row;
    return space->sums.terms;
}

// Here and below, `kept` points to a region's flags for one dimension.
static bool keeps_all(const Dimension *dimension, const bool *kept) {
    return kept[dimension->count];
}

bool *region_of_all_rows(const Space *space) {
    return memset(arena_alloc(space->arena, space->slot_count + 1), true, space->slot_count);
}

bool *region_of_row(const Space *space, size_t row) {
    bool *region = arena_zeroed(space->arena, space->slot_count + 1, sizeof *region);
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        region[space_column(space, d)[row]] = true;
        if (keeps_all(dimension, region + dimension->first))
            memset(region + dimension->first, true, dimension->count);
    }
    return region;
}

static bool restricts(const Space *space, const bool *region, size_t dimension) {
    return !keeps_all(&space->dimensions[dimension], region + space->dimensions[dimension].first);
}

void region_count_misses(Space *space, const bool *region) {
    RowSums *sums = &space->sums;
    memset(sums->misses, 0, sums->count * sizeof *sums->misses);
    for (size_t d = 0; d < space->dimension_count; d++) {
        if (!restricts(space, region, d))
            continue;
        const uint32_t *column = space_column(space, d);
        for (size_t i = 0; i < sums->count; i++)
            sums->misses[i] = (uint16_t)(sums->misses[i] + !region[column[sums->rows[i]]]);
    }
}

RowSet region_rows(Space *space, const bool *region) {
    RowSet inside = {.rows = arena_alloc(space->arena, space->row_count * sizeof(uint32_t))};
    space_sum_all_rows(space);
    region_count_misses(space, region);
    for (uint32_t row = 0; row < space->row_count; row++)
        if (!space->sums.misses[row])
            inside.rows[inside.count++] = row;
    return inside;
}

WeightedSum region_sum_by_slot(Space *space, const bool *region) {
    const RowSums *sums = &space->sums;
    region_count_misses(space, region);
    WeightedSum total = {0};
    WeightedSum *slot_sums = memset(sums->slot_sums, 0, space->slot_count * sizeof(WeightedSum));
    size_t stride = space->row_count, end = space->dimension_count * stride;
    for (size_t i = 0; i < sums->count; i++) {
        size_t at = sums->rows[i];
        WeightedSum term = sums->terms[i];
        if (sums->misses[i] == 0) {
            total = sum_add(total, term);
            for (; at < end; at += stride)
                slot_sums[space->slots[at]] = sum_add(slot_sums[space->slots[at]], term);
        } else if (sums->misses[i] == 1) {
            while (region[space->slots[at]])
                at += stride;
            slot_sums[space->slots[at]] = sum_add(slot_sums[space->slots[at]], term);
        }
    }
    return total;
}

double region_penalty(const Space *space, const bool *region) {
    double penalty = 0;
    for (size_t d = 0; d < space->dimension_count; d++)
        penalty += kept_penalty(space, &space->dimensions[d], region + space->dimensions[d].first);
    return penalty;
}

static Span kept_span(const Dimension *dimension, const bool *kept, size_t *count) {
    size_t runs = 0;
    *count = 0;
    for (size_t i = 0; i < dimension->count; i++) {
        *count += kept[i];
        runs += kept[i] && (i == 0 || !kept[i - 1]);
    }
    if (!dimension->is_numeric || runs != 1 || *count == 1)
        return SPAN_LISTED;
    if (kept[dimension->count - 1])
        return SPAN_AT_LEAST;
    return kept[0] ? SPAN_AT_MOST : SPAN_BETWEEN;
}

// The logarithm of the binomial coefficient, by Stirling's formula.
static double log_choices(double n, double k) {
    if (k == 0 || k == n)
        return 0;
    return k * log(n / k) + (n - k) * log(n / (n - k)) - log(2 * M_PI * k * (n - k) / n) / 2;
}

double kept_penalty(const Space *space, const Dimension *dimension, const bool *kept) {
    if (keeps_all(dimension, kept))
        return 0;
    size_t count;
    Span span = kept_span(dimension, kept, &count);
    double values = (double)dimension->count, axes = (double)space->dimension_count;
    // Real changes along a numeric axis are usually ranges, so a list of numbers is penalised more.
    if (span == SPAN_LISTED && count > 1)
        return 2 *
               (log((dimension->is_numeric ? 16 : 2) * axes) + log_choices(values, (double)count));
    return 2 * log(axes * (span == SPAN_BETWEEN ? values * values / 2 : values));
}

// One step of simplification: changes the flags of one dimension, and returns whether it did. In
// these sums, `weight` counts all rows and `sum` counts the wanted ones.
typedef bool Edit(const Dimension *dimension, bool *kept, const WeightedSum *slot_sums,
                  bool *trial);

// Drops the values that bring no wanted row, unless that would start a long list.
static bool drop_unwanted(const Dimension *dimension, bool *kept, const WeightedSum *slot_sums,
                          bool *trial) {
    const WeightedSum *lacking = &slot_sums[dimension->count];
    bool drops = keeps_all(dimension, kept) && lacking->weight > 0;
    for (size_t i = 0; i < dimension->count; i++) {
        trial[i] = kept[i] && (slot_sums[i].sum > 0 || slot_sums[i].weight == 0);
        drops |= trial[i] != kept[i];
    }
    trial[dimension->count] = false;
    size_t count;
    bool is_long = kept_span(dimension, trial, &count) == SPAN_LISTED && count > SHORT_LIST;
    if (!drops || lacking->sum > 0 || (is_long && keeps_all(dimension, kept)))
        return false;
    memcpy(kept, trial, dimension->count + 1);
    return true;
}

// Lifts a restriction that excludes no row, and drops listed values that no row has.
static bool drop_redundant(const Dimension *dimension, bool *kept, const WeightedSum *slot_sums,
                           bool *trial) {
    if (keeps_all(dimension, kept))
        return false;
    size_t count;
    bool excludes = false, is_list = kept_span(dimension, kept, &count) == SPAN_LISTED;
    for (size_t i = 0; i <= dimension->count; i++) {
        excludes |= !kept[i] && slot_sums[i].weight > 0;
        trial[i] = kept[i] && (!is_list || slot_sums[i].weight > 0);
    }
    for (size_t i = 0; i <= dimension->count; i++)
        kept[i] = trial[i] || !excludes;
    return !excludes;
}

static void edit_each(Space *space, bool *region, Edit *edit, bool *trial) {
    bool is_stale = true;
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        if (is_stale)
            region_sum_by_slot(space, region);
        is_stale = edit(dimension, region + dimension->first,
                        space->sums.slot_sums + dimension->first, trial);
    }
}

static size_t most_penalised(const Space *space, const bool *region) {
    size_t found = 0;
    double most = 0;
    for (size_t d = 0; d < space->dimension_count; d++) {
        double penalty =
            kept_penalty(space, &space->dimensions[d], region + space->dimensions[d].first);
        found = penalty > most ? d : found;
        most = greater(most, penalty);
    }
    return found;
}

// The smallest region around the rows, with dimension `open` unrestricted.
static bool *bounding_region(const Space *space, RowSet set, size_t open) {
    bool *region = region_of_all_rows(space);
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        bool *kept = memset(region + dimension->first, false, dimension->count + 1);
        for (size_t i = 0; i < set.count; i++)
            region[space_column(space, d)[set.rows[i]]] = true;
        if (d == open || keeps_all(dimension, kept))
            memset(kept, true, dimension->count + 1);
    }
    return region;
}

// Axes can be redundant, as a test's id is with its parameters. If the other axes select the same
// rows at a lower penalty, this uses them instead.
static void restate(Space *space, bool *region, bool *trial) {
    RowSet inside = region_rows(space, region);
    bool *other = bounding_region(space, inside, most_penalised(space, region));
    if (region_rows(space, other).count != inside.count)
        return;
    edit_each(space, other, drop_redundant, trial);
    if (region_penalty(space, other) < region_penalty(space, region))
        memcpy(region, other, space->slot_count);
}

RowSet region_simplify(Space *space, bool *region, RowSet own) {
    WeightedSum *terms = space_sum_all_rows(space);
    for (size_t row = 0; row < space->row_count; row++)
        terms[row] = (WeightedSum){1, 0};
    for (size_t i = 0; i < own.count; i++)
        terms[own.rows[i]].sum = 1;
    bool *trial = region_of_all_rows(space);
    edit_each(space, region, drop_unwanted, trial);
    edit_each(space, region, drop_redundant, trial);
    restate(space, region, trial);
    return region_rows(space, region);
}

static Restriction restriction_of(Arena *arena, const Dimension *dimension, const bool *kept) {
    Restriction restriction = {.axis = dimension->axis};
    restriction.span = kept_span(dimension, kept, &restriction.value_count);
    restriction.values = arena_alloc(arena, restriction.value_count * sizeof(AxisValue *));
    for (size_t i = 0, count = 0; i < dimension->count; i++)
        if (kept[i])
            restriction.values[count++] = dimension->values[i];
    return restriction;
}

Finding region_finding(const Space *space, const bool *region, RowSet listed, Arena *arena) {
    Restriction *list = arena_alloc(arena, space->dimension_count * sizeof *list);
    Finding finding = {space->rows[0]->group, list,
                       .rows = arena_alloc(arena, listed.count * sizeof(Row *))};
    for (size_t d = 0; d < space->dimension_count; d++) {
        const Dimension *dimension = &space->dimensions[d];
        if (restricts(space, region, d))
            list[finding.restriction_count++] =
                restriction_of(arena, dimension, region + dimension->first);
    }
    for (size_t i = 0; i < listed.count; i++)
        finding.rows[finding.row_count++] = space->rows[listed.rows[i]];
    return finding;
}

Finding region_around(const Row *const *rows, size_t count, Arena *arena) {
    const Group *group = rows[0]->group;
    const Row **all = arena_alloc(arena, group->row_count * sizeof(Row *));
    for (size_t i = 0; i < group->row_count; i++)
        all[i] = &group->rows[i];
    RowSet own = {.rows = arena_alloc(arena, count * sizeof(uint32_t))};
    for (; own.count < count; own.count++)
        own.rows[own.count] = (uint32_t)(rows[own.count] - group->rows);
    Space space;
    space_init(&space, all, group->row_count, arena);
    bool *region = region_of_all_rows(&space);
    return region_finding(&space, region, region_simplify(&space, region, own), arena);
}
