#include "core/match/series.h"

#include "core/base/join.h"
#include "core/base/text.h"
#include "core/kernels/name.h"
#include "core/match/kernels.h"

#include <inttypes.h>

typedef VEC(int) DeviceIds;

typedef struct {
    Matches *matches;
    const MatchSource *sources; // use match_source
    const MatchRules *rules;
    Arena *arena; // the matches'
    size_t run_count;
    // For the benchmark that is being matched.
    MatchedBenchmark *benchmark;
    VEC(size_t) order; // the runs of its span, from the last source's to the first source's
    uint64_t name_id;  // a hash of its name and its occurrence
    MatchedAxis versus_axis;
    bool is_kernel;
    Buf key;
} Matcher;

static const MatchSource *match_source(const Matcher *matcher, size_t source) {
    return &matcher->sources[source - matcher->matches->span.first];
}

// A source's runs in a span.
static RunRange runs_of(const Matcher *matcher, size_t source, RunRange span) {
    RunRange all = {matches_first_run(matcher->matches, source),
                    matches_first_run(matcher->matches, source + 1)};
    return run_range_overlap(all, span);
}

static void order_runs(Matcher *matcher, RunRange sources, RunRange span) {
    matcher->order.count = 0;
    for (size_t source = sources.end; source-- > sources.first;) {
        RunRange runs = runs_of(matcher, source, span);
        for (size_t run = runs.first; run < runs.end; run++)
            vec_push(&matcher->order, run);
    }
}

static const char *file_of(const Matcher *matcher, const JoinEntry *entry) {
    const char *shard_file = matcher->matches->runs[entry->lead]->shard_file;
    return shard_file ? shard_file : matcher->matches->file;
}

// A state's id depends on its own shard, and not on which other files were merged with that.
static uint64_t series_id(const Matcher *matcher, const JoinEntry *entry) {
    const char *file = file_of(matcher, entry);
    const MatchedBenchmark *benchmark = matcher->benchmark;
    return hash_number(file == benchmark->file ? benchmark->id : hash_text(matcher->name_id, file),
                       entry->id);
}

// What the runs of one source have of an axis.
typedef struct {
    bool has_benchmark, has_axis;
    bool varies;       // between its states, some of which may lack it
    const char *value; // the first
} AxisUse;

static AxisUse axis_use(const Matcher *matcher, const JoinEntry *entry, size_t source) {
    RunRange runs = runs_of(matcher, source, matcher->benchmark->span);
    AxisUse use = {0};
    bool is_lacking = false;
    for (size_t run = runs.first; run < runs.end; run++) {
        const Benchmark *benchmark = matched_benchmark(matcher->benchmark, run);
        const Axis *axis = join_item(entry, run);
        use.has_benchmark |= benchmark != NULL;
        is_lacking |= !axis && benchmark && benchmark->state_count;
        if (!axis)
            continue;
        use.has_axis = true;
        use.value = use.value ? use.value : axis->values[0]->text;
        use.varies |= axis->value_count > 1 || axis->is_partial ||
                      !text_equal(use.value, axis->values[0]->text);
    }
    use.varies |= use.has_axis && is_lacking;
    return use;
}

// An axis with just one value, which some sources lack, was added or dropped between them and tells
// no two states apart. Leaving it out lets their states match. An axis whose name has another tag
// in some sources counts as such, so that the ids of its states do not depend on the tags' pairing.
static bool axis_identifies(const Matcher *matcher, const JoinEntry *entry) {
    RunRange sources = matcher->benchmark->sources;
    size_t having = 0, lacking = 0;
    const char *value = NULL;
    for (size_t source = sources.first; source < sources.end; source++) {
        AxisUse use = axis_use(matcher, entry, source);
        if (use.varies || (value && use.value && !text_equal(value, use.value)))
            return true;
        value = use.value ? use.value : value;
        having += use.has_axis;
        lacking += use.has_benchmark && !use.has_axis;
    }
    return matcher->rules->exact_axes || (having > 1 && !lacking && !entry->is_loose);
}

static MatchedAxis matched_axis(const Matcher *matcher, const JoinEntry *entry) {
    size_t *indices = arena_alloc(matcher->arena, run_range_length(entry->span) * sizeof *indices);
    MatchedAxis matched = {.span = entry->span, .stored = indices};
    for (size_t run = entry->span.first; run < entry->span.end; run++) {
        const Benchmark *benchmark = matched_benchmark(matcher->benchmark, run);
        const Axis *axis = join_item(entry, run);
        *indices++ = axis ? (size_t)(axis - benchmark->axes) : SIZE_MAX;
        matched.name = axis ? axis->name : matched.name;
        matched.is_descriptive |= axis && axis->is_descriptive;
        matched.is_setting |= axis && axis->is_setting;
    }
    matched.identifies = !matched.is_descriptive && axis_identifies(matcher, entry);
    return matched;
}

// NVBench's C++ benchmarks tag the names of their axes, as in T{ct}, and their Python twins do not.
static const char *untagged_name(void *context, size_t run, const void *item) {
    (void)run;
    Buf *key = &((Matcher *)context)->key;
    const char *name = ((const Axis *)item)->name;
    buf_truncate(key, 0);
    buf_add_bytes(key, name, axis_bare_length(name));
    return buf_text(key);
}

// Sets the versus axis apart from the others. Returns whether the benchmark has it.
static bool match_axes(Matcher *matcher) {
    MatchedBenchmark *matched = matcher->benchmark;
    Join join = {.list_count = matcher->run_count};
    for (size_t i = 0; i < matcher->order.count; i++) {
        size_t run = matcher->order.items[i];
        const Benchmark *benchmark = matched_benchmark(matched, run);
        for (size_t axis = 0; benchmark && axis < benchmark->axis_count; axis++)
            join_add(&join, run, benchmark->axes[axis].name, &benchmark->axes[axis]);
    }
    if (!matcher->rules->exact_axes)
        join_loosely(&join, NULL, matcher->run_count, untagged_name, matcher);
    MatchedAxis *axes = arena_alloc(matcher->arena, join.entries.count * sizeof *axes);
    AxisSearch versus = axis_search(matcher->rules->versus.axis);
    for (size_t i = 0; i < join.entries.count; i++) {
        axes[i] = matched_axis(matcher, join.entries.items[i]);
        if (versus.typed)
            axis_search_offer(&versus, axes[i].name, i);
    }
    for (size_t i = 0; i < join.entries.count; i++)
        *(i == versus.found ? &matcher->versus_axis : &axes[matched->axis_count++]) = axes[i];
    matched->axes = axes;
    join_release(&join);
    return versus.found != SIZE_MAX;
}

// A benchmark that only one side of a pair has is ADDED or REMOVED. Among more variants, it would
// win against no rival.
static bool is_worth_matching(const Matches *matches, size_t sources_having) {
    return sources_having > (matches->source_count > SIDE_COUNT);
}

// Returns whether enough sources have their values.
static bool find_versus_values(Matcher *matcher) {
    size_t count = matcher->matches->source_count, found = 0;
    const AxisValue **values = arena_zeroed(matcher->arena, count, sizeof(void *));
    for (size_t run = 0; run < matcher->run_count; run++) {
        size_t source = matcher->matches->source_of[run],
               index = matched_axis_index(&matcher->versus_axis, run);
        if (values[source] || index == SIZE_MAX)
            continue;
        values[source] = axis_value_named(&matched_benchmark(matcher->benchmark, run)->axes[index],
                                          match_source(matcher, source)->versus_value, source);
        found += values[source] != NULL;
    }
    matcher->benchmark->versus_values = values;
    return is_worth_matching(matcher->matches, found);
}

typedef enum { KEY_WHOLE, KEY_WITHOUT_SHAPE, KEY_WITHOUT_SETTINGS } KeyKind;

// The model's text has no control characters, so one can stand for a value that is absent.
static uint64_t state_key(const Matcher *matcher, size_t run, const State *state, KeyKind kind) {
    uint64_t key = 0;
    for (size_t i = 0; i < matcher->benchmark->axis_count; i++) {
        const MatchedAxis *axis = &matcher->benchmark->axes[i];
        if (!axis->identifies || (kind == KEY_WITHOUT_SETTINGS && axis->is_setting) ||
            (kind == KEY_WITHOUT_SHAPE && kernel_axis_shape(axis->name)))
            continue;
        const AxisValue *value = matched_value(axis, run, state);
        key = hash_text(key, value ? value->text : "\1");
        if (matcher->rules->exact_axes)
            key = hash_number(key, matched_axis_index(axis, run));
    }
    return key;
}

static const char *loose_key(Matcher *matcher, size_t run, const State *state, KeyKind kind) {
    buf_truncate(&matcher->key, 0);
    buf_printf(&matcher->key, "%" PRIx64, state_key(matcher, run, state, kind));
    return buf_text(&matcher->key);
}

// Tuning a kernel changes its grid and its block.
static const char *key_without_shape(void *matcher, size_t run, const void *state) {
    return loose_key(matcher, run, state, KEY_WITHOUT_SHAPE);
}

static const char *key_without_settings(void *matcher, size_t run, const void *state) {
    return loose_key(matcher, run, state, KEY_WITHOUT_SETTINGS);
}

// This is a second pass, so that states which differ only in a setting still find their own kind.
static void join_across_settings(Matcher *matcher, Join *join) {
    bool has_setting = false;
    for (size_t i = 0; i < matcher->benchmark->axis_count; i++)
        has_setting |= matcher->benchmark->axes[i].is_setting;
    if (!has_setting)
        return;
    join_loosely(join, NULL, matcher->run_count, key_without_settings, matcher);
    for (size_t i = 0; i < join->entries.count; i++)
        join->entries.items[i]->is_loose = false; // they are the same state, and need no caveat
}

// A benchmark's states, chained by their values on the versus axis, so that each of thousands of
// variants need not search all the states for its own.
typedef struct {
    Map firsts;          // by the value's text
    const State **nexts; // by state
} StatesByValue;

static StatesByValue chain_states(const Matcher *matcher, size_t run, const Benchmark *benchmark) {
    StatesByValue chains = {.nexts = mem_zeroed(benchmark->state_count, sizeof(State *))};
    for (size_t k = benchmark->state_count; k-- > 0;) {
        const AxisValue *value = matched_value(&matcher->versus_axis, run, &benchmark->states[k]);
        if (!value)
            continue;
        void **first = map_slot(&chains.firsts, value->text);
        chains.nexts[k] = *first;
        *first = (void *)&benchmark->states[k];
    }
    return chains;
}

// All the sources of a versus have the same runs, so the n-th of each has the n-th chains.
typedef VEC(StatesByValue) RunChains;

static void add_state(const Matcher *matcher, Join *join, size_t run, const Device *device,
                      const State *state) {
    if (state->device == device->id)
        join_add_hashed(join, run, state_key(matcher, run, state, KEY_WHOLE), state);
}

static void add_versus_states(const Matcher *matcher, Join *join, size_t run, const Device *device,
                              RunChains *all) {
    const Benchmark *benchmark = matched_benchmark(matcher->benchmark, run);
    size_t source = matcher->matches->source_of[run];
    size_t own = run - matches_first_run(matcher->matches, source);
    const AxisValue *value = matcher->benchmark->versus_values[source];
    while (all->count <= own)
        vec_push(all, (StatesByValue){0});
    StatesByValue *chains = &all->items[own];
    if (!chains->nexts)
        *chains = chain_states(matcher, run, benchmark);
    for (const State *state = value ? map_get(&chains->firsts, value->text) : NULL; state;
         state = chains->nexts[state - benchmark->states])
        add_state(matcher, join, run, device, state);
}

static void join_states(const Matcher *matcher, const DeviceMatch *match, Join *join) {
    RunChains chains = {0};
    for (size_t i = 0; i < matcher->order.count; i++) {
        size_t run = matcher->order.items[i];
        const Benchmark *benchmark = matched_benchmark(matcher->benchmark, run);
        const Device *device = match_device(match, matcher->matches->source_of[run]);
        if (!device || !benchmark)
            continue;
        if (matcher->benchmark->versus_values) {
            add_versus_states(matcher, join, run, device, &chains);
            continue;
        }
        numbering_reserve(&join->keys, benchmark->state_count);
        for (size_t k = 0; k < benchmark->state_count; k++)
            add_state(matcher, join, run, device, &benchmark->states[k]);
    }
    for (StatesByValue *each = chains.items; each < vec_end(&chains); each++) {
        map_release(&each->firsts);
        free(each->nexts);
    }
    vec_release(&chains);
}

static void match_states(Matcher *matcher, DeviceMatch *match) {
    Join join = {.list_count = matcher->run_count};
    join_states(matcher, match, &join);
    join_across_settings(matcher, &join);
    if (matcher->is_kernel)
        join_in_order(&join, matcher->matches->source_of, matcher->matches->source_count,
                      key_without_shape, matcher);
    Series *series = arena_alloc(matcher->arena, join.entries.count * sizeof *series);
    for (size_t i = 0; i < join.entries.count; i++) {
        const JoinEntry *entry = join.entries.items[i];
        series[i] = (Series){entry->span,
                             join_copy_items(entry, entry->span, matcher->arena),
                             series_id(matcher, entry),
                             (uint32_t)hash_number(matcher->name_id, entry->id),
                             entry->occurrence,
                             entry->is_loose};
    }
    match->series = series;
    match->series_count = join.entries.count;
    join_release(&join);
}

static bool ids_include(const DeviceIds *ids, int id) {
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return true;
    return false;
}

// The devices of one source for one benchmark.
typedef struct {
    DeviceIds used;    // by any of its runs
    const int *listed; // by position
    int versus_id;
} SourceDevices;

static void add_device_ids(DeviceIds *ids, const Benchmark *benchmark) {
    for (size_t i = 0; benchmark && i < benchmark->device_count; i++)
        if (!ids_include(ids, benchmark->devices[i]))
            vec_push(ids, benchmark->devices[i]);
}

// Returns how many positions the source has. The run with the most devices gives their order, so
// that a run which lost one does not move the others.
static size_t list_devices(const Matcher *matcher, size_t source, SourceDevices *devices) {
    RunRange runs = runs_of(matcher, source, matcher->benchmark->span);
    const MatchSource *from = match_source(matcher, source);
    const Benchmark *fullest = NULL;
    for (size_t run = runs.first; run < runs.end; run++) {
        const Benchmark *benchmark = matched_benchmark(matcher->benchmark, run);
        if (benchmark && (!fullest || benchmark->device_count > fullest->device_count))
            fullest = benchmark;
    }
    if (!fullest)
        return 0;
    add_device_ids(&devices->used, fullest);
    for (size_t run = runs.first; run < runs.end; run++)
        add_device_ids(&devices->used, matched_benchmark(matcher->benchmark, run));
    if (matcher->benchmark->is_device_versus) {
        versus_device(matcher->rules->versus.axis, from->versus_value, &devices->versus_id);
        devices->listed = &devices->versus_id;
        return 1;
    }
    devices->listed = from->devices->count ? from->devices->ids : devices->used.items;
    return from->devices->count ? from->devices->count : devices->used.count;
}

// The first run's record of the device; NULL if the benchmark did not run on it.
static const Device *device_at(const MatchSource *source, const SourceDevices *devices,
                               size_t position) {
    int id = devices->listed[position];
    const Device *device = NULL;
    for (size_t i = 0; !device && i < source->run_count && ids_include(&devices->used, id); i++)
        device = result_device(source->runs[i], id);
    return device;
}

// The lists are those of the benchmark's sources.
static void match_positions(Matcher *matcher, const SourceDevices *lists, size_t position_count) {
    MatchedBenchmark *benchmark = matcher->benchmark;
    size_t first = benchmark->sources.first, count = run_range_length(benchmark->sources);
    DeviceMatch *matches = arena_alloc(matcher->arena, position_count * sizeof *matches);
    for (size_t position = 0; position < position_count; position++) {
        const Device **devices = arena_zeroed(matcher->arena, count, sizeof(void *));
        for (size_t i = 0; i < count; i++)
            if (position < benchmark->stored_counts[i].positions)
                devices[i] = device_at(match_source(matcher, first + i), &lists[i], position);
        DeviceMatch *match = &matches[benchmark->device_count];
        *match = (DeviceMatch){benchmark->sources, devices, .position = position};
        match_states(matcher, match);
        benchmark->device_count += match->series_count > 0;
    }
    benchmark->devices = matches;
    matcher->matches->off_device += position_count && !benchmark->device_count;
}

// Devices match by their position in each source's list, whatever their ids.
static void match_devices(Matcher *matcher) {
    RunRange sources = matcher->benchmark->sources;
    size_t count = run_range_length(sources), most = 0;
    SourceDevices *lists = mem_zeroed(count, sizeof *lists);
    DeviceCounts *counts = arena_alloc(matcher->arena, count * sizeof *counts);
    for (size_t i = 0; i < count; i++) {
        counts[i].positions = list_devices(matcher, sources.first + i, &lists[i]);
        counts[i].used = lists[i].used.count;
        most = counts[i].positions > most ? counts[i].positions : most;
    }
    matcher->benchmark->stored_counts = counts;
    match_positions(matcher, lists, most);
    for (size_t i = 0; i < count; i++)
        vec_release(&lists[i].used);
    free(lists);
}

static bool is_axis_versus(const Matcher *matcher) {
    return matcher->rules->versus.spec && matcher->rules->versus.kind == VERSUS_AXIS;
}

static bool is_device_versus(const Matcher *matcher) {
    int id;
    for (size_t source = 0; source < matcher->matches->source_count; source++)
        if (!versus_device(matcher->rules->versus.axis, match_source(matcher, source)->versus_value,
                           &id))
            return false;
    return true;
}

// NVBench's scripts compare every benchmark of one name with the reference's first of that name.
static void use_first_reference(const Matcher *matcher, const Benchmark **benchmarks,
                                const char *name) {
    const Result *reference = matcher->matches->runs[0];
    for (size_t i = reference->benchmarks.count; i-- > 0;)
        if (text_equal(reference->benchmarks.items[i].name, name))
            benchmarks[0] = &reference->benchmarks.items[i];
}

// For a versus between benchmarks: "A vs. B". NULL unless enough sources have theirs.
static const char *name_benchmarks(const Matcher *matcher, const JoinEntry *entry) {
    const Matches *matches = matcher->matches;
    Buf name = {0};
    size_t having = 0;
    for (size_t source = 0; source < matches->source_count; source++) {
        const Benchmark *found = NULL;
        RunRange runs = runs_of(matcher, source, entry->span);
        for (size_t run = runs.first; run < runs.end; run++)
            found = found ? found : join_item(entry, run);
        if (found)
            versus_add_name(&name, found->name, having++);
    }
    const char *kept = arena_take(matcher->arena, buf_take(&name));
    return is_worth_matching(matches, having) ? kept : NULL;
}

// All but its axes and its devices.
static MatchedBenchmark benchmark_of(const Matcher *matcher, const JoinEntry *entry) {
    Matches *matches = matcher->matches;
    const Benchmark *lead = join_item(entry, entry->lead);
    bool uses_first = matcher->rules->exact_axes && entry->occurrence && entry->lead &&
                      matches_first_run(matches, 1);
    RunRange span = {uses_first ? 0 : entry->span.first, entry->span.end};
    const Benchmark **benchmarks = join_copy_items(entry, span, &matches->arena);
    if (uses_first)
        use_first_reference(matcher, benchmarks, lead->name);
    if (lead->bare_name && !is_axis_versus(matcher))
        kernel_regroup(benchmarks, run_range_length(span), matcher->rules->whole_kernels,
                       &matcher->rules->renames, &matches->regrouped);
    const char *file = file_of(matcher, entry);
    bool is_versus = matcher->rules->versus.kind == VERSUS_BENCHMARK;
    return (MatchedBenchmark){
        .name = is_versus ? name_benchmarks(matcher, entry) : lead->name,
        .id = hash_text(entry->id, file),
        .span = span,
        .sources = matches_sources_of(matches, span),
        .stored = benchmarks,
        .file = file,
        .is_loose = entry->is_loose,
    };
}

static void match_benchmark(Matcher *matcher, const JoinEntry *entry) {
    Matches *matches = matcher->matches;
    MatchedBenchmark matched = benchmark_of(matcher, entry);
    matcher->benchmark = &matched;
    order_runs(matcher, matched.sources, matched.span);
    matcher->name_id = entry->id;
    matcher->is_kernel = ((const Benchmark *)join_item(entry, entry->lead))->bare_name;
    bool is_versus = is_axis_versus(matcher);
    bool has_versus_axis = match_axes(matcher);
    matched.is_device_versus = is_versus && !has_versus_axis && is_device_versus(matcher);
    if ((!is_versus && matched.name) || matched.is_device_versus ||
        (has_versus_axis && find_versus_values(matcher))) {
        match_devices(matcher);
        vec_push(&matches->benchmarks, matched);
    } else {
        matches->off_versus++;
    }
    matcher->benchmark = NULL;
}

static void number_runs(Matcher *matcher) {
    Matches *matches = matcher->matches;
    size_t count = run_range_length(matches->span);
    matches->stored_firsts = arena_zeroed(&matches->arena, count + 1, sizeof(size_t));
    for (size_t i = 0; i < count; i++)
        matches->stored_firsts[i + 1] = matcher->run_count += matcher->sources[i].run_count;
    matches->runs = arena_alloc(&matches->arena, matcher->run_count * sizeof(Result *));
    matches->source_of = arena_alloc(&matches->arena, matcher->run_count * sizeof(size_t));
    for (size_t source = matches->span.first, run = 0; source < matches->span.end; source++) {
        const MatchSource *from = match_source(matcher, source);
        for (size_t i = 0; i < from->run_count; i++, run++) {
            matches->runs[run] = from->runs[i];
            matches->source_of[run] = source;
        }
    }
}

static bool are_whole(const Result *const *runs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (runs[i]->is_partial || runs[i]->shard != runs[0]->shard ||
            (i && runs[i]->round && runs[i]->round == runs[i - 1]->round))
            return false;
    return true;
}

// A versus of kernels or of their shapes compares parts of one run, and so do shards.
static bool are_applications(const Matches *matches, size_t run_count, const Versus *versus) {
    for (size_t run = 0; run < run_count; run++)
        if (!matches->runs[run]->is_application ||
            matches->runs[run]->shard !=
                matches->runs[matches_first_run(matches, matches->source_of[run])]->shard)
            return false;
    return !versus->spec || versus->kind == VERSUS_FILE;
}

static void join_benchmarks(Matcher *matcher, Join *join, size_t run) {
    const Result *result = matcher->matches->runs[run];
    if (matcher->rules->versus.kind != VERSUS_BENCHMARK) {
        join_add_benchmarks(join, run, result);
        return;
    }
    const char *wanted = match_source(matcher, matcher->matches->source_of[run])->versus_value;
    for (size_t i = 0; i < result->benchmarks.count; i++)
        if (versus_names_benchmark(wanted, &result->benchmarks.items[i]))
            join_add(join, run, "", &result->benchmarks.items[i]);
}

void matches_init(Matches *matches, const char *file, const MatchSource *sources, RunRange span,
                  size_t source_count, const MatchRules *rules) {
    *matches = (Matches){.span = span, .source_count = source_count};
    matches->file = arena_string(&matches->arena, file);
    Matcher matcher = {matches, sources, rules, .arena = &matches->arena};
    number_runs(&matcher);
    matches->has_whole_runs = are_whole(matches->runs, matcher.run_count);
    matches->is_application = are_applications(matches, matcher.run_count, &rules->versus);
    Join join = {.list_count = matcher.run_count};
    order_runs(&matcher, span, (RunRange){0, matcher.run_count});
    for (size_t i = 0; i < matcher.order.count; i++)
        join_benchmarks(&matcher, &join, matcher.order.items[i]);
    join_renamed_kernels(&join, matches->source_of, source_count, matches->is_application);
    for (size_t i = 0; i < join.entries.count; i++)
        match_benchmark(&matcher, join.entries.items[i]);
    join_release(&join);
    vec_release(&matcher.order);
    buf_release(&matcher.key);
}

void matches_release(Matches *matches) {
    vec_release(&matches->benchmarks);
    regrouped_release(&matches->regrouped);
    arena_release(&matches->arena);
}
