#include "core/findings/space.h"

typedef struct {
    const AxisValue *value;
    double number;
    uint32_t arrival; // its place in the order of appearance
} Seen;

// The values of one axis, found by their addresses.
typedef struct {
    Seen *seen;
    uint32_t count;
    uint32_t *table; // arrivals, from 1
    size_t mask;
} Roster;

// From 1; 0 for no value.
static uint32_t arrival_of(Roster *roster, const AxisValue *value) {
    if (!value)
        return 0;
    size_t at = ((uintptr_t)value * 0x9e3779b97f4a7c15U >> 32) & roster->mask;
    while (roster->table[at] && roster->seen[roster->table[at] - 1].value != value)
        at = (at + 1) & roster->mask;
    if (!roster->table[at]) {
        roster->table[at] = ++roster->count;
        roster->seen[roster->count - 1] = (Seen){value, .arrival = roster->count};
    }
    return roster->table[at];
}

static Roster roster_new(Arena *arena, size_t most) {
    size_t size = 16;
    while (size < 2 * most)
        size *= 2;
    return (Roster){arena_alloc(arena, most * sizeof(Seen)),
                    .table = arena_zeroed(arena, size, sizeof(uint32_t)), .mask = size - 1};
}

static int compare_seen(const void *left, const void *right) {
    const Seen *a = left, *b = right;
    if (a->number != b->number)
        return a->number > b->number ? 1 : -1;
    // Integers past 2^53 can round to one double.
    long long x = strtoll(a->value->text, NULL, 10), y = strtoll(b->value->text, NULL, 10);
    return (x > y) - (x < y);
}

static bool sort_if_numeric(Roster *roster) {
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->seen[i].value->kind == VALUE_TEXT)
            return false;
        roster->seen[i].number = strtod(roster->seen[i].value->text, NULL);
    }
    qsort(roster->seen, roster->count, sizeof(Seen), compare_seen);
    return true;
}

// Turns a column of arrivals into slots.
static void add_dimension(Space *space, size_t axis, Roster *roster, uint32_t *column) {
    Dimension dimension = {axis, arena_alloc(space->arena, roster->count * sizeof(AxisValue *)),
                           space->slot_count, roster->count, sort_if_numeric(roster)};
    uint32_t *slots = roster->table;
    slots[0] = (uint32_t)(dimension.first + dimension.count);
    for (size_t i = 0; i < dimension.count; i++) {
        dimension.values[i] = roster->seen[i].value;
        slots[roster->seen[i].arrival] = (uint32_t)(dimension.first + i);
    }
    for (size_t row = 0; row < space->row_count; row++)
        column[row] = slots[column[row]];
    space->slot_count += dimension.count + 1;
    space->dimensions[space->dimension_count++] = dimension;
}

static void read_axis(Space *space, const Observation *observations, size_t axis) {
    const GroupAxis *shared = &observations[0].row->group->axes[axis];
    Side side = shared->axes[CMP] ? CMP : REF;
    const Axis *own = shared->axes[side];
    // Rows could take such an axis from either side, and no filter would then select a region.
    if (own->is_partial && shared->is_descriptive && shared->axes[other_side(side)])
        return;
    if (own->value_count + own->is_partial < 2)
        return;
    Roster roster = roster_new(space->arena, own->value_count);
    uint32_t *column = space->slots + space->dimension_count * space->row_count;
    size_t index = shared->index[side];
    bool varies = false;
    for (size_t row = 0; row < space->row_count; row++) {
        const State *state = observations[row].row->states[side];
        column[row] = arrival_of(&roster, index < state->value_count ? state->values[index] : NULL);
        varies |= column[row] != column[0];
    }
    if (varies)
        add_dimension(space, axis, &roster, column);
}

void space_init(Space *space, const Observation *observations, size_t count, Arena *arena) {
    size_t axis_count = observations[0].row->group->axis_count;
    *space =
        (Space){arena, arena_alloc(arena, (axis_count + 1) * sizeof(Dimension)), .row_count = count,
                .slots = arena_alloc(arena, (axis_count + 1) * count * sizeof(uint32_t))};
    // Fetched together, these cost far less than when each row waits for its own.
    for (size_t row = 0; row < count; row++)
        __builtin_prefetch(observations[row].row->states[CMP]);
    for (size_t row = 0; row < count; row++) {
        const State *state = observations[row].row->states[CMP];
        for (size_t i = 0; i < state->value_count; i += 4)
            __builtin_prefetch(state->values + i);
    }
    for (size_t axis = 0; axis < axis_count; axis++)
        read_axis(space, observations, axis);
}
