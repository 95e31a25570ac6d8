#include "core/model/builder.h"

#include "core/base/text.h"
#include "core/model/direction.h"

#include <inttypes.h>

void builder_init(Builder *builder, const char *path) {
    *builder = (Builder){.result = mem_zeroed(1, sizeof(Result))};
    builder->result->path = arena_string(&builder->result->arena, path);
}

const char *builder_text(Builder *builder, const char *text) {
    void **slot = map_slot(&builder->texts, text);
    if (!*slot) {
        buf_truncate(&builder->clean, 0);
        text_sanitize(&builder->clean, text);
        *slot = arena_string(&builder->result->arena, buf_text(&builder->clean));
    }
    return *slot;
}

const char *builder_message(Builder *builder, const char *text) {
    Buf shown = {0};
    text_hide_paths(&shown, text, NULL, 0);
    const char *kept = builder_text(builder, buf_text(&shown));
    buf_release(&shown);
    return kept;
}

void builder_warn(Builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vec_push(&builder->result->problems,
             (Problem){PROBLEM_WARNING, .cause = text_vprintf_clean(format, arguments)});
    va_end(arguments);
}

void builder_add_device(Builder *builder, Device device) {
    Result *result = builder->result;
    if (result_device(result, device.id))
        return;
    device.fields = arena_copy(&result->arena, device.fields, device.field_count, sizeof(Field));
    vec_push(&result->devices, device);
}

MetricDraft *builder_metric(Builder *builder, const char *name) {
    MetricDraft *metric = map_object(&builder->metrics, name, sizeof *metric);
    if (!metric->info) {
        metric->info = arena_zeroed(&builder->result->arena, 1, sizeof *metric->info);
        metric->info->name = builder_text(builder, name);
        vec_push(&builder->infos, metric->info);
    }
    return metric;
}

MetricDraft *builder_declare(Builder *builder, MetricInfo info) {
    MetricDraft *metric = builder_metric(builder, info.name);
    info.name = metric->info->name;
    *metric->info = info;
    return metric;
}

static void add_to_state(Builder *builder, MetricDraft *metric) {
    if (!metric->in_state)
        vec_push(&builder->state_metrics, metric);
    metric->in_state = true;
}

void builder_set_stat(Builder *builder, MetricDraft *metric, Stat stat, double value) {
    add_to_state(builder, metric);
    metric->stats[stat] = value;
    metric->recorded |= (uint16_t)(1U << stat);
    metric->nulls &= (uint16_t) ~(1U << stat);
}

void builder_set_null(Builder *builder, MetricDraft *metric, Stat stat) {
    if (stat_is_dispersion(stat)) {
        builder_set_stat(builder, metric, stat, INFINITY);
        metric->nulls |= (uint16_t)(1U << stat);
    }
}

void builder_set_source(Builder *builder, MetricDraft *metric, SampleKind kind,
                        SampleSource source) {
    Arena *arena = &builder->result->arena;
    if (source.file)
        source.file = arena_string(arena, source.file);
    else
        source.values = arena_copy(arena, source.values, (size_t)source.count, sizeof(double));
    add_to_state(builder, metric);
    metric->sources[kind] = source;
}

void builder_add_text(Builder *builder, const char *name, const char *text) {
    vec_push(&builder->state_texts,
             (Field){builder_text(builder, name), builder_text(builder, text)});
}

AxisDraft *builder_axis(Builder *builder, const char *name) {
    AxisDraft *axis = map_object(&builder->axes_by_name, name, sizeof *axis);
    if (!axis->name)
        axis->name = builder_text(builder, name);
    return axis;
}

// Spells a number the one way that all its spellings share.
static AxisValue canonical_value(Builder *builder, ValueKind kind, const char *text) {
    int64_t integer;
    double real;
    Label exact;
    if (kind == VALUE_INTEGER && parse_integer(text, &integer))
        exact = label_printf("%" PRId64, integer);
    else if (kind == VALUE_TEXT || !parse_real(text, &real) || !isfinite(real))
        return (AxisValue){.text = builder_text(builder, text), .kind = VALUE_TEXT};
    else if (real == floor(real) && fabs(real) < 0x1p63)
        exact = label_printf("%" PRId64, (int64_t)real);
    else
        exact = format_exact(real);
    return (AxisValue){.text = builder_text(builder, exact.text), .kind = kind};
}

const AxisValue *builder_axis_value(Builder *builder, AxisDraft *axis, AxisValue given) {
    void *known = map_get(&axis->values_by_text, given.text);
    if (known)
        return known;
    if (!axis->values.count && builder->axes.count == AXIS_LIMIT)
        return NULL;
    if (!axis->values.count)
        vec_push(&builder->axes, axis);
    AxisValue value = canonical_value(builder, given.kind, given.text);
    void **slot = map_slot(&axis->values_by_text, value.text);
    if (!*slot) {
        value.index = (uint32_t)axis->values.count;
        value.label = given.label ? builder_text(builder, given.label) : NULL;
        *slot = arena_copy(&builder->result->arena, &value, 1, sizeof value);
        vec_push(&axis->values, *slot);
    }
    return map_first(&axis->values_by_text, given.text, *slot);
}

void builder_use_value(AxisDraft *axis, const AxisValue *value) {
    axis->uses += !axis->current;
    axis->current = value;
}

bool builder_set_axis(Builder *builder, const char *name, ValueKind kind, const char *text) {
    AxisDraft *axis = builder_axis(builder, name);
    const AxisValue *value = builder_axis_value(builder, axis, (AxisValue){text, .kind = kind});
    if (value)
        builder_use_value(axis, value);
    return value;
}

static Metric pack_metric(Arena *arena, MetricDraft *draft) {
    double stats[STAT_COUNT];
    size_t count = 0;
    for (int stat = 0; stat < STAT_COUNT; stat++)
        if (draft->recorded >> stat & 1)
            stats[count++] = draft->stats[stat];
    if (count != draft->packed_count ||
        (count && memcmp(stats, draft->packed, count * sizeof *stats) != 0))
        draft->packed = arena_copy(arena, stats, count, sizeof *stats);
    Metric metric = {draft->info,     draft->packed, draft->sources,
                     draft->recorded, draft->nulls,  draft->gaps};
    bool sampled = metric_source(&metric, SAMPLE_TIMES) || metric_source(&metric, SAMPLE_CLOCKS);
    metric.sources =
        sampled ? arena_copy(arena, draft->sources, SAMPLE_KIND_COUNT, sizeof(SampleSource)) : NULL;
    draft->packed_count = count;
    draft->in_state = false;
    draft->recorded = draft->nulls = 0;
    draft->gaps = 0;
    memset(draft->sources, 0, sizeof draft->sources);
    return metric;
}

static void pack_state(Builder *builder, State *state) {
    Arena *arena = &builder->result->arena;
    state->value_count = (uint32_t)builder->axes.count;
    state->values = arena_alloc(arena, state->value_count * sizeof(AxisValue *));
    for (size_t i = 0; i < state->value_count; i++) {
        state->values[i] = builder->axes.items[i]->current;
        builder->axes.items[i]->current = NULL;
    }
    state->metric_count = (uint32_t)builder->state_metrics.count;
    Metric *metrics = arena_alloc(arena, state->metric_count * sizeof *metrics);
    for (size_t i = 0; i < state->metric_count; i++)
        metrics[i] = pack_metric(arena, builder->state_metrics.items[i]);
    state->metrics = metrics;
    state->text_count = (uint32_t)builder->state_texts.count;
    state->texts = arena_copy(arena, builder->state_texts.items, state->text_count, sizeof(Field));
    builder->state_metrics.count = builder->state_texts.count = 0;
}

void builder_expect_states(Builder *builder, size_t count) {
    vec_reserve(&builder->states, count);
}

State *builder_end_state(Builder *builder, int device, const char *skip_reason,
                         bool has_summaries) {
    State state = {.device = device, .has_summaries = has_summaries};
    state.skip_reason = skip_reason ? builder_message(builder, skip_reason) : NULL;
    pack_state(builder, &state);
    vec_push(&builder->states, state);
    size_t known = 0;
    while (known < builder->devices.count && builder->devices.items[known] != device)
        known++;
    if (known == builder->devices.count)
        vec_push(&builder->devices, device);
    return vec_last(&builder->states);
}

static const char *value_label(Builder *builder, const AxisValue *value, bool power_of_two) {
    int64_t n;
    if (value->label)
        return value->label;
    if (value->kind == VALUE_REAL)
        return builder_text(builder, label_printf("%.5g", strtod(value->text, NULL)).text);
    if (power_of_two && parse_integer(value->text, &n) && n > 0 && (n & (n - 1)) == 0)
        return builder_text(builder, label_printf("2^%d", __builtin_ctzll((uint64_t)n)).text);
    return value->text;
}

static Axis pack_axis(Builder *builder, const AxisDraft *draft) {
    size_t count = draft->values.count;
    for (size_t i = 0; i < count; i++)
        draft->values.items[i]->label =
            value_label(builder, draft->values.items[i], draft->is_power_of_two);
    return (Axis){draft->name,
                  arena_copy(&builder->result->arena, draft->values.items, count, sizeof(void *)),
                  count,
                  draft->uses < builder->states.count,
                  draft->is_descriptive,
                  draft->is_setting};
}

static void forget_benchmark(Builder *builder) {
    for (size_t i = 0; i < builder->axes.count; i++) {
        map_release(&builder->axes.items[i]->values_by_text);
        vec_release(&builder->axes.items[i]->values);
    }
    map_release(&builder->axes_by_name);
    builder->axes.count = builder->states.count = builder->devices.count =
        builder->listed_devices.count = 0;
}

void builder_move_to_host(Builder *builder) {
    for (size_t i = 0; i < builder->states.count; i++)
        builder->states.items[i].device = NO_DEVICE;
    builder->devices.count = 0;
    if (builder->states.count)
        vec_push(&builder->devices, NO_DEVICE);
}

static void order_devices(Builder *builder) {
    int *used = builder->devices.items;
    for (size_t i = 0, placed = 0; i < builder->listed_devices.count; i++) {
        for (size_t k = placed; k < builder->devices.count; k++) {
            if (used[k] == builder->listed_devices.items[i]) {
                used[k] = used[placed];
                used[placed++] = builder->listed_devices.items[i];
                break;
            }
        }
    }
}

void builder_end_benchmark(Builder *builder, const char *name) {
    order_devices(builder);
    Arena *arena = &builder->result->arena;
    Axis *axes = arena_alloc(arena, builder->axes.count * sizeof *axes);
    for (size_t i = 0; i < builder->axes.count; i++)
        axes[i] = pack_axis(builder, builder->axes.items[i]);
    Benchmark benchmark = {
        .name = builder_text(builder, name),
        .axes = axes,
        .axis_count = builder->axes.count,
        .states = arena_copy(arena, builder->states.items, builder->states.count, sizeof(State)),
        .state_count = builder->states.count,
        .devices = arena_copy(arena, builder->devices.items, builder->devices.count, sizeof(int)),
        .device_count = builder->devices.count,
    };
    vec_push(&builder->result->benchmarks, benchmark);
    forget_benchmark(builder);
}

static Device unlisted_device(int id) {
    return (Device){id, .name = id == NO_DEVICE ? "CPU" : "unlisted device"};
}

// The readers of kernels know their profilers' counters better than a guess does.
static void finish_metrics(Builder *builder) {
    Result *result = builder->result;
    bool has_kernels = result->benchmarks.count && result->benchmarks.items[0].bare_name;
    for (size_t i = 0; i < builder->infos.count && !has_kernels; i++)
        metric_guess_from_name(builder->infos.items[i]);
    result->metric_count = builder->infos.count;
    result->metrics =
        arena_copy(&result->arena, builder->infos.items, result->metric_count, sizeof(void *));
    vec_release(&builder->infos);
}

Result *builder_finish(Builder *builder) {
    Result *result = builder->result;
    for (const Benchmark *one = result->benchmarks.items; one < vec_end(&result->benchmarks); one++)
        for (size_t i = 0; i < one->device_count; i++)
            builder_add_device(builder, unlisted_device(one->devices[i]));
    finish_metrics(builder);
    forget_benchmark(builder);
    vec_release(&builder->axes);
    vec_release(&builder->states);
    vec_release(&builder->devices);
    vec_release(&builder->listed_devices);
    vec_release(&builder->state_metrics);
    vec_release(&builder->state_texts);
    map_release(&builder->metrics);
    map_release(&builder->texts);
    buf_release(&builder->clean);
    return result;
}

Result *builder_finish_if(Builder *builder, bool is_wanted) {
    Result *result = builder_finish(builder);
    if (!is_wanted)
        result_unref(result);
    return is_wanted ? result : NULL;
}
