// Turns NVBench's flat, tagged summaries into metrics: "nv/cold/time/gpu/median" is the median
// of "nv/cold/time/gpu". It borrows the builder and the cursor.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"

#define GPU_TIME "nv/cold/time/gpu"
#define CPU_ONLY_TIME "nv/cpu_only/time/cpu"

typedef struct CachedSummary CachedSummary;

typedef struct {
    Builder *builder;
    Json *json;
    Map tags;
    VEC(CachedSummary) cached; // one for each summary of the state that cJSON last parsed
    const char *cached_state;  // where that state is in the text
    size_t last_slot;          // of the latest cached summary, where the search for the next starts
    size_t state;              // the number of the current state, from 1
    size_t bad_numbers;
    double scale; // multiplies the summary being read, to turn percentages into fractions
} Summaries;

// Reads one state's summaries into the builder. Returns false, with the cursor failed, on a bad
// one.
bool summaries_read(Summaries *summaries, const cJSON *state);
// Makes it the current state's GPU time, unless the state has one.
void summaries_add_warm_up(Summaries *summaries, double seconds);
void summaries_release(Summaries *summaries);

// Before JSON 1.0.0 a collection could be an object keyed by name, where today it is a list.
// These two take either. The first entry is NULL for any other value.
const cJSON *first_entry(const cJSON *collection);
// The entry's key in its object, or else its "name"; or NULL.
const char *entry_name(const cJSON *entry);
// The kind of an axis's values, by its "type", which may be NULL.
ValueKind nvbench_axis_kind(const char *type);
