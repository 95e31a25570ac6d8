#include "core/judge/pair.h"

#include "core/base/file.h"
#include "core/base/pool.h"
#include "core/base/text.h"
#include "core/judge/evidence.h"
#include "core/kernels/name.h"

// For each axis and side, from the text of a value to that value in the side's Axis.
typedef struct {
    Map by_text[SIDE_COUNT];
} ValueIndex;

// One axis with the values of all a side's runs; NULL if none of them has it.
static const Axis *unite_axis(const Group *group, Side side, const MatchedAxis *matched,
                              Map *by_text, Arena *arena) {
    Axis united = {matched->name, .is_descriptive = matched->is_descriptive};
    VEC(const AxisValue *) values = {0};
    RunRange runs = group_runs_in(group, side, group->matched->span);
    for (size_t run = runs.first; run < runs.end; run++) {
        const Benchmark *benchmark = matched_benchmark(group->matched, run);
        size_t index = matched_axis_index(matched, run);
        const Axis *axis = index == SIZE_MAX ? NULL : &benchmark->axes[index];
        united.is_partial |= axis ? axis->is_partial : benchmark && benchmark->state_count;
        for (size_t i = 0; axis && i < axis->value_count; i++) {
            void **slot = map_slot(by_text, axis->values[i]->text);
            if (*slot)
                continue;
            AxisValue *value = *slot = arena_copy(arena, axis->values[i], 1, sizeof *value);
            value->index = (uint32_t)values.count;
            vec_push(&values, value);
        }
    }
    united.values = arena_copy(arena, values.items, values.count, sizeof(void *));
    united.value_count = values.count;
    vec_release(&values);
    return united.value_count ? arena_copy(arena, &united, 1, sizeof united) : NULL;
}

static size_t value_count(const GroupAxis *axis, Side side) {
    return axis->axes[side] ? axis->axes[side]->value_count : 0;
}

static size_t first_place(const GroupAxis *axis, Side side) {
    return 1 + (side == REF ? value_count(axis, CMP) : 0);
}

static GroupAxis group_axis(const Group *group, const MatchedAxis *matched, ValueIndex *index,
                            Arena *arena) {
    GroupAxis axis = {matched->name, .is_descriptive = matched->is_descriptive};
    for (Side side = 0; side < SIDE_COUNT; side++)
        axis.axes[side] = unite_axis(group, side, matched, &index->by_text[side], arena);
    if (!axis.axes[REF] && !axis.axes[CMP]) // only other sources have it
        axis.axes[REF] = axis.axes[CMP] =
            arena_copy(arena, &(Axis){matched->name, .is_partial = true}, 1, sizeof(Axis));
    axis.place_count = first_place(&axis, REF) + value_count(&axis, REF);
    axis.values = arena_zeroed(arena, axis.place_count, sizeof(AxisValue *));
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < value_count(&axis, side); i++)
            axis.values[first_place(&axis, side) + i] = axis.axes[side]->values[i];
    for (size_t place = 1; place < axis.place_count; place++) {
        const char *label = axis.values[place]->label;
        axis.widest = max_int(axis.widest, text_width(label));
        axis.only_label = place == 1 || text_equal(label, axis.only_label) ? label : NULL;
    }
    return axis;
}

// The first run that measured the state; failing that, the first that has it.
static const State *representative(const Group *group, Side side, const Series *series) {
    const State *first = NULL;
    RunRange runs = group_runs_in(group, side, series->span);
    for (size_t run = runs.first; run < runs.end; run++) {
        const State *state = series_state(series, run);
        if (state && !state->skip_reason && state->metric_count)
            return state;
        first = first ? first : state;
    }
    return first;
}

// Indices into a match's series, ascending.
typedef VEC(uint32_t) SeriesList;

// Those that each source has.
static SeriesList *list_series(const Matches *matches, const DeviceMatch *match) {
    SeriesList *lists = mem_zeroed(matches->source_count, sizeof *lists);
    for (uint32_t i = 0; i < match->series_count; i++) {
        const Series *series = &match->series[i];
        for (size_t run = series->span.first; run < series->span.end; run++) {
            SeriesList *own = &lists[matches->source_of[run]];
            if (series_state(series, run) && (!own->count || *vec_last(own) != i))
                vec_push(own, i);
        }
    }
    return lists;
}

static void add_row(Group *group, const Series *series) {
    group->rows[group->row_count++] = (Row){
        .group = group,
        .states = {representative(group, REF, series), representative(group, CMP, series)},
        .id = series->id,
        .occurrence = series->occurrence,
        .evidence = &NO_EVIDENCE,
        .series = series,
    };
}

// Two sides have all the series between them. Of more, `lists` says which each has.
static void add_rows(Group *group, const SeriesList *lists, Arena *arena) {
    const DeviceMatch *match = group->match;
    if (!lists) {
        group->rows = arena_alloc(arena, match->series_count * sizeof(Row));
        for (size_t i = 0; i < match->series_count; i++)
            add_row(group, &match->series[i]);
        return;
    }
    bool is_sparse = matches_are_search(group->matches) && !group_has_all_of_baseline(group);
    const SeriesList *cmp = &lists[group->sources[CMP]];
    const SeriesList *ref = is_sparse ? cmp : &lists[group->sources[REF]];
    SeriesList both = {0};
    for (size_t r = 0, c = 0; r < ref->count || c < cmp->count;) {
        bool is_ref = c == cmp->count || (r < ref->count && ref->items[r] < cmp->items[c]);
        vec_push(&both, is_ref ? ref->items[r] : cmp->items[c++]);
        r += r < ref->count && ref->items[r] == *vec_last(&both);
    }
    group->rows = arena_alloc(arena, both.count * sizeof(Row));
    for (size_t i = 0; i < both.count; i++)
        add_row(group, &match->series[both.items[i]]);
    vec_release(&both);
}

static uint32_t place_of(const Row *row, size_t axis, const ValueIndex *index) {
    for (Side side = SIDE_COUNT; side-- > 0;) {
        const AxisValue *value = row_side_value(row, side, axis);
        if (!value)
            continue;
        // The values of the side's first run keep their indices.
        const Axis *united = row->group->axes[axis].axes[side];
        if (value->index >= united->value_count ||
            united->values[value->index]->text != value->text)
            value = map_get(&index->by_text[side], value->text);
        return (uint32_t)first_place(&row->group->axes[axis], side) + value->index;
    }
    return 0;
}

typedef struct {
    const Group *group;
    const ValueIndex *indices;
    uint32_t *places;
} Placing;

static void place_slice(void *context, Slice slice) {
    const Placing *placing = context;
    const Group *group = placing->group;
    for (size_t i = slice.first; i < slice.end; i++)
        for (size_t axis = 0; axis < group->axis_count; axis++)
            placing->places[axis * group->row_count + i] =
                place_of(&group->rows[i], axis, &placing->indices[axis]);
}

static void place_rows(Group *group, const ValueIndex *indices, Arena *arena) {
    uint32_t *places = arena_alloc(arena, group->axis_count * group->row_count * sizeof *places);
    parallel_slices(group->row_count, group->jobs, place_slice, &(Placing){group, indices, places});
    group->places = places;
}

// NULL for an empty text. Takes the buffer's.
static const char *keep_text(Arena *arena, Buf *text) {
    return text->length ? arena_take(arena, buf_take(text)) : NULL;
}

static bool has_states(const Group *group, Side side) {
    RunRange runs = group_runs_in(group, side, group->matched->span);
    for (size_t run = runs.first; run < runs.end; run++) {
        const Benchmark *benchmark = matched_benchmark(group->matched, run);
        if (benchmark && benchmark->state_count)
            return true;
    }
    return false;
}

static const char *axis_warning(const Group *group, Arena *arena) {
    if (!has_states(group, REF) || !has_states(group, CMP) || group->matches->is_application)
        return NULL;
    Buf text = {0};
    bool unmatched = false;
    for (size_t i = 0; i < group->axis_count; i++) {
        const GroupAxis *axis = &group->axes[i];
        if (!axis->axes[REF] == !axis->axes[CMP] || axis->is_descriptive ||
            group->matched->axes[i].is_setting)
            continue;
        if (!text.length)
            buf_printf(&text, "%s: %s: the axes differ", group->run_file, group->name);
        buf_printf(&text, "; only %s has %s", side_name(axis->axes[REF] ? REF : CMP), axis->name);
        unmatched |= group->matched->axes[i].identifies;
    }
    if (text.length)
        buf_add(&text, unmatched ? "; so the states do not match"
                                 : "; with one value each, the states match anyway");
    return keep_text(arena, &text);
}

// Of the side's own source, which in a history is its newest.
static bool has_shards(const Group *group, Side side) {
    const Result *const *runs = group->matches->runs;
    size_t first = matches_first_run(group->matches, group->sources[side]);
    for (size_t run = first; !group->matches->has_whole_runs && run < group_end_run(group, side);
         run++)
        if (runs[run]->shard != runs[first]->shard)
            return true;
    return false;
}

// The device of the side's first run of the benchmark that was on another model; else NULL. A
// history's baseline is described by its newest run alone.
static const Device *other_model(const Group *group, Side side, const Device *model) {
    if (group_side_is_past(group, side) && !has_shards(group, REF))
        return devices_are_different_models(group->devices[REF], model) ? group->devices[REF]
                                                                        : NULL;
    RunRange own = {matches_first_run(group->matches, group->sources[side]),
                    group_end_run(group, side)};
    RunRange runs = run_range_overlap(own, group->matched->span);
    for (size_t run = runs.first; run < runs.end; run++) {
        const Device *device = result_device(group->matches->runs[run], group->devices[side]->id);
        if (device && matched_benchmark(group->matched, run) &&
            devices_are_different_models(device, model))
            return device;
    }
    return NULL;
}

// Sets the devices to those of two runs that measured the state, on different models if there are
// such. Returns whether there are.
static bool state_has_other_models(Group *group, const Series *series) {
    RunRange refs = group_runs_in(group, REF, series->span);
    RunRange cmps = group_runs_in(group, CMP, series->span);
    for (size_t ref = refs.end; ref-- > refs.first;) {
        const Device *before = series_device(group->matches, series, ref);
        for (size_t cmp = cmps.first; before && cmp < cmps.end; cmp++) {
            const Device *after = series_device(group->matches, series, cmp);
            if (!after)
                continue;
            group->devices[REF] = before;
            group->devices[CMP] = after;
            group->has_other_models = devices_are_different_models(before, after);
            if (group->has_other_models)
                return true;
        }
        if (before && group->pools_earlier)
            break;
    }
    return false;
}

// Runs are pooled, so even a change of model that both sides share would pass for noise.
static void find_other_models(Group *group) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Device *own = group->results[side]
                                ? result_device(group->results[side], group->devices[side]->id)
                                : NULL;
        group->devices[side] = own ? own : group->devices[side];
    }
    for (Side side = 0; side < SIDE_COUNT && !group->has_other_models; side++) {
        const Device *other = other_model(group, side, group->devices[other_side(side)]);
        group->has_other_models = other != NULL;
        group->devices[side] = other ? other : group->devices[side];
    }
    // In a history, a state that the previous run lacks is compared with older runs.
    for (size_t i = 0;
         group->pools_earlier && !group->has_other_models && i < group->match->series_count; i++) {
        Group older = *group;
        if (state_has_other_models(&older, &group->match->series[i]))
            *group = older;
    }
    if (!group->has_other_models || !(has_shards(group, REF) || has_shards(group, CMP)))
        return;
    // Shards may be on different models, as long as each state keeps to one.
    for (size_t i = 0; i < group->match->series_count; i++)
        if (state_has_other_models(group, &group->match->series[i]))
            break;
}

static void compare_devices(Group *group, Arena *arena) {
    if (!group->devices[REF] || !group->devices[CMP] || group->matched->is_device_versus)
        return;
    Group compared = *group;
    find_other_models(&compared);
    const Device *ref = compared.devices[REF], *cmp = compared.devices[CMP];
    Buf fields = {0}, text = {0};
    devices_describe_differences(ref, cmp, false, &fields);
    if (fields.length) {
        buf_add(&text, cmp->id == NO_DEVICE ? "the machines differ (" : "the devices differ (");
        group_describe_devices(&compared, &text);
        buf_printf(&text, "): %s", buf_text(&fields));
    }
    buf_release(&fields);
    group->device_warning = keep_text(arena, &text);
    group->has_other_models = compared.has_other_models;
}

// Variants are ranked against each other even in a state that the baseline lacks.
static const char *rival_warning(const Group *group, Arena *arena) {
    if (group->pools_earlier || group->matched->is_device_versus)
        return NULL;
    for (const Row *row = group->rows; row < group->rows + group->row_count; row++) {
        if (!row->states[CMP] || (row->states[REF] && row->states[REF]->metric_count))
            continue;
        const Device *own = series_device(group->matches, row->series, row_state_run(row, CMP));
        const Device *rival = NULL; // the first, with which all the others are compared
        for (size_t run = row->series->span.first; !rival && run < group_first_run(group, CMP);
             run++)
            rival = series_device(group->matches, row->series, run);
        if (own && rival && devices_are_different_models(rival, own))
            return arena_take(arena, string_printf("the devices differ where REF has no value: "
                                                   "CMP ran on %s, and another variant on %s",
                                                   own->name, rival->name));
    }
    return NULL;
}

// After a rerun on just one of several GPUs, position is seldom the pairing that was meant.
static const char *pairing_warning(const Group *group, Arena *arena) {
    const Device *ref = group->devices[REF], *cmp = group->devices[CMP];
    if (!ref || !cmp || ref->id == cmp->id ||
        matched_device_counts(group->matched, group->sources[REF]).positions ==
            matched_device_counts(group->matched, group->sources[CMP]).positions)
        return NULL;
    char *text = string_printf(
        "the sides ran on different numbers of devices, which pair by position, so REF's [%d] is "
        "compared with CMP's [%d]; --reference-devices and --compare-devices choose the pairs",
        ref->id, cmp->id);
    return arena_take(arena, text);
}

// What the groups of one benchmark are made with.
typedef struct {
    Group common;        // what all the device pairs of the current variant share
    ValueIndex *indices; // by axis
    SeriesList **lists;  // by device match, as for add_rows
    Arena *arena;
    Groups *groups;
} Pairer;

static void pair_devices(const Pairer *pairer) {
    const Group *common = &pairer->common;
    Arena *arena = pairer->arena;
    for (size_t i = 0; i < common->matched->device_count; i++) {
        const DeviceMatch *match = &common->matched->devices[i];
        Group *group = arena_copy(arena, common, 1, sizeof *group);
        for (Side side = 0; side < SIDE_COUNT; side++)
            group->devices[side] = match_device(match, group->sources[side]);
        RunRange earlier = run_range_overlap(match->sources, (RunRange){0, group->sources[REF]});
        for (size_t source = earlier.end;
             group->pools_earlier && !group->devices[REF] && source-- > earlier.first;)
            group->devices[REF] = match_device(match, source);
        group->match = match;
        group->position = match->position;
        group->pairing_warning = pairing_warning(group, arena);
        compare_devices(group, arena);
        add_rows(group, pairer->lists[i], arena);
        group->first_count = group->row_count;
        place_rows(group, pairer->indices, arena);
        if (!group->device_warning && group->matches->source_count > SIDE_COUNT)
            group->device_warning = rival_warning(group, arena);
        if (group->row_count)
            vec_push(pairer->groups, group);
    }
}

// A file that is named after its benchmark is not repeated in the label.
static void set_short_names(Group *group, Arena *arena) {
    Buf text = {0};
    const Benchmark *benchmark = group->benchmarks[group->benchmarks[CMP] ? CMP : REF];
    bool is_kernel = benchmark && benchmark->bare_name; // only a third variant may have it
    if (is_kernel)
        kernel_name_brief(group->name, &text);
    group->brief_name = is_kernel ? arena_string(arena, buf_text(&text)) : group->name;
    buf_truncate(&text, 0);
    buf_add_bytes(&text, group->file, file_stem_length(group->file));
    if (!text_equal(path_name(buf_text(&text)), group->brief_name))
        buf_printf(&text, ": %s", group->brief_name);
    group->label = arena_take(arena, buf_take(&text));
}

// The side's first run that has the benchmark, but a history's baseline is described by its newest.
// SIZE_MAX if there is none.
static size_t describing_run(const Group *group, Side side) {
    RunRange runs = group_runs_in(group, side, group->matched->span);
    for (size_t i = 0; i < run_range_length(runs); i++) {
        size_t run = group_side_is_past(group, side) ? runs.end - 1 - i : runs.first + i;
        if (matched_benchmark(group->matched, run))
            return run;
    }
    return SIZE_MAX;
}

static void describe_side(Group *group, Side side) {
    const Result *const *runs = group->matches->runs;
    size_t own = describing_run(group, side), first = group_first_run(group, side);
    if (own != SIZE_MAX && group_side_is_past(group, side))
        first = own;
    while (own != SIZE_MAX && runs[first]->shard != runs[own]->shard)
        first++;
    group->results[side] = first < group_end_run(group, side) ? runs[first] : NULL;
    group->benchmarks[side] = matched_benchmark(group->matched, own);
}

static void forget_values(const Pairer *pairer) {
    for (size_t i = 0; i < pairer->common.matched->axis_count; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            map_release(&pairer->indices[i].by_text[side]);
        pairer->indices[i] = (ValueIndex){0};
    }
}

// The variants of a versus on an axis all have the same runs, and so share their axes.
static void pair_variant(Pairer *pairer) {
    Group *common = &pairer->common;
    const MatchedBenchmark *matched = common->matched;
    for (Side side = 0; side < SIDE_COUNT; side++)
        describe_side(common, side);
    if (!common->axes || !matched->versus_values) {
        forget_values(pairer);
        set_short_names(common, pairer->arena);
        GroupAxis *axes = arena_alloc(pairer->arena, matched->axis_count * sizeof *axes);
        for (size_t i = 0; i < matched->axis_count; i++)
            axes[i] = group_axis(common, &matched->axes[i], &pairer->indices[i], pairer->arena);
        common->axes = axes;
        common->axis_warning = axis_warning(common, pairer->arena);
    }
    pair_devices(pairer);
}

// Tells those of a benchmark's groups that are on these devices of each other.
static void link_pairs(Group *const *groups, size_t count, const DeviceMatch *match, Arena *arena) {
    Group **pairs = arena_alloc(arena, count * sizeof(Group *));
    size_t found = 0, fullest = 0;
    for (size_t i = 0; i < count; i++)
        if (groups[i]->match == match)
            pairs[found++] = groups[i];
    for (size_t i = 1; i < found; i++)
        fullest = pairs[i]->row_count > pairs[fullest]->row_count ? i : fullest;
    for (; fullest > 0; fullest--) {
        Group *earlier = pairs[fullest - 1];
        pairs[fullest - 1] = pairs[fullest];
        pairs[fullest] = earlier;
    }
    for (size_t i = 0; i < found; i++) {
        pairs[i]->pairs = (const Group *const *)pairs;
        pairs[i]->pair_count = found;
        pairs[i]->pair = i;
    }
}

static void pair_benchmark(Pairer *pairer, const Pairing *pairing) {
    const Matches *matches = pairer->common.matches;
    const MatchedBenchmark *matched = pairer->common.matched;
    size_t first = pairer->groups->count;
    bool has_variants = matches->source_count > SIDE_COUNT && !pairing->pools_earlier;
    pairer->indices = mem_zeroed(matched->axis_count, sizeof *pairer->indices);
    pairer->lists = mem_zeroed(matched->device_count, sizeof(SeriesList *));
    for (size_t k = 0; has_variants && k < matched->device_count; k++)
        pairer->lists[k] = list_series(matches, &matched->devices[k]);
    for (size_t source = pairing->pools_earlier ? pairing->baseline : 0;
         source < matches->source_count; source++) {
        pairer->common.sources[CMP] = source;
        pairer->common.variant = pairing->pools_earlier ? CMP : source;
        if (pairing_side(pairing, source) == CMP)
            pair_variant(pairer);
    }
    for (size_t k = 0; k < matched->device_count; k++) {
        if (pairer->groups->count > first)
            link_pairs(pairer->groups->items + first, pairer->groups->count - first,
                       &matched->devices[k], pairer->arena);
        for (size_t source = 0; has_variants && source < matches->source_count; source++)
            vec_release(&pairer->lists[k][source]);
        free(pairer->lists[k]);
    }
    forget_values(pairer);
    free(pairer->indices);
    free(pairer->lists);
}

void pair_with_baseline(const Matches *matches, const Pairing *pairing, Arena *arena,
                        Groups *groups) {
    const char *run_file = arena_string(arena, pairing->run_file);
    for (size_t i = 0; i < matches->benchmarks.count; i++) {
        const MatchedBenchmark *matched = &matches->benchmarks.items[i];
        Group common = {matched->file,
                        matched->name,
                        matched->file == matches->file ? run_file : matched->file,
                        matched->id,
                        matches,
                        matched,
                        .sources = {pairing->baseline},
                        .pools_earlier = pairing->pools_earlier,
                        .has_reruns = pairing->has_reruns,
                        .axis_count = matched->axis_count,
                        .conventions = pairing->conventions,
                        .jobs = pairing->jobs};
        pair_benchmark(&(Pairer){common, .arena = arena, .groups = groups}, pairing);
    }
}
