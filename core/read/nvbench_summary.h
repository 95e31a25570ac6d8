// Turns NVBench's flat, tagged summaries into metrics: "nv/cold/time/gpu/median" is the median
// of "nv/cold/time/gpu". It borrows the builder and the cursor.
#pragma once

#include "core/model/builder.h"
#include "core/read/json.h"

typedef struct Shortcut Shortcut;

typedef struct {
    Builder *builder;
    Json *json;
    Map tags;
    Arena arena;
    VEC(Shortcut) shortcuts; // one for each summary of the state that cJSON last parsed
    const char *learnt_from; // where that state is in the text
    size_t state;            // counts from 1
    size_t bad_numbers;
    double scale; // of the summary being read
} Summaries;

// Reads one state's summaries into the builder. Returns false, with the cursor failed, on a bad
// one.
bool summaries_read(Summaries *summaries, const cJSON *state);
void summaries_release(Summaries *summaries);
