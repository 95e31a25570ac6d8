// Reads formats that list their measurements flat and in any order. A Catalog gathers them by
// benchmark and state, and then hands them to a Builder. It copies every argument, and owns the
// states and measures that it returns.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"
#include "core/read/reader.h"

typedef struct CatalogState CatalogState;
typedef struct CatalogBenchmark CatalogBenchmark;

// See Axis.
typedef enum { AXIS_IDENTIFYING, AXIS_DESCRIPTIVE, AXIS_SETTING } AxisRole;

// What one state has recorded of one metric.
typedef struct {
    MetricInfo info;
    MetricDraft *metric; // the builder's, which measure_emit looks up if this is NULL
    VEC(double) samples;
    uint32_t gaps; // as in Metric
    uint16_t recorded;
    double stats[STAT_COUNT];
} Measure;

typedef struct {
    Arena arena;
    Buf key;
    Map benchmarks_by_name, states_by_key, first_states_by_name, measures_by_key;
    VEC(CatalogBenchmark *) benchmarks;
    size_t invalid_lists; // lists of samples left out because they hold more than numbers
    bool has_single_time; // some state's time is a single number
} Catalog;

// The state with this key, which is unique in the file; NULL until it has been added.
CatalogState *catalog_find(const Catalog *catalog, const char *key);
// A NULL key adds a state that is never found again.
CatalogState *catalog_add(Catalog *catalog, const char *benchmark, const char *key);
// Names the state. States with duplicate names are matched by their order, so they are emitted
// together, by rising rank.
void catalog_rank_duplicate(Catalog *catalog, CatalogState *state, const char *name, double rank);
void catalog_set_axis(Catalog *catalog, CatalogState *state, const char *name, ValueKind kind,
                      const char *text, AxisRole role);
// Keeps the first label that is neither NULL nor empty.
void catalog_set_label(Catalog *catalog, CatalogState *state, const char *label);
// Marks the state as skipped. If it is called again, the first reason is kept.
void catalog_skip(Catalog *catalog, CatalogState *state, const char *reason, bool is_error);
Measure *catalog_measure(Catalog *catalog, CatalogState *state, MetricInfo info);
void measure_set(Measure *measure, Stat stat, double value);
// Whether no sample is zero or negative.
bool measure_is_positive(const Measure *measure);

// Whether its samples are to be judged, and not just their summaries.
bool measure_keeps_samples(const Measure *measure);

// Hands everything to the builder, as run on one device. Fails if a benchmark has too many axes.
bool catalog_emit(Catalog *catalog, Builder *builder, int device, Error *error);
void catalog_release(Catalog *catalog);

// Adds the measure to the builder's current state. Statistics that it lacks are computed from its
// samples; a single sample is recorded as a value with no spread.
void measure_emit(Measure *measure, Builder *builder, bool with_samples);

// Google Benchmark's and pytest-benchmark's files share a layout: a record of the machine, and a
// flat list called "benchmarks". This describes what differs between them.
typedef struct {
    Tool tool;
    const char *machine;               // the name of the machine's record
    const char *const *machine_fields; // those compared between runs; ends with NULL
    const char *lone_advice;           // shown if a time was measured only once
    bool (*recognises)(const cJSON *first_row);
    // False, with the cursor failed, for a bad row.
    bool (*read_row)(Json *json, Catalog *catalog, const cJSON *row);
} FlatFormat;

// Does the work of a Reader for such a format.
ReadOutcome flat_read(const FlatFormat *format, Json *json, Builder *builder);
