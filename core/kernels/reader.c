#include "core/kernels/reader.h"

#include "core/kernels/launches.h"
#include "core/kernels/name.h"
#include "core/kernels/roofline.h"
#include "core/kernels/table.h"
#include "core/read/catalog.h"

// The launches of one kernel that share a device, grid, block and NVTX range.
typedef struct {
    int device;
    const char *grid, *block, *range; // "" if there is none
    VEC(const NcuLaunch *) launches;
} NcuState;

typedef struct {
    const char *name, *bare_name;
    VEC(NcuState *) states;
} NcuKernel;

// Owns the kernels and their states, and borrows the launches.
typedef struct {
    Arena arena;
    VEC(NcuKernel *) kernels; // in order of first launch
} NcuKernels;

typedef struct {
    NcuKernels *out;
    const NcuLaunches *launches;
    Map kernels_by_name, states_by_key;
} LaunchGrouping;

static const char *keep(LaunchGrouping *grouping, Buf *text) {
    const char *kept = arena_string(&grouping->out->arena, buf_text(text));
    buf_release(text);
    return kept;
}

static double value_named(const LaunchGrouping *grouping, const NcuLaunch *launch,
                          const char *name) {
    return ncu_launch_value(launch, map_get(&grouping->launches->counters_by_name, name));
}

// Older versions of ncu have no column for a shape, and give it only as counters. `what` is "grid"
// or "block".
static void describe_shape(const LaunchGrouping *grouping, const NcuLaunch *launch,
                           const char *cell, const char *what, Buf *out) {
    if (*cell) {
        kernel_shape(cell, out);
        return;
    }
    double size = value_named(grouping, launch, label_printf("launch__%s_size", what).text),
           dims[3];
    for (int i = 0; i < 3; i++)
        dims[i] =
            value_named(grouping, launch, label_printf("launch__%s_dim_%c", what, 'x' + i).text);
    if (!isnan(dims[0] + dims[1] + dims[2]))
        kernel_shape(label_printf("(%.0f, %.0f, %.0f)", dims[0], dims[1], dims[2]).text, out);
    else if (!isnan(size))
        buf_printf(out, "%.0f", size);
}

static NcuKernel *kernel_of(LaunchGrouping *grouping, const NcuLaunch *launch) {
    Buf name = {0}, bare = {0};
    kernel_name_normalise(launch->kernel, &name);
    void **slot = map_slot(&grouping->kernels_by_name, buf_text(&name));
    if (!*slot) {
        kernel_name_bare(buf_text(&name), &bare);
        NcuKernel kernel = {.name = keep(grouping, &name), .bare_name = keep(grouping, &bare)};
        *slot = arena_copy(&grouping->out->arena, &kernel, 1, sizeof kernel);
        vec_push(&grouping->out->kernels, *slot);
    }
    buf_release(&name);
    return *slot;
}

static NcuState *state_of(LaunchGrouping *grouping, NcuKernel *kernel, const NcuLaunch *launch) {
    Buf grid = {0}, block = {0}, range = {0};
    describe_shape(grouping, launch, launch->grid, "grid", &grid);
    describe_shape(grouping, launch, launch->block, "block", &block);
    kernel_ranges(launch->started_ranges, &range);
    kernel_ranges(launch->pushed_ranges, &range);
    NcuState state = {(int)launch->device, keep(grouping, &grid), keep(grouping, &block),
                      keep(grouping, &range), .launches = {0}};
    char *key = string_printf("%p %d %s %s %s", (void *)kernel, state.device, state.grid,
                              state.block, state.range);
    void **slot = map_slot(&grouping->states_by_key, key);
    free(key);
    if (!*slot) {
        *slot = arena_copy(&grouping->out->arena, &state, 1, sizeof state);
        vec_push(&kernel->states, *slot);
    }
    return *slot;
}

static void group_launches(NcuKernels *kernels, const NcuLaunches *launches,
                           const Cancellation *cancellation) {
    *kernels = (NcuKernels){0};
    LaunchGrouping grouping = {.out = kernels, .launches = launches};
    for (size_t i = 0; i < launches->launches.count && !is_cancelled(cancellation); i++) {
        const NcuLaunch *launch = launches->launches.items[i];
        NcuState *state = state_of(&grouping, kernel_of(&grouping, launch), launch);
        vec_push(&state->launches, launch);
    }
    map_release(&grouping.kernels_by_name);
    map_release(&grouping.states_by_key);
}

static void kernels_release(NcuKernels *kernels) {
    for (size_t k = 0; k < kernels->kernels.count; k++) {
        NcuKernel *kernel = kernels->kernels.items[k];
        for (size_t s = 0; s < kernel->states.count; s++)
            vec_release(&kernel->states.items[s]->launches);
        vec_release(&kernel->states);
    }
    vec_release(&kernels->kernels);
    arena_release(&kernels->arena);
}

// The metrics that are computed from the counters.
enum { FLOPS, INTENSITY, ROOF_FRACTION, DERIVED_COUNT };

static const MetricInfo derived[DERIVED_COUNT] = {
    {"flops", .unit = UNIT_FLOPS_PER_SECOND, .direction = MORE_IS_BETTER},
    {"intensity", .unit = UNIT_FLOPS_PER_BYTE, .direction = MORE_IS_BETTER},
    {"roof_fraction", .unit = UNIT_FRACTION, .direction = MORE_IS_BETTER},
};

// Hands the grouped launches to a builder, and notes what to warn about.
typedef struct {
    Builder *builder;
    const NcuLaunches *launches;
    const Cancellation *cancellation;
    const NcuCounter *duration; // or NULL
    Measure measure;            // for one counter at a time
    MetricDraft **metrics;      // by counter, so that no name is looked up twice
    size_t untimed;             // launches with no duration
    const char *untimed_kernel; // of the first of those
    bool has_tensor_work;       // in a kernel whose FLOP were counted
    MemoryLevel innermost;      // the innermost level that an intensity was computed for
} KernelEmitter;

typedef struct {
    const NcuLaunches *launches;
    const NcuLaunch *launch;
} LaunchCounters;

static double launch_counter(const void *source, const char *name) {
    const LaunchCounters *from = source;
    return ncu_launch_value(from->launch, map_get(&from->launches->counters_by_name, name));
}

static void add_device(KernelEmitter *emitter, const NcuState *state) {
    Builder *builder = emitter->builder;
    const NcuLaunch *launch = state->launches.items[0];
    double sms = launch_counter(&(LaunchCounters){emitter->launches, launch},
                                "device__attribute_multiprocessor_count");
    Label capability = label_printf("%s", launch->capability);
    char *comma = strchr(capability.text, ','); // from a spreadsheet
    if (comma)
        *comma = '.';
    const char *name = builder_text(builder, *launch->device_name ? launch->device_name : "GPU");
    Field fields[3];
    size_t count = 0;
    if (*launch->device_name)
        fields[count++] = (Field){"name", name};
    if (*capability.text)
        fields[count++] = (Field){"compute_capability", builder_text(builder, capability.text)};
    if (!isnan(sms))
        fields[count++] = (Field){"number_of_sms", builder_text(builder, format_exact(sms).text)};
    builder_add_device(builder, (Device){state->device, name, fields, count});
}

static void add_sample(Measure *measure, double value) {
    if (isfinite(value))
        vec_push(&measure->samples, value);
}

// The quartiles are the samples at the nearest ranks, which is how the rules compute them.
static void set_quartiles(Measure *measure) {
    double *values = measure->samples.items;
    size_t count = measure->samples.count;
    counter_median(values, count);
    for (size_t i = 0; i < 3; i++)
        measure_set(measure, (Stat)(STAT_Q1 + i), values[(25 * (i + 1) * (count - 1) + 50) / 100]);
    measure_set(measure, STAT_IQR, measure->stats[STAT_Q3] - measure->stats[STAT_Q1]);
}

// Only the duration keeps its samples: a report may have a thousand counters for each launch.
static void emit(KernelEmitter *emitter, Measure *measure) {
    bool keeps_samples = measure->info.preference;
    if (measure->samples.count > 1 && !keeps_samples)
        set_quartiles(measure);
    if (measure->samples.count)
        measure_emit(measure, emitter->builder, keeps_samples);
}

static void emit_counter(KernelEmitter *emitter, const NcuState *state, const NcuCounter *counter) {
    Measure *measure = &emitter->measure;
    measure->info = counter->info;
    measure->metric = emitter->metrics[counter->index];
    measure->samples.count = measure->recorded = 0;
    for (size_t i = 0; i < state->launches.count; i++) {
        double value = ncu_launch_value(state->launches.items[i], counter);
        if (counter != emitter->duration || value > 0)
            add_sample(measure, value);
    }
    emit(emitter, measure);
    emitter->metrics[counter->index] = measure->metric;
}

typedef struct {
    const NcuLaunches *launches;
    const NcuState *state;
} StateCounters;

// The median of a counter over the launches: the value that state_counters gives once the result is
// built.
static double median_counter(const void *source, const char *name) {
    const StateCounters *from = source;
    const NcuCounter *counter = map_get(&from->launches->counters_by_name, name);
    Measure measure = {0};
    for (size_t i = 0; counter && i < from->state->launches.count; i++) {
        double value = ncu_launch_value(from->state->launches.items[i], counter);
        if (!counter->info.preference || value > 0)
            add_sample(&measure, value);
    }
    double median = counter_median(measure.samples.items, measure.samples.count);
    vec_release(&measure.samples);
    return median;
}

// For a derived metric. Its spread is that of the launches, but its centre is computed from the
// median counters, so that it agrees with the roofline chart.
static void emit_with_center(KernelEmitter *emitter, Measure *measure, double center) {
    if (measure->samples.count < 2 || !isfinite(center)) {
        emit(emitter, measure);
        return;
    }
    set_quartiles(measure);
    measure_set(measure, STAT_MEDIAN, center);
    measure_set(measure, STAT_Q1, fmin(measure->stats[STAT_Q1], center));
    measure_set(measure, STAT_Q3, fmax(measure->stats[STAT_Q3], center));
    measure_set(measure, STAT_IQR, measure->stats[STAT_Q3] - measure->stats[STAT_Q1]);
    measure_emit(measure, emitter->builder, false);
}

static void emit_derived(KernelEmitter *emitter, const NcuState *state) {
    Measure measures[DERIVED_COUNT] = {0};
    for (size_t i = 0; i < state->launches.count && !is_cancelled(emitter->cancellation); i++) {
        LaunchCounters source = {emitter->launches, state->launches.items[i]};
        Counters counters = {launch_counter, &source};
        RooflineSummary summary = roofline_summary(counters);
        add_sample(&measures[FLOPS], summary.flops);
        add_sample(&measures[INTENSITY], summary.intensity);
        add_sample(&measures[ROOF_FRACTION], summary.share);
        emitter->has_tensor_work |= !isnan(summary.flops) && roofline_has_tensor_work(counters);
        if (!isnan(summary.intensity) && summary.level > emitter->innermost)
            emitter->innermost = summary.level;
    }
    RooflineSummary middle = {0};
    if (state->launches.count > 1)
        middle = roofline_summary(
            (Counters){median_counter, &(StateCounters){emitter->launches, state}});
    const double centers[DERIVED_COUNT] = {middle.flops, middle.intensity, middle.share};
    for (size_t i = 0; i < DERIVED_COUNT; i++) {
        measures[i].info = derived[i];
        emit_with_center(emitter, &measures[i], centers[i]);
        vec_release(&measures[i].samples);
    }
}

static void set_shape(Builder *builder, const char *axis, const char *shape) {
    if (*shape)
        builder_set_axis(builder, axis, strchr(shape, 'x') ? VALUE_TEXT : VALUE_INTEGER, shape);
}

static void emit_state(KernelEmitter *emitter, const NcuKernel *kernel, const NcuState *state) {
    Builder *builder = emitter->builder;
    add_device(emitter, state);
    set_shape(builder, GRID_AXIS, state->grid);
    set_shape(builder, BLOCK_AXIS, state->block);
    if (*state->range)
        builder_set_axis(builder, "NVTX", VALUE_TEXT, state->range);
    if (emitter->duration)
        emit_counter(emitter, state, emitter->duration);
    size_t timed = emitter->duration ? emitter->measure.samples.count : 0;
    if (timed < state->launches.count && !emitter->untimed)
        emitter->untimed_kernel = kernel->bare_name;
    emitter->untimed += state->launches.count - timed;
    emit_derived(emitter, state);
    for (size_t i = 0; i < emitter->launches->counters.count; i++)
        if (emitter->launches->counters.items[i] != emitter->duration)
            emit_counter(emitter, state, emitter->launches->counters.items[i]);
    builder_end_state(builder, state->device, NULL, true);
}

static int by_id(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

// Which device launched first is a matter of chance, so they are listed by id.
static void emit_kernel(KernelEmitter *emitter, const NcuKernel *kernel) {
    Builder *builder = emitter->builder;
    for (size_t i = 0; i < kernel->states.count && !is_cancelled(emitter->cancellation); i++)
        emit_state(emitter, kernel, kernel->states.items[i]);
    vec_sort(&builder->devices, by_id);
    builder_end_benchmark(builder, kernel->name);
    vec_last(&builder->result->benchmarks)->bare_name = builder_text(builder, kernel->bare_name);
}

static void warn(const KernelEmitter *emitter) {
    Builder *builder = emitter->builder;
    const char *path = builder->result->path;
    for (size_t i = 0; i < emitter->launches->warnings.count; i++)
        builder_warn(builder, "%s: %s", path, emitter->launches->warnings.items[i]);
    if (emitter->launches->error)
        builder->result->error = builder_text(builder, emitter->launches->error);
    if (!emitter->duration)
        builder_warn(builder,
                     "%s has no " DURATION_COUNTER "; --metric compares one of its other counters",
                     path);
    else if (emitter->untimed)
        builder_warn(builder, "%s: launches with no duration: %zu, the first of %s", path,
                     emitter->untimed, emitter->untimed_kernel);
    if (emitter->has_tensor_work)
        builder_warn(builder, TENSOR_NOTE ", so flops, intensity and roof_fraction understate the "
                                          "kernels that use them");
    if (emitter->innermost != LEVEL_DRAM)
        builder_warn(builder, "%s has no DRAM traffic, so intensity and roof_fraction are of %s",
                     path, memory_level_name(emitter->innermost));
}

static void emit_all(const NcuLaunches *launches, const Cancellation *cancellation,
                     Builder *builder) {
    NcuKernels kernels;
    group_launches(&kernels, launches, cancellation);
    KernelEmitter emitter = {builder, launches, cancellation,
                             .duration = map_get(&launches->counters_by_name, DURATION_COUNTER),
                             .metrics =
                                 mem_zeroed(launches->counters.count, sizeof(MetricDraft *))};
    for (size_t i = 0; i < kernels.kernels.count; i++)
        emit_kernel(&emitter, kernels.kernels.items[i]);
    warn(&emitter);
    builder->result->tool = TOOL_NSIGHT_COMPUTE;
    vec_release(&emitter.measure.samples);
    free((void *)emitter.metrics);
    kernels_release(&kernels);
}

ReadOutcome ncu_read(Json *json, Builder *builder) {
    if (!ncu_table_is_in(json->start))
        return READ_NOT_A_RESULT;
    NcuLaunches launches;
    bool valid = ncu_launches_read(&launches, json->start, (size_t)(json->end - json->start),
                                   json->cancellation, json->error);
    if (valid)
        emit_all(&launches, json->cancellation, builder);
    ncu_launches_release(&launches);
    valid = valid && (!is_cancelled(json->cancellation) || fail(json->error, CANCELLED_MESSAGE));
    return valid ? READ_DONE : READ_FAILED;
}
