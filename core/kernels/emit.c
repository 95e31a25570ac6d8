#include "core/kernels/emit.h"

#include "core/kernels/name.h"
#include "core/kernels/roofline.h"
#include "core/kernels/totals.h"
#include "core/read/catalog.h"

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

// The source of the Counters of one launch, or of all those of a state.
typedef struct {
    const NcuLaunches *all;
    const NcuLaunch *const *items;
    size_t count;
} SomeLaunches;

static double launch_counter(const void *source, const char *name) {
    const SomeLaunches *from = source;
    return ncu_launch_value_named(from->all, *from->items, name);
}

static void add_device(KernelEmitter *emitter, const NcuState *state) {
    Builder *builder = emitter->builder;
    const NcuLaunch *launch = state->launches.items[0];
    double sms =
        ncu_launch_value_named(emitter->launches, launch, "device__attribute_multiprocessor_count");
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
    bool keeps_samples = measure->info.preference && measure_is_positive(measure);
    if (measure->samples.count > 1 && !keeps_samples)
        set_quartiles(measure);
    if (measure->samples.count)
        measure_emit(measure, emitter->builder, keeps_samples);
}

// A trace's timer is too coarse for the shortest kernels. In a profile, zero is a failed launch.
static void add_durations(const KernelEmitter *emitter, const NcuLaunch *launch, Measure *measure) {
    for (size_t i = 0; i < launch->durations.count; i++)
        add_sample(measure, launch->durations.items[i]);
    if (is_good(ncu_launch_value(launch, emitter->duration)))
        add_sample(measure, ncu_launch_value(launch, emitter->duration));
}

static void emit_counter(KernelEmitter *emitter, const NcuState *state, const NcuCounter *counter) {
    Measure *measure = &emitter->measure;
    measure->info = counter->info;
    measure->metric = emitter->metrics[counter->index];
    measure->samples.count = measure->recorded = 0;
    for (size_t i = 0; i < state->launches.count; i++) {
        if (counter == emitter->duration)
            add_durations(emitter, state->launches.items[i], measure);
        else
            add_sample(measure, ncu_launch_value(state->launches.items[i], counter));
    }
    if (counter == emitter->duration && emitter->launches->has_whole_microseconds)
        measure_set(measure, STAT_STEP, 1e-6);
    emit(emitter, measure);
    emitter->metrics[counter->index] = measure->metric;
}

// The median of a counter over the launches: the value that state_counters gives once the result is
// built.
static double median_counter(const void *source, const char *name) {
    const SomeLaunches *from = source;
    const NcuCounter *counter = map_get(&from->all->counters_by_name, name);
    Measure measure = {0};
    for (size_t i = 0; counter && i < from->count; i++) {
        double value = ncu_launch_value(from->items[i], counter);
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
        Counters counters = {launch_counter,
                             &(SomeLaunches){emitter->launches, &state->launches.items[i], 1}};
        RooflineSummary summary = roofline_summary(counters);
        add_sample(&measures[FLOPS], summary.flops);
        add_sample(&measures[INTENSITY], summary.intensity);
        add_sample(&measures[ROOF_FRACTION], summary.share);
        emitter->has_tensor_work |= !isnan(summary.flops) && roofline_has_tensor_work(counters);
        if (!isnan(summary.intensity) && summary.level > emitter->innermost)
            emitter->innermost = summary.level;
    }
    RooflineSummary middle = {0};
    SomeLaunches launches = {emitter->launches, state->launches.items, state->launches.count};
    if (launches.count > 1)
        middle = roofline_summary((Counters){median_counter, &launches});
    const double centers[DERIVED_COUNT] = {middle.flops, middle.intensity, middle.share};
    for (size_t i = 0; i < DERIVED_COUNT; i++) {
        measures[i].info = derived[i];
        emit_with_center(emitter, &measures[i], centers[i]);
        vec_release(&measures[i].samples);
    }
}

static size_t count_launches(const NcuState *state) {
    size_t count = 0;
    for (size_t i = 0; i < state->launches.count; i++)
        count += state->launches.items[i]->durations.count
                     ? state->launches.items[i]->durations.count
                     : 1;
    return count;
}

// There is no total if a launch has no duration: the sum of the others would pass for a gain.
static void emit_times(KernelEmitter *emitter, const NcuKernel *kernel, const NcuState *state) {
    Builder *builder = emitter->builder;
    if (emitter->duration)
        emit_counter(emitter, state, emitter->duration);
    size_t count = count_launches(state);
    size_t timed = emitter->duration ? emitter->measure.samples.count : 0;
    if (timed < count && !emitter->untimed)
        emitter->untimed_kernel = kernel->bare_name;
    emitter->untimed += count - timed;
    double total = 0;
    for (size_t i = 0; i < timed; i++)
        total += emitter->measure.samples.items[i];
    if (timed == count)
        builder_set_stat(builder, builder_declare(builder, TOTAL_INFO), STAT_VALUE, total);
    builder_set_stat(builder, builder_declare(builder, LAUNCHES_INFO), STAT_VALUE, (double)count);
}

static void emit_state(KernelEmitter *emitter, const NcuKernel *kernel, const NcuState *state) {
    Builder *builder = emitter->builder;
    add_device(emitter, state);
    if (*state->grid)
        builder_set_axis(builder, GRID_AXIS, kernel_shape_kind(state->grid), state->grid);
    if (*state->block)
        builder_set_axis(builder, BLOCK_AXIS, kernel_shape_kind(state->block), state->block);
    if (*state->bytes)
        builder_set_axis(builder, BYTES_AXIS, VALUE_INTEGER, state->bytes);
    if (*state->range)
        builder_set_axis(builder, "NVTX", VALUE_TEXT, state->range);
    if (state->number)
        builder_set_axis(builder, LAUNCH_AXIS, VALUE_INTEGER,
                         label_printf("%zu", state->number).text);
    emit_times(emitter, kernel, state);
    if (!emitter->launches->is_trace)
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
static void emit_kernel(KernelEmitter *emitter, const NcuKernel *kernel, const NcuStates *states) {
    Builder *builder = emitter->builder;
    for (size_t i = 0; i < states->count && !is_cancelled(emitter->cancellation); i++)
        emit_state(emitter, kernel, states->items[i]);
    vec_sort(&builder->devices, by_id);
    builder_end_benchmark(builder, kernel->name);
    Benchmark *benchmark = vec_last(&builder->result->benchmarks);
    benchmark->bare_name = builder_text(builder, kernel->bare_name);
    benchmark->kernel = kernel;
}

static void warn(const KernelEmitter *emitter, NcuProfile *profile) {
    Builder *builder = emitter->builder;
    const char *path = builder->result->path;
    for (size_t i = 0; i < emitter->launches->warnings.count; i++)
        builder_warn(builder, "%s: %s", path, emitter->launches->warnings.items[i]);
    if (emitter->launches->error)
        builder->result->error = builder_message(builder, emitter->launches->error);
    profile->first_counter_warning = builder->result->problems.count;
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
    profile->end_counter_warning = builder->result->problems.count;
}

static KernelEmitter emitter_for(const NcuLaunches *launches, const Cancellation *cancellation,
                                 Builder *builder) {
    return (KernelEmitter){builder, launches, cancellation,
                           .duration = map_get(&launches->counters_by_name, DURATION_COUNTER),
                           .metrics = mem_zeroed(launches->counters.count, sizeof(MetricDraft *))};
}

static void emitter_release(KernelEmitter *emitter) {
    vec_release(&emitter->measure.samples);
    free((void *)emitter->metrics);
}

void ncu_emit(NcuLaunches *launches, const Cancellation *cancellation, Builder *builder) {
    NcuProfile *profile = ncu_profile_new(launches, cancellation);
    KernelEmitter emitter = emitter_for(&profile->launches, cancellation, builder);
    for (size_t i = 0; i < profile->kernels.count; i++)
        emit_kernel(&emitter, profile->kernels.items[i], &profile->kernels.items[i]->states);
    warn(&emitter, profile);
    builder->result->tool = TOOL_NSIGHT_COMPUTE;
    builder->result->profile = profile;
    builder->result->free_profile = ncu_profile_free;
    emitter_release(&emitter);
}

Result *ncu_emit_states(const NcuKernel *kernel, const NcuStates *states) {
    Builder builder;
    builder_init(&builder, "");
    KernelEmitter emitter = emitter_for(kernel->launches, NULL, &builder);
    emit_kernel(&emitter, kernel, states);
    emitter_release(&emitter);
    return builder_finish(&builder);
}
