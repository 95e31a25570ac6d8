#include "core/compare/match.h"

#include "core/base/text.h"
#include "core/compare/evidence.h"
#include "core/compare/pairing.h"

#include <string.h>

static const char *keep(Arena *arena, Buf *text) {
    const char *kept = text->length ? arena_string(arena, buf_text(text)) : NULL;
    buf_release(text);
    return kept;
}

static GroupAxis group_axis(const Group *group, const Pair *pair) {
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
    return axis;
}

static void match_axes(Arena *arena, Group *group) {
    Pairing pairing = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Benchmark *benchmark = group->benchmarks[side];
        for (size_t i = 0; benchmark && i < benchmark->axis_count; i++)
            pairing_add(&pairing, side, benchmark->axes[i].name, &benchmark->axes[i]);
    }
    pairing_finish(&pairing);
    GroupAxis *axes = arena_alloc(arena, pairing.pairs.count * sizeof *axes);
    for (size_t i = 0; i < pairing.pairs.count; i++)
        axes[i] = group_axis(group, &pairing.pairs.items[i]);
    group->axes = axes;
    group->axis_count = pairing.pairs.count;
    pairing_release(&pairing);
}

static const char *axis_warning(Arena *arena, const Group *group) {
    if (!group->benchmarks[REF] || !group->benchmarks[CMP] ||
        !group->benchmarks[REF]->state_count || !group->benchmarks[CMP]->state_count)
        return NULL;
    Buf text = {0};
    bool unmatched = false;
    for (size_t i = 0; i < group->axis_count; i++) {
        const GroupAxis *axis = &group->axes[i];
        if ((axis->axes[REF] && axis->axes[CMP]) || axis->is_descriptive)
            continue;
        if (!text.length) {
            group_describe(group, &text);
            buf_add(&text, ": the axes differ");
        }
        buf_printf(&text, "; only %s has %s", side_name(axis->axes[REF] ? REF : CMP), axis->name);
        unmatched |= axis->identifies;
    }
    if (text.length)
        buf_add(&text, unmatched ? "; so the states do not match"
                                 : "; with one value each, the states match anyway");
    return keep(arena, &text);
}

static const char *device_warning(Arena *arena, const Group *group) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    Buf fields = {0}, text = {0};
    if (ref && cmp)
        devices_describe_differences(ref, cmp, &fields);
    if (fields.length) {
        buf_add(&text, cmp->id == NO_DEVICE ? "the machines differ (" : "the devices differ (");
        group_describe_devices(group, &text);
        buf_printf(&text, "): %s", buf_text(&fields));
    }
    buf_release(&fields);
    return keep(arena, &text);
}

// After a rerun on just one of several GPUs, position is seldom the pairing that was meant.
static const char *pairing_warning(Arena *arena, const Group *group) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    Buf text = {0};
    if (ref && cmp && ref->id != cmp->id)
        buf_printf(
            &text,
            "the sides ran on different numbers of devices, which pair by position, so REF's "
            "[%d] is compared with CMP's [%d]; --reference-devices and --compare-devices choose "
            "the pairs",
            ref->id, cmp->id);
    return keep(arena, &text);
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

// The tool's main time. For NVBench that is GPU time, or CPU time where neither side has any.
static void choose_metrics(Row *row) {
    const MetricInfo *best = NULL;
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const State *state = row->states[side];
        for (size_t i = 0; state && i < state->metric_count; i++)
            if (state->metrics[i].info->preference > (best ? best->preference : 0))
                best = state->metrics[i].info;
    }
    bool is_literal = row->group->is_literal;
    if (!best || (is_literal && !text_equal(best->short_name, "gpu")))
        return;
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (row->states[side] && (is_literal || !row->states[side]->skip_reason))
            row->metrics[side] = state_metric(row->states[side], best->name);
}

static void pair_states(const Group *group, Pairing *pairing) {
    Buf key = {0};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Benchmark *benchmark = group->benchmarks[side];
        for (size_t i = 0; group->devices[side] && i < benchmark->state_count; i++) {
            const State *state = &benchmark->states[i];
            if (state->device == group->devices[side]->id) {
                state_key(group, side, state, &key);
                pairing_add(pairing, side, buf_text(&key), state);
            }
        }
    }
    pairing_finish(pairing);
    buf_release(&key);
}

static void match_states(Arena *arena, Group *group) {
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
            .evidence = evidence_none(),
        };
        choose_metrics(&group->rows[i]);
    }
    pairing_release(&pairing);
}

// `common` has what all the device pairs of one benchmark share.
static void match_devices(Matches *matches, const Group *common,
                          const DeviceList lists[SIDE_COUNT]) {
    size_t before = matches->groups.count;
    size_t ref_length = device_list_length(&lists[REF], common->benchmarks[REF]);
    size_t cmp_length = device_list_length(&lists[CMP], common->benchmarks[CMP]);
    for (size_t position = 0; position < ref_length || position < cmp_length; position++) {
        Group *group = arena_copy(&matches->arena, common, 1, sizeof *group);
        for (Side side = 0; side < SIDE_COUNT; side++)
            group->devices[side] = device_list_at(&lists[side], group->results[side],
                                                  group->benchmarks[side], position);
        if (!group->devices[REF] && !group->devices[CMP])
            continue;
        group->position = position;
        if (ref_length != cmp_length)
            group->pairing_warning = pairing_warning(&matches->arena, group);
        group->device_warning = device_warning(&matches->arena, group);
        match_states(&matches->arena, group);
        vec_push(&matches->groups, group);
    }
    matches->off_device += matches->groups.count == before && ref_length + cmp_length > 0;
}

// The scripts compare every benchmark of one name with REF's first.
static const Benchmark *first_named(const Result *result, const char *name) {
    for (size_t i = 0; i < result->benchmarks.count; i++)
        if (text_equal(result->benchmarks.items[i].name, name))
            return &result->benchmarks.items[i];
    return NULL;
}

void matches_init(Matches *matches, const char *file, const Result *const results[SIDE_COUNT],
                  const MatchRules *rules) {
    *matches = (Matches){0};
    Pairing pairing = {0};
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; results[side] && i < results[side]->benchmarks.count; i++)
            pairing_add(&pairing, side, results[side]->benchmarks.items[i].name,
                        &results[side]->benchmarks.items[i]);
    pairing_finish(&pairing);
    file = arena_string(&matches->arena, file);
    for (size_t i = 0; i < pairing.pairs.count; i++) {
        const Pair *pair = &pairing.pairs.items[i];
        Group common = {
            .file = file,
            .is_literal = rules->is_literal,
            .benchmark_id = hash_text(pair->id, file),
            .results = {results[REF], results[CMP]},
            .benchmarks = {pair->items[REF], pair->items[CMP]},
        };
        if (rules->is_literal && pair->items[CMP] && pair->occurrence && results[REF])
            common.benchmarks[REF] = first_named(results[REF], common.benchmarks[CMP]->name);
        common.name = common.benchmarks[pair->items[CMP] ? CMP : REF]->name;
        match_axes(&matches->arena, &common);
        common.axis_warning = axis_warning(&matches->arena, &common);
        match_devices(matches, &common, rules->devices);
    }
    pairing_release(&pairing);
}

void matches_release(Matches *matches) {
    vec_release(&matches->groups);
    arena_release(&matches->arena);
}
