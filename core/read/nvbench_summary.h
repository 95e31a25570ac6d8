// Turns NVBench's flat, tagged summaries into metrics: "nv/cold/time/gpu/median" is the median
// of "nv/cold/time/gpu". It borrows the builder and the cursor.
#pragma once

#include "core/base/number.h"
#include "core/model/builder.h"
#include "core/read/json.h"

typedef struct {
    Builder *builder;
    Json *json;
    Map tags;
    Arena arena;
    size_t state; // counts from 1
    size_t bad_numbers;
} Summaries;

// Reads one state's list into the builder. Returns false, with the cursor failed, on a bad one.
bool summaries_read(Summaries *summaries, const cJSON *list);
void summaries_release(Summaries *summaries);

// A string as it is, or a plain number or boolean spelled into `spare`; NULL for anything else.
const char *scalar_text(const cJSON *value, Label *spare);
