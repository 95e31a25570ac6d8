// How a reader fills a Result: a state at a time, then the benchmark that the states belong to.
// This is where text enters the model, so this is where it is sanitised. Every argument is copied.
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"
#include "core/base/map.h"
#include "core/model/result.h"

// Each state has a place for every axis of its benchmark, so these bound a file's cost.
enum { AXIS_LIMIT = 256, DEVICE_ID_LIMIT = 1023 };
#define TOO_MANY_AXES "a benchmark has more axes than the limit of 256"

// An axis of the current benchmark. The builder owns it.
typedef struct {
    // A reader may set these, before or after the states that use the axis.
    bool is_power_of_two, is_descriptive, is_setting;
    const char *name;
    size_t uses;
    Map values_by_text;
    VEC(AxisValue *) values;
    const AxisValue *current;
} AxisDraft;

// A metric of the file, and what the current state has recorded of it. The builder owns it.
typedef struct {
    MetricInfo *info;
    bool in_state;
    uint16_t recorded, nulls;
    uint32_t gaps;
    double stats[STAT_COUNT];
    SampleSource sources[SAMPLE_KIND_COUNT];
    // The last state's statistics. Many counters never change, and then the states share them.
    const double *packed;
    size_t packed_count;
} MetricDraft;

typedef struct {
    Result *result;
    Buf clean;
    Map metrics, texts;
    VEC(MetricInfo *) infos;
    // The current benchmark.
    Map axes_by_name;
    VEC(AxisDraft *) axes;
    VEC(State) states;
    VEC(int) devices; // that its states use
    // A reader may fill this. Devices pair by position, so they take its order, and not the
    // states'.
    VEC(int) listed_devices;
    // The current state.
    VEC(MetricDraft *) state_metrics;
    VEC(Field) state_texts;
} Builder;

void builder_init(Builder *builder, const char *path);
// Releases the builder and hands the result to the caller. What the reader has left open about a
// metric is then guessed from its name.
Result *builder_finish(Builder *builder);
// The same, but a result that is not wanted is released, and gives NULL.
Result *builder_finish_if(Builder *builder, bool is_wanted);

// A sanitised copy that the result owns.
const char *builder_text(Builder *builder, const char *text);
// The same for a message of the tool's, which loses the folders of its absolute paths.
const char *builder_message(Builder *builder, const char *text);
PRINTF_LIKE(2) void builder_warn(Builder *builder, const char *format, ...);

// Its texts must be the result's own, or static. The first record of an id counts.
void builder_add_device(Builder *builder, Device device);

MetricDraft *builder_metric(Builder *builder, const char *name);
// The same, and it replaces all that is known of the metric.
MetricDraft *builder_declare(Builder *builder, MetricInfo info);
void builder_set_stat(Builder *builder, MetricDraft *metric, Stat stat, double value);
// A null dispersion is infinite; any other null statistic is absent.
void builder_set_null(Builder *builder, MetricDraft *metric, Stat stat);
void builder_set_source(Builder *builder, MetricDraft *metric, SampleKind kind,
                        SampleSource source);
void builder_add_text(Builder *builder, const char *name, const char *text);
// A value that is not the number that `kind` promises is kept as text. False past AXIS_LIMIT.
bool builder_set_axis(Builder *builder, const char *name, ValueKind kind, const char *text);
AxisDraft *builder_axis(Builder *builder, const char *name);
// The two steps of builder_set_axis, for a reader that looks each value up once in a benchmark. The
// given label may be NULL.
const AxisValue *builder_axis_value(Builder *builder, AxisDraft *axis, AxisValue given);
void builder_use_value(AxisDraft *axis, const AxisValue *value);
// Before the first state: saves copying, if a benchmark will have very many.
void builder_expect_states(Builder *builder, size_t count);
// `skip_reason` is NULL for a state that ran. The caller may change the state until the next one.
State *builder_end_state(Builder *builder, int device, const char *skip_reason, bool has_summaries);

// Makes the host the device of all the current benchmark's states.
void builder_move_to_host(Builder *builder);
void builder_end_benchmark(Builder *builder, const char *name);
