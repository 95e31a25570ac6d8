#include "core/findings/space.h"

typedef struct {
    const AxisValue *value;
    double number;
    uint32_t place; // as in group_places
} Seen;

// The values of one axis that the rows have, in order of appearance.
typedef struct {
    Seen *seen;
    size_t count;
    uint32_t *slots; // by place; until the values are in order, 1 for those seen
} Roster;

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

// Turns a column of places into slots.
static void add_dimension(Space *space, size_t axis, Roster *roster, uint32_t *column) {
    Dimension dimension = {axis, arena_alloc(space->arena, roster->count * sizeof(AxisValue *)),
                           space->slot_count, roster->count, sort_if_numeric(roster)};
    roster->slots[0] = (uint32_t)(dimension.first + dimension.count);
    for (size_t i = 0; i < dimension.count; i++) {
        dimension.values[i] = roster->seen[i].value;
        roster->slots[roster->seen[i].place] = (uint32_t)(dimension.first + i);
    }
    for (size_t row = 0; row < space->row_count; row++)
        column[row] = roster->slots[column[row]];
    space->slot_count += dimension.count + 1;
    space->dimensions[space->dimension_count++] = dimension;
}

static void read_axis(Space *space, const Group *group, const Observation *observations,
                      size_t index) {
    const GroupAxis *axis = &group->axes[index];
    // Rows could take such an axis from either side, and no filter would then select a region.
    if (axis->is_descriptive && axis->axes[REF] && axis->axes[CMP] && axis->axes[CMP]->is_partial)
        return;
    Roster roster = {arena_alloc(space->arena, axis->place_count * sizeof(Seen)),
                     .slots = arena_zeroed(space->arena, axis->place_count, sizeof(uint32_t))};
    uint32_t *column = space->slots + space->dimension_count * space->row_count;
    bool varies = false;
    for (size_t row = 0; row < space->row_count; row++) {
        uint32_t place = group_places(group, index)[observations[row].row - group->rows];
        if (place && !roster.slots[place])
            roster.seen[roster.count++] = (Seen){axis->values[place], .place = place};
        roster.slots[place] = 1;
        column[row] = place;
        varies |= place != column[0];
    }
    if (varies)
        add_dimension(space, index, &roster, column);
}

void space_init(Space *space, const Observation *observations, size_t count, Arena *arena) {
    const Group *group = observations[0].row->group;
    *space = (Space){
        arena, arena_alloc(arena, (group->axis_count + 1) * sizeof(Dimension)), .row_count = count,
        .slots = arena_alloc(arena, (group->axis_count + 1) * count * sizeof(uint32_t))};
    for (size_t axis = 0; axis < group->axis_count; axis++)
        read_axis(space, group, observations, axis);
}
