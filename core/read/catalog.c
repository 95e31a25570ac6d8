#include "core/read/catalog.h"

#include "core/base/number.h"

typedef struct {
    const char *name, *text;
    ValueKind kind;
    bool identifies;
} Setting;

struct CatalogState {
    VEC(Setting) axes;
    VEC(Measure *) measures;
    const char *skip_reason;
    size_t place; // among its benchmark's states; twins share that of the first
    double rank;  // among its twins
};

struct CatalogBenchmark {
    const char *name;
    VEC(CatalogState *) states;
};

CatalogState *catalog_find(const Catalog *catalog, const char *key) {
    return map_get(&catalog->states_by_key, key);
}

CatalogState *catalog_add(Catalog *catalog, const char *benchmark, const char *key) {
    void **slot = map_slot(&catalog->benchmarks_by_name, benchmark);
    if (!*slot) {
        CatalogBenchmark first = {.name = arena_string(&catalog->arena, benchmark)};
        *slot = arena_copy(&catalog->arena, &first, 1, sizeof first);
        vec_push(&catalog->benchmarks, *slot);
    }
    CatalogState *state = arena_zeroed(&catalog->arena, 1, sizeof *state);
    CatalogBenchmark *owner = *slot;
    state->place = owner->states.count;
    vec_push(&owner->states, state);
    if (key)
        *map_slot(&catalog->states_by_key, key) = state;
    return state;
}

void catalog_rank_twin(Catalog *catalog, CatalogState *state, const char *name, double rank) {
    void **first = map_slot(&catalog->twins_by_name, name);
    *first = *first ? *first : state;
    state->place = ((CatalogState *)*first)->place;
    state->rank = rank;
}

void catalog_set_axis(Catalog *catalog, CatalogState *state, const char *name, ValueKind kind,
                      const char *text, bool identifies) {
    vec_push(&state->axes, (Setting){arena_string(&catalog->arena, name),
                                     arena_string(&catalog->arena, text), kind, identifies});
}

void catalog_skip(Catalog *catalog, CatalogState *state, const char *reason) {
    if (!state->skip_reason)
        state->skip_reason = arena_string(&catalog->arena, reason ? reason : "");
}

Measure *catalog_measure(Catalog *catalog, CatalogState *state, MetricInfo info) {
    char *key = string_printf("%p %s", (void *)state, info.name);
    void **slot = map_slot(&catalog->measures_by_key, key);
    free(key);
    if (!*slot) {
        info.name = arena_string(&catalog->arena, info.name);
        *slot = arena_copy(&catalog->arena, &(Measure){.info = info}, 1, sizeof(Measure));
        vec_push(&state->measures, *slot);
    }
    return *slot;
}

void measure_set(Measure *measure, Stat stat, double value) {
    measure->stats[stat] = value;
    measure->recorded |= (uint16_t)(1U << stat);
}

static bool has(const Measure *measure, Stat stat) {
    return measure->recorded >> stat & 1;
}

static void fill(Measure *measure, Stat stat, double value) {
    if (!has(measure, stat))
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
    fill(measure, STAT_MIN, min);
    fill(measure, STAT_MAX, max);
    fill(measure, STAT_MEAN, isfinite(mean) ? fmax(min, fmin(mean, max)) : mean);
    fill(measure, STAT_STDEV, sqrt(squares / (count - 1)));
}

static void complete(Measure *measure) {
    if (measure->samples.count == 1) {
        measure->recorded = 0;
        measure_set(measure, STAT_VALUE, measure->samples.items[0]);
    } else if (measure->samples.count) {
        summarise(measure);
    }
    if (measure->samples.count)
        fill(measure, STAT_SAMPLES, (double)measure->samples.count);
    if (has(measure, STAT_STDEV) && has(measure, STAT_MEAN) && is_good(measure->stats[STAT_MEAN]))
        fill(measure, STAT_STDEV_RELATIVE, measure->stats[STAT_STDEV] / measure->stats[STAT_MEAN]);
}

static MetricDraft *declare(Builder *builder, MetricInfo info) {
    MetricDraft *metric = builder_metric(builder, info.name);
    info.name = metric->info->name;
    *metric->info = info;
    return metric;
}

void measure_deliver(Measure *measure, Builder *builder, bool with_samples) {
    complete(measure);
    if (!measure->metric)
        measure->metric = declare(builder, measure->info);
    MetricDraft *metric = measure->metric;
    for (Stat stat = 0; stat < STAT_COUNT; stat++)
        if (has(measure, stat))
            builder_set_stat(builder, metric, stat, measure->stats[stat]);
    if (with_samples && measure->samples.count > 1)
        builder_set_source(
            builder, metric, SAMPLE_TIMES,
            (SampleSource){NULL, measure->samples.items, (int64_t)measure->samples.count});
}

static bool deliver_state(Catalog *catalog, Builder *builder, const CatalogState *state,
                          Error *error) {
    for (size_t i = 0; i < state->axes.count; i++) {
        const Setting *axis = &state->axes.items[i];
        if (!builder_set_axis(builder, axis->name, axis->kind, axis->text))
            return fail(error, TOO_MANY_AXES);
        if (!axis->identifies)
            builder_mark_descriptive(builder, axis->name);
    }
    for (size_t i = 0; i < state->measures.count; i++) {
        Measure *measure = state->measures.items[i];
        measure_deliver(measure, builder, true);
        catalog->has_lone_time |=
            measure->info.preference && has(measure, STAT_VALUE) && !state->skip_reason;
    }
    builder_end_state(builder, NO_DEVICE, state->skip_reason, true);
    return true;
}

static int by_place_then_rank(const void *a, const void *b) {
    const CatalogState *left = *(CatalogState *const *)a, *right = *(CatalogState *const *)b;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

bool catalog_deliver(Catalog *catalog, Builder *builder, Error *error) {
    for (size_t b = 0; b < catalog->benchmarks.count; b++) {
        CatalogBenchmark *benchmark = catalog->benchmarks.items[b];
        vec_sort(&benchmark->states, by_place_then_rank);
        for (size_t s = 0; s < benchmark->states.count; s++)
            if (!deliver_state(catalog, builder, benchmark->states.items[s], error))
                return false;
        builder_end_benchmark(builder, benchmark->name);
    }
    if (catalog->spoilt_lists)
        builder_warn(
            builder,
            "%s: lists of samples that hold something other than numbers are left out (%zu)",
            builder->result->path, catalog->spoilt_lists);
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
    map_release(&catalog->twins_by_name);
    map_release(&catalog->measures_by_key);
    arena_release(&catalog->arena);
}
