// What Google Benchmark's and pytest-benchmark's files have in common: a record of the machine,
// and a flat list called "benchmarks". The formats are static data.
#pragma once

#include "core/read/catalog.h"
#include "core/read/json.h"
#include "core/read/reader.h"

typedef struct {
    Tool tool;
    const char *machine;               // the member that describes it
    const char *const *machine_fields; // the ones that should not differ; ends with NULL
    const char *lone_advice;           // for a time that was measured once
    bool (*recognises)(const cJSON *first_row);
    // False, with the cursor failed, for a bad row.
    bool (*read_row)(Json *json, Catalog *catalog, const cJSON *row);
} FlatFormat;

ReadOutcome flat_read(const FlatFormat *format, Json *json, Builder *builder);
