// What the unit tests share: seeded randomness, and rows made from samples without any file.
#pragma once

#include "core/model/builder.h"
#include "core/session/file_rows.h"

#include <criterion/criterion.h>

typedef struct {
    uint64_t state;
} Random;

// In [0, 1).
double random_real(Random *random);
size_t random_below(Random *random, size_t bound);

// Frees the text, and fails the test unless it is a result.
Result *result_from_text(char *text);

enum { MOST_SAMPLES = 400 };

// One side of a row. Its summaries are worked out from the times.
typedef struct {
    double times[MOST_SAMPLES];
    size_t count;
    double clock;        // the mean; 0 if none was recorded
    double sample_clock; // that of every sample; 0 if none was declared
    bool hides_times;
    unsigned omitted;    // a bit for each Stat to leave out
    unsigned overridden; // a bit for each Stat to take from `stats`
    double stats[STAT_COUNT];
    const char *skip_reason;
} Measurement;

// 101 times, evenly spread over center * (1 +- spread), at a clock of 1 GHz.
Measurement measurement(double center, double spread);
void measurement_set(Measurement *measurement, Stat stat, double value);
// Fills in the statistics up to STAT_CLOCK, ignoring `omitted` and `overridden`.
void measurement_summarise(Measurement measurement, double stats[STAT_COUNT]);

Verdict judge(const Measurement *ref, const Measurement *cmp, const Rule *rule,
              Thresholds thresholds);

// A pair of results and their rows, for a test that needs more than the verdict.
typedef struct {
    Result *results[SIDE_COUNT];
    FileRows *rows;
    Row *row;
} Judged;

Judged judged_new(const Measurement *ref, const Measurement *cmp, Criteria criteria);
void judged_release(Judged *judged);
