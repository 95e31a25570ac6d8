#include "core/kernels/reader.h"

#include "core/base/number.h"
#include "core/kernels/name.h"
#include "core/kernels/roofline.h"
#include "core/kernels/table.h"
#include "core/read/catalog.h"
#include "core/read/ncu_kernels.h"

#include <string.h>

enum { FLOPS, INTENSITY, ROOF_FRACTION, DERIVED_COUNT };

static const MetricInfo derived[DERIVED_COUNT] = {
    {"flops", .unit = UNIT_FLOPS_PER_SECOND, .direction = MORE_IS_BETTER},
    {"intensity", .unit = UNIT_FLOPS_PER_BYTE, .direction = MORE_IS_BETTER},
    {"roof_fraction", .unit = UNIT_FRACTION, .direction = MORE_IS_BETTER},
};

typedef struct {
    Builder *builder;
    const NcuLaunches *launches;
    const Cancellation *cancellation;
    const NcuCounter *duration; // or NULL
    Measure measure;            // for one counter at a time
    MetricDraft **metrics;      // by counter, so that no name is looked up twice
    size_t untimed;             // launches
    const char *untimed_kernel; // the first
    bool has_tensor_work;       // beside a count of FLOP
    MemoryLevel innermost;      // that an intensity was taken at
} Delivery;

typedef struct {
    const NcuLaunches *launches;
    const NcuLaunch *launch;
} LaunchCounters;

static double launch_counter(const void *source, const char *name) {
    const LaunchCounters *from = source;
    return ncu_launch_value(from->launch, map_get(&from->launches->counters_by_name, name));
}

static void add_device(Delivery *delivery, const NcuState *state) {
    Builder *builder = delivery->builder;
    const NcuLaunch *launch = state->launches.items[0];
    double sms = launch_counter(&(LaunchCounters){delivery->launches, launch},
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

// At the rounded rank, as the rules take them from samples.
static void set_quartiles(Measure *measure) {
    double *values = measure->samples.items;
    size_t count = measure->samples.count;
    counter_median(values, count);
    for (size_t i = 0; i < 3; i++)
        measure_set(measure, (Stat)(STAT_Q1 + i), values[(25 * (i + 1) * (count - 1) + 50) / 100]);
    measure_set(measure, STAT_IQR, measure->stats[STAT_Q3] - measure->stats[STAT_Q1]);
}

// Only the duration keeps its samples: a report may have a thousand counters for each launch.
static void deliver(Delivery *delivery, Measure *measure) {
    bool keeps_samples = measure->info.preference;
    if (measure->samples.count > 1 && !keeps_samples)
        set_quartiles(measure);
    if (measure->samples.count)
        measure_deliver(measure, delivery->builder, keeps_samples);
}

static void deliver_counter(Delivery *delivery, const NcuState *state, const NcuCounter *counter) {
    Measure *measure = &delivery->measure;
    measure->info = counter->info;
    measure->metric = delivery->metrics[counter->index];
    measure->samples.count = measure->recorded = 0;
    for (size_t i = 0; i < state->launches.count; i++) {
        double value = ncu_launch_value(state->launches.items[i], counter);
        if (counter != delivery->duration || value > 0)
            add_sample(measure, value);
    }
    deliver(delivery, measure);
    delivery->metrics[counter->index] = measure->metric;
}

typedef struct {
    const NcuLaunches *launches;
    const NcuState *state;
} StateCounters;

// What state_counters is going to say of it.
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

// The launches give the spread. The centre is that of the median counters, as on the chart.
static void deliver_around(Delivery *delivery, Measure *measure, double center) {
    if (measure->samples.count < 2 || !isfinite(center)) {
        deliver(delivery, measure);
        return;
    }
    set_quartiles(measure);
    measure_set(measure, STAT_MEDIAN, center);
    measure_set(measure, STAT_Q1, fmin(measure->stats[STAT_Q1], center));
    measure_set(measure, STAT_Q3, fmax(measure->stats[STAT_Q3], center));
    measure_set(measure, STAT_IQR, measure->stats[STAT_Q3] - measure->stats[STAT_Q1]);
    measure_deliver(measure, delivery->builder, false);
}

static void deliver_derived(Delivery *delivery, const NcuState *state) {
    Measure measures[DERIVED_COUNT] = {0};
    for (size_t i = 0; i < state->launches.count && !is_cancelled(delivery->cancellation); i++) {
        LaunchCounters source = {delivery->launches, state->launches.items[i]};
        Counters counters = {launch_counter, &source};
        RooflineSummary summary = roofline_summary(counters);
        add_sample(&measures[FLOPS], summary.flops);
        add_sample(&measures[INTENSITY], summary.intensity);
        add_sample(&measures[ROOF_FRACTION], summary.share);
        delivery->has_tensor_work |= !isnan(summary.flops) && roofline_has_tensor_work(counters);
        if (!isnan(summary.intensity) && summary.level > delivery->innermost)
            delivery->innermost = summary.level;
    }
    RooflineSummary middle = {0};
    if (state->launches.count > 1)
        middle = roofline_summary(
            (Counters){median_counter, &(StateCounters){delivery->launches, state}});
    const double centers[DERIVED_COUNT] = {middle.flops, middle.intensity, middle.share};
    for (size_t i = 0; i < DERIVED_COUNT; i++) {
        measures[i].info = derived[i];
        deliver_around(delivery, &measures[i], centers[i]);
        vec_release(&measures[i].samples);
    }
}

static void set_shape(Builder *builder, const char *axis, const char *shape) {
    if (*shape)
        builder_set_axis(builder, axis, strchr(shape, 'x') ? VALUE_TEXT : VALUE_INTEGER, shape);
}

static void deliver_state(Delivery *delivery, const NcuKernel *kernel, const NcuState *state) {
    Builder *builder = delivery->builder;
    add_device(delivery, state);
    set_shape(builder, GRID_AXIS, state->grid);
    set_shape(builder, BLOCK_AXIS, state->block);
    if (*state->range)
        builder_set_axis(builder, "NVTX", VALUE_TEXT, state->range);
    if (delivery->duration)
        deliver_counter(delivery, state, delivery->duration);
    size_t timed = delivery->duration ? delivery->measure.samples.count : 0;
    if (timed < state->launches.count && !delivery->untimed)
        delivery->untimed_kernel = kernel->bare_name;
    delivery->untimed += state->launches.count - timed;
    deliver_derived(delivery, state);
    for (size_t i = 0; i < delivery->launches->counters.count; i++)
        if (delivery->launches->counters.items[i] != delivery->duration)
            deliver_counter(delivery, state, delivery->launches->counters.items[i]);
    builder_end_state(builder, state->device, NULL, true);
}

static int by_id(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

// Which device launched first is a matter of chance, so they are listed by id.
static void deliver_kernel(Delivery *delivery, const NcuKernel *kernel) {
    Builder *builder = delivery->builder;
    for (size_t i = 0; i < kernel->states.count && !is_cancelled(delivery->cancellation); i++)
        deliver_state(delivery, kernel, kernel->states.items[i]);
    vec_sort(&builder->devices, by_id);
    builder_end_benchmark(builder, kernel->name);
    vec_last(&builder->result->benchmarks)->bare_name = builder_text(builder, kernel->bare_name);
}

static void warn(const Delivery *delivery) {
    Builder *builder = delivery->builder;
    const char *path = builder->result->path;
    for (size_t i = 0; i < delivery->launches->warnings.count; i++)
        builder_warn(builder, "%s: %s", path, delivery->launches->warnings.items[i]);
    if (!delivery->duration)
        builder_warn(builder,
                     "%s has no " DURATION_COUNTER "; --metric compares one of its other counters",
                     path);
    else if (delivery->untimed)
        builder_warn(builder, "%s: launches with no duration: %zu, the first of %s", path,
                     delivery->untimed, delivery->untimed_kernel);
    if (delivery->has_tensor_work)
        builder_warn(builder, TENSOR_NOTE ", so flops, intensity and roof_fraction understate the "
                                          "kernels that use them");
    if (delivery->innermost != LEVEL_DRAM)
        builder_warn(builder, "%s has no DRAM traffic, so intensity and roof_fraction are of %s",
                     path, memory_level_name(delivery->innermost));
}

static void deliver_all(const NcuLaunches *launches, const Cancellation *cancellation,
                        Builder *builder) {
    NcuKernels kernels;
    ncu_kernels_init(&kernels, launches, cancellation);
    Delivery delivery = {builder, launches, cancellation,
                         .duration = map_get(&launches->counters_by_name, DURATION_COUNTER),
                         .metrics = mem_zeroed(launches->counters.count, sizeof(MetricDraft *))};
    for (size_t i = 0; i < kernels.kernels.count; i++)
        deliver_kernel(&delivery, kernels.kernels.items[i]);
    warn(&delivery);
    builder->result->tool = TOOL_NSIGHT_COMPUTE;
    vec_release(&delivery.measure.samples);
    free((void *)delivery.metrics);
    ncu_kernels_release(&kernels);
}

ReadOutcome ncu_read(Json *json, Builder *builder) {
    if (!ncu_table_is_in(json->start))
        return READ_NOT_A_RESULT;
    NcuLaunches launches;
    bool valid = ncu_launches_read(&launches, json->start, (size_t)(json->end - json->start),
                                   json->cancellation, json->error);
    if (valid)
        deliver_all(&launches, json->cancellation, builder);
    ncu_launches_release(&launches);
    valid = valid && (!is_cancelled(json->cancellation) || fail(json->error, CANCELLED_MESSAGE));
    return valid ? READ_DONE : READ_FAILED;
}
