#include "core/judge/match.h"

#include "core/base/text.h"
#include "core/judge/axis_lookup.h"
#include "core/judge/match_states.h"
#include "core/judge/match_warnings.h"
#include "core/judge/pairing.h"

// `common` has what all the device pairs of one benchmark share.
static void match_devices(Matches *matches, const Group *common, const DeviceList lists[SIDE_COUNT],
                          bool warns) {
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
            group->pairing_warning = pairing_warning(group, &matches->arena);
        if (warns)
            group->device_warning = device_warning(group, &matches->arena);
        match_states(group, &matches->arena);
        if (group->row_count)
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

// Takes the axis out of the group. False if the benchmark lacks it, or either value.
static bool split_on_axis(Group *common, const Versus *versus, Arena *arena) {
    size_t found = axis_find(common, versus->axis);
    if (found == SIZE_MAX)
        return false;
    const GroupAxis *axis = &common->axes[found];
    common->versus_axis = axis->index[CMP];
    for (Side side = 0; side < SIDE_COUNT; side++)
        common->versus_values[side] = versus_value(versus, side, axis->axes[side]);
    match_axes(common, arena);
    return common->versus_values[REF] && common->versus_values[CMP];
}

static void match_benchmark(Matches *matches, Group *common, const MatchRules *rules) {
    const Versus *versus = &rules->versus;
    int ids[SIDE_COUNT];
    match_axes(common, &matches->arena);
    common->axis_warning = axis_warning(common, &matches->arena);
    if (versus->spec && axis_find(common, versus->axis) == SIZE_MAX && versus_devices(versus, ids))
        match_devices(matches, common, (DeviceList[]){{{ids[REF]}, 1}, {{ids[CMP]}, 1}}, false);
    else if (!versus->spec || split_on_axis(common, versus, &matches->arena))
        match_devices(matches, common, rules->devices, true);
    else
        matches->off_versus++;
}

static const char *bare_name(void *context, Side side, const void *benchmark) {
    (void)context, (void)side;
    return ((const Benchmark *)benchmark)->bare_name;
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
    pairing_loosen(&pairing, bare_name, NULL);
    file = arena_string(&matches->arena, file);
    for (size_t i = 0; i < pairing.pairs.count; i++) {
        const Pair *pair = &pairing.pairs.items[i];
        Group common = {
            .file = file,
            .is_literal = rules->is_literal,
            .is_loose = pair->is_loose,
            .benchmark_id = hash_text(pair->id, file),
            .results = {results[REF], results[CMP]},
            .benchmarks = {pair->items[REF], pair->items[CMP]},
        };
        if (rules->is_literal && pair->items[CMP] && pair->occurrence && results[REF])
            common.benchmarks[REF] = first_named(results[REF], common.benchmarks[CMP]->name);
        common.name = common.benchmarks[pair->items[CMP] ? CMP : REF]->name;
        match_benchmark(matches, &common, rules);
    }
    pairing_release(&pairing);
}

void matches_release(Matches *matches) {
    vec_release(&matches->groups);
    arena_release(&matches->arena);
}
