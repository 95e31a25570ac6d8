#include "core/judge/match_states.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/judge/evidence.h"
#include "core/judge/pairing.h"

static size_t value_count(const GroupAxis *axis, Side side) {
    return axis->axes[side] ? axis->axes[side]->value_count : 0;
}

static size_t first_place(const GroupAxis *axis, Side side) {
    return 1 + (side == REF ? value_count(axis, CMP) : 0);
}

static void list_values(GroupAxis *axis, Arena *arena) {
    axis->place_count = first_place(axis, REF) + value_count(axis, REF);
    axis->values = arena_zeroed(arena, axis->place_count, sizeof(AxisValue *));
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < value_count(axis, side); i++)
            axis->values[first_place(axis, side) + i] = axis->axes[side]->values[i];
    for (size_t place = 1; place < axis->place_count; place++) {
        const char *label = axis->values[place]->label;
        axis->widest = max_int(axis->widest, text_width(label));
        axis->only_label = place == 1 || text_equal(label, axis->only_label) ? label : NULL;
    }
}

static GroupAxis group_axis(const Group *group, const Pair *pair, Arena *arena) {
    GroupAxis axis = {.index = {SIZE_MAX, SIZE_MAX}};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        if (!pair->items[side] || !group->benchmarks[side])
            continue;
        axis.axes[side] = pair->items[side];
        axis.name = axis.axes[side]->name;
        axis.index[side] = (size_t)(axis.axes[side] - group->benchmarks[side]->axes);
        axis.identifies |= axis.axes[side]->value_count > 1 || axis.axes[side]->is_partial;
        axis.is_descriptive |= axis.axes[side]->is_descriptive;
    }
    axis.identifies |= group->is_literal || (axis.axes[REF] && axis.axes[CMP]);
    axis.identifies &= !axis.is_descriptive;
    list_values(&axis, arena);
    return axis;
}

void match_axes(Group *group, Arena *arena) {
    Pairing pairing = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Benchmark *benchmark = group->benchmarks[side];
        for (size_t i = 0; benchmark && i < benchmark->axis_count; i++)
            if (!group->versus_values[side] || i != group->versus_axis)
                pairing_add(&pairing, side, benchmark->axes[i].name, &benchmark->axes[i]);
    }
    pairing_finish(&pairing);
    GroupAxis *axes = arena_alloc(arena, pairing.pairs.count * sizeof *axes);
    for (size_t i = 0; i < pairing.pairs.count; i++)
        axes[i] = group_axis(group, &pairing.pairs.items[i], arena);
    group->axes = axes;
    group->axis_count = pairing.pairs.count;
    pairing_release(&pairing);
}

// Model text has no control characters, so these can keep the parts of a key apart.
static void state_key(const Group *group, Side side, const State *state, Buf *key) {
    buf_truncate(key, 0);
    for (size_t i = 0; i < group->axis_count; i++) {
        if (!group->axes[i].identifies)
            continue;
        const AxisValue *value = state_value(state, group->axes[i].index[side]);
        buf_add(key, value ? value->text : "\1");
        buf_add_char(key, '\2');
        if (group->is_literal)
            buf_printf(key, "%zu\2", group->axes[i].index[side]);
    }
}

typedef struct {
    const Group *group;
    Buf key;
} Launches;

// Tuning a kernel changes its grid and its block.
static const char *key_without_shape(void *context, Side side, const void *state) {
    Launches *launches = context;
    const Group *group = launches->group;
    buf_truncate(&launches->key, 0);
    for (size_t i = 0; i < group->axis_count; i++) {
        const GroupAxis *axis = &group->axes[i];
        const AxisValue *value = state_value(state, axis->index[side]);
        if (axis->identifies && !text_equal(axis->name, "Grid") && !text_equal(axis->name, "Block"))
            buf_printf(&launches->key, "%s\2", value ? value->text : "\1");
    }
    return buf_text(&launches->key);
}

static bool is_on_side(const Group *group, Side side, const State *state) {
    const AxisValue *wanted = group->versus_values[side];
    return state->device == group->devices[side]->id &&
           (!wanted || state_value(state, group->versus_axis) == wanted);
}

static void pair_states(const Group *group, Pairing *pairing) {
    Buf key = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Benchmark *benchmark = group->benchmarks[side];
        for (size_t i = 0; group->devices[side] && i < benchmark->state_count; i++) {
            const State *state = &benchmark->states[i];
            if (is_on_side(group, side, state)) {
                state_key(group, side, state, &key);
                pairing_add(pairing, side, buf_text(&key), state);
            }
        }
    }
    pairing_finish(pairing);
    Launches launches = {group, key};
    if (group->benchmarks[CMP] && group->benchmarks[CMP]->bare_name)
        pairing_loosen(pairing, key_without_shape, &launches);
    buf_release(&launches.key);
}

static uint32_t place_of(const Row *row, const GroupAxis *axis) {
    Side side = state_value(row->states[CMP], axis->index[CMP]) ? CMP : REF;
    const AxisValue *value = state_value(row->states[side], axis->index[side]);
    return value ? (uint32_t)first_place(axis, side) + value->index : 0;
}

static void place_rows(Group *group, Arena *arena) {
    uint32_t *next = arena_alloc(arena, group->axis_count * group->row_count * sizeof *next);
    group->places = next;
    for (size_t axis = 0; axis < group->axis_count; axis++)
        for (size_t i = 0; i < group->row_count; i++)
            *next++ = place_of(&group->rows[i], &group->axes[axis]);
}

void match_states(Group *group, Arena *arena) {
    Pairing pairing = {0};
    pair_states(group, &pairing);
    group->row_count = pairing.pairs.count;
    group->rows = arena_alloc(arena, group->row_count * sizeof(Row));
    for (size_t i = 0; i < group->row_count; i++) {
        const Pair *pair = &pairing.pairs.items[i];
        group->rows[i] = (Row){
            .group = group,
            .states = {pair->items[REF], pair->items[CMP]},
            .id = hash_number(group->benchmark_id, pair->id),
            .occurrence = pair->occurrence,
            .is_loose = pair->is_loose,
            .evidence = evidence_none(),
        };
    }
    place_rows(group, arena);
    pairing_release(&pairing);
}
