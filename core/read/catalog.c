#include "core/read/catalog.h"

#include "core/base/text.h"
#include "core/read/provenance.h"

typedef struct {
    const char *name, *text;
    ValueKind kind;
    AxisRole role;
} CatalogAxis;

struct CatalogState {
    VEC(CatalogAxis) axes;
    VEC(Measure *) measures;
    const char *name, *label, *skip_reason;
    bool has_error;
    size_t position; // among its benchmark's states; states of one name share the first one's
    double rank;     // among the states of that name
};

struct CatalogBenchmark {
    const char *name;
    VEC(CatalogState *) states;
};

CatalogState *catalog_find(const Catalog *catalog, const char *key) {
    return map_get(&catalog->states_by_key, key);
}

CatalogState *catalog_add(Catalog *catalog, const char *benchmark, const char *key) {
    CatalogBenchmark *owner = map_object(&catalog->benchmarks_by_name, benchmark, sizeof *owner);
    if (!owner->name) {
        owner->name = arena_string(&catalog->arena, benchmark);
        vec_push(&catalog->benchmarks, owner);
    }
    CatalogState *state = arena_zeroed(&catalog->arena, 1, sizeof *state);
    state->position = owner->states.count;
    vec_push(&owner->states, state);
    if (key)
        *map_slot(&catalog->states_by_key, key) = state;
    return state;
}

void catalog_rank_duplicate(Catalog *catalog, CatalogState *state, const char *name, double rank) {
    const CatalogState *first = map_first(&catalog->first_states_by_name, name, state);
    state->position = first->position;
    state->rank = rank;
    state->name = arena_string(&catalog->arena, name);
}

void catalog_set_axis(Catalog *catalog, CatalogState *state, const char *name, ValueKind kind,
                      const char *text, AxisRole role) {
    vec_push(&state->axes, (CatalogAxis){arena_string(&catalog->arena, name),
                                         arena_string(&catalog->arena, text), kind, role});
}

void catalog_set_label(Catalog *catalog, CatalogState *state, const char *label) {
    if (!state->label && label && *label)
        state->label = arena_string(&catalog->arena, label);
}

void catalog_skip(Catalog *catalog, CatalogState *state, const char *reason, bool is_error) {
    if (!state->skip_reason || (is_error && !state->has_error))
        state->skip_reason = arena_string(&catalog->arena, reason ? reason : "");
    state->has_error |= is_error;
}

Measure *catalog_measure(Catalog *catalog, CatalogState *state, MetricInfo info) {
    buf_truncate(&catalog->key, 0);
    buf_printf(&catalog->key, "%p %s", (void *)state, info.name);
    Measure *measure =
        map_object(&catalog->measures_by_key, buf_text(&catalog->key), sizeof *measure);
    if (!measure->info.name) {
        measure->info = info;
        measure->info.name = arena_string(&catalog->arena, info.name);
        vec_push(&state->measures, measure);
    }
    return measure;
}

void measure_set(Measure *measure, Stat stat, double value) {
    measure->stats[stat] = value;
    measure->recorded |= (uint16_t)(1U << stat);
}

bool measure_is_positive(const Measure *measure) {
    for (size_t i = 0; i < measure->samples.count; i++)
        if (measure->samples.items[i] <= 0)
            return false;
    return true;
}

static bool has_stat(const Measure *measure, Stat stat) {
    return measure->recorded >> stat & 1;
}

static void set_if_absent(Measure *measure, Stat stat, double value) {
    if (!has_stat(measure, stat))
        measure_set(measure, stat, value);
}

// The quartiles are left to the rule, which takes them from the samples.
static void summarise(Measure *measure) {
    const double *samples = measure->samples.items;
    double count = (double)measure->samples.count, mean = 0, squares = 0, min = NAN, max = NAN;
    for (size_t i = 0; i < measure->samples.count; i++) {
        mean += samples[i] / count;
        min = fmin(min, samples[i]);
        max = fmax(max, samples[i]);
    }
    for (size_t i = 0; i < measure->samples.count; i++)
        squares += (samples[i] - mean) * (samples[i] - mean);
    set_if_absent(measure, STAT_MIN, min);
    set_if_absent(measure, STAT_MAX, max);
    set_if_absent(measure, STAT_MEAN, isfinite(mean) ? fmax(min, fmin(mean, max)) : mean);
    set_if_absent(measure, STAT_STDEV, sqrt(squares / (count - 1)));
}

static void derive_stats(Measure *measure) {
    if (measure->samples.count == 1) {
        measure->recorded &= 1U << STAT_STEP;
        measure_set(measure, STAT_VALUE, measure->samples.items[0]);
    } else if (measure->samples.count) {
        summarise(measure);
    }
    if (measure->samples.count)
        set_if_absent(measure, STAT_SAMPLES, (double)measure->samples.count);
    if (has_stat(measure, STAT_STDEV) && has_stat(measure, STAT_MEAN) &&
        is_good(measure->stats[STAT_MEAN]))
        set_if_absent(measure, STAT_STDEV_RELATIVE,
                      measure->stats[STAT_STDEV] / measure->stats[STAT_MEAN]);
}

void measure_emit(Measure *measure, Builder *builder, bool with_samples) {
    derive_stats(measure);
    if (!measure->metric)
        measure->metric = builder_declare(builder, measure->info);
    MetricDraft *metric = measure->metric;
    for (Stat stat = 0; stat < STAT_COUNT; stat++)
        if (has_stat(measure, stat))
            builder_set_stat(builder, metric, stat, measure->stats[stat]);
    metric->gaps = metric->in_state ? measure->gaps : 0;
    if (with_samples && measure->samples.count > 1)
        builder_set_source(
            builder, metric, SAMPLE_TIMES,
            (SampleSource){NULL, measure->samples.items, (int64_t)measure->samples.count});
}

static bool is_all_zero(const Measure *measure) {
    for (size_t i = 0; i < measure->samples.count; i++)
        if (measure->samples.items[i] != 0)
            return false;
    return true;
}

// A list of samples holds positive numbers, and anything else in one is damage. A counter may well
// be zero, and a time may be so throughout; those go by their summaries.
bool measure_keeps_samples(const Measure *measure) {
    return (measure->info.unit == UNIT_SECONDS && !is_all_zero(measure)) ||
           measure_is_positive(measure);
}

static bool emit_state(Catalog *catalog, Builder *builder, const CatalogState *state, int device,
                       Error *error) {
    for (size_t i = 0; i < state->axes.count; i++) {
        const CatalogAxis *axis = &state->axes.items[i];
        if (!builder_set_axis(builder, axis->name, axis->kind, axis->text))
            return fail(error, TOO_MANY_AXES);
        if (axis->role == AXIS_DESCRIPTIVE)
            builder_axis(builder, axis->name)->is_descriptive = true;
        if (axis->role == AXIS_SETTING)
            builder_axis(builder, axis->name)->is_setting = true;
    }
    for (size_t i = 0; i < state->measures.count; i++) {
        Measure *measure = state->measures.items[i];
        measure_emit(measure, builder, measure_keeps_samples(measure));
        catalog->has_single_time |=
            measure->info.preference && has_stat(measure, STAT_VALUE) && !state->skip_reason;
    }
    if (state->label)
        builder_add_text(builder, LABEL_TEXT, state->label);
    State *ended = builder_end_state(builder, device, state->skip_reason, true);
    ended->name = state->name ? arena_string(&builder->result->arena, state->name) : NULL;
    ended->has_error = state->has_error;
    return true;
}

static int by_position_then_rank(const void *a, const void *b) {
    const CatalogState *left = *(CatalogState *const *)a, *right = *(CatalogState *const *)b;
    if (left->position != right->position)
        return left->position < right->position ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

bool catalog_emit(Catalog *catalog, Builder *builder, int device, Error *error) {
    for (size_t b = 0; b < catalog->benchmarks.count; b++) {
        CatalogBenchmark *benchmark = catalog->benchmarks.items[b];
        vec_sort(&benchmark->states, by_position_then_rank);
        for (size_t s = 0; s < benchmark->states.count; s++)
            if (!emit_state(catalog, builder, benchmark->states.items[s], device, error))
                return false;
        builder_end_benchmark(builder, benchmark->name);
    }
    if (catalog->invalid_lists)
        builder_warn(
            builder,
            "%s: lists of samples that hold something other than numbers are left out (%zu)",
            builder->result->path, catalog->invalid_lists);
    return true;
}

static void release_state(CatalogState *state) {
    for (size_t i = 0; i < state->measures.count; i++)
        vec_release(&state->measures.items[i]->samples);
    vec_release(&state->measures);
    vec_release(&state->axes);
}

void catalog_release(Catalog *catalog) {
    for (size_t b = 0; b < catalog->benchmarks.count; b++) {
        CatalogBenchmark *benchmark = catalog->benchmarks.items[b];
        for (size_t s = 0; s < benchmark->states.count; s++)
            release_state(benchmark->states.items[s]);
        vec_release(&benchmark->states);
    }
    vec_release(&catalog->benchmarks);
    map_release(&catalog->benchmarks_by_name);
    map_release(&catalog->states_by_key);
    map_release(&catalog->first_states_by_name);
    map_release(&catalog->measures_by_key);
    buf_release(&catalog->key);
    arena_release(&catalog->arena);
}

typedef struct {
    const FlatFormat *format;
    Json *json;
    Builder *builder;
    Catalog catalog;
    bool has_machine, has_list, has_rows, is_foreign;
} FlatReader;

// The machine is recorded as a device, so that it is compared as a GPU is. Its name is left out: a
// hosted runner has another in every job, and reports are public.
static void read_machine(FlatReader *reader, const cJSON *record) {
    Builder *builder = reader->builder;
    const char *brand = json_string(json_member(record, "cpu"), "brand_raw");
    VEC(Field) fields = {0};
    if (brand)
        vec_push(&fields, (Field){"cpu", builder_text(builder, brand)});
    for (const char *const *name = reader->format->machine_fields; *name; name++) {
        Label spare;
        const char *text = json_scalar(json_member(record, *name), &spare);
        if (text)
            vec_push(&fields, (Field){*name, builder_text(builder, text)});
    }
    builder_add_device(builder, (Device){NO_DEVICE, "CPU", fields.items, fields.count});
    vec_release(&fields);
    const char *program = json_string(record, "executable");
    if (program)
        vec_push(&builder->result->argv, arena_string(&builder->result->arena, program));
    provenance_read(builder, record);
    reader->has_machine = true;
}

static void read_rows(FlatReader *reader) {
    Json *json = reader->json;
    reader->has_list = true;
    json_enter(json, '[', "\"benchmarks\"");
    for (const cJSON *row; json_next_item(json) && (row = json_value(json));) {
        reader->is_foreign = !reader->has_rows && !reader->format->recognises(row);
        if (reader->is_foreign)
            return;
        reader->has_rows = true;
        reader->format->read_row(json, &reader->catalog, row);
    }
}

static void read_members(FlatReader *reader) {
    Json *json = reader->json;
    while (!reader->is_foreign && json_next_member(json)) {
        if (text_equal(json->key, "benchmarks") && json_peek(json) == '[')
            read_rows(reader);
        else if (text_equal(json->key, reader->format->machine) && !reader->has_machine)
            read_machine(reader, json_value(json));
        else
            provenance_read_member(reader->builder, json->key, json_value(json));
    }
}

static ReadOutcome conclude(FlatReader *reader) {
    Json *json = reader->json;
    if (reader->is_foreign)
        return READ_NOT_A_RESULT;
    if (!json_finish(json))
        return READ_FAILED;
    if (!reader->has_rows && !(reader->has_machine && reader->has_list))
        return READ_NOT_A_RESULT;
    if (!reader->catalog.benchmarks.count) {
        error_set(json->error, "a result with no measurements");
        return READ_FAILED;
    }
    if (!catalog_emit(&reader->catalog, reader->builder, NO_DEVICE, json->error))
        return READ_FAILED;
    if (reader->catalog.has_single_time)
        reader->builder->result->lone_advice = reader->format->lone_advice;
    reader->builder->result->tool = reader->format->tool;
    return READ_DONE;
}

ReadOutcome flat_read(const FlatFormat *format, Json *json, Builder *builder) {
    if (json_peek(json) != '{')
        return READ_NOT_A_RESULT;
    FlatReader reader = {format, json, .builder = builder};
    json_enter(json, '{', "the file");
    read_members(&reader);
    ReadOutcome outcome = conclude(&reader);
    catalog_release(&reader.catalog);
    return outcome;
}
