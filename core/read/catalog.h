// For formats that list measurements flat and in any order: gathers them by benchmark and state,
// and then hands them to a Builder. All zeros is an empty one. Every argument is copied.
#pragma once

#include "core/model/builder.h"

typedef struct CatalogState CatalogState;
typedef struct CatalogBenchmark CatalogBenchmark;

// What one state has recorded of one metric.
typedef struct {
    MetricInfo info;
    MetricDraft *metric; // the builder's, which measure_deliver looks up if this is NULL
    VEC(double) samples;
    uint16_t recorded;
    double stats[STAT_COUNT];
} Measure;

typedef struct {
    Arena arena;
    Map benchmarks_by_name, states_by_key, twins_by_name, measures_by_key;
    VEC(CatalogBenchmark *) benchmarks;
    size_t spoilt_lists; // of samples, left out because they hold other things too
    bool has_lone_time;  // set by catalog_deliver: some state's time is a single number
} Catalog;

// The state with this key, which is unique in the file; NULL until it has been added.
CatalogState *catalog_find(const Catalog *catalog, const char *key);
// A NULL key adds a state that is never found again.
CatalogState *catalog_add(Catalog *catalog, const char *benchmark, const char *key);
// States of one name pair by their order, so they are delivered together, by rising rank.
void catalog_rank_twin(Catalog *catalog, CatalogState *state, const char *name, double rank);
void catalog_set_axis(Catalog *catalog, CatalogState *state, const char *name, ValueKind kind,
                      const char *text, bool identifies);
// The first reason counts.
void catalog_skip(Catalog *catalog, CatalogState *state, const char *reason);
Measure *catalog_measure(Catalog *catalog, CatalogState *state, MetricInfo info);
void measure_set(Measure *measure, Stat stat, double value);

// Adds it to the builder's current state. Statistics that it lacks are worked out from its samples,
// and one sample is a lone number.
void measure_deliver(Measure *measure, Builder *builder, bool with_samples);
// Fails if a benchmark has too many axes.
bool catalog_deliver(Catalog *catalog, Builder *builder, Error *error);
void catalog_release(Catalog *catalog);
