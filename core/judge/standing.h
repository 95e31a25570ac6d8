// One state in each of three or more variants: which is best, and which of the others the judgement
// of a pair would call, or suspect to be, slower than that one. A state has a row, here called a
// pair, for the baseline against each other variant, where either has it; in a search, only where
// that variant has it. Standings live in the arena of those rows.
#pragma once

#include "core/judge/entry.h"

#define NO_VARIANT SIZE_MAX

typedef struct Standing {
    Entry *entries; // by ascending variant: the baseline, and each that has a pair
    size_t count;
    const Entry *baseline;
    const Entry *best; // NULL if none measured the state
    size_t measured;   // the entries that have a centre
    size_t beaten;     // of those
    double tolerance;  // as in Judgement, at the best's centre
    size_t benchmarks; // in the whole comparison, as in NoiseModel
    const MetricInfo *metric;
    const Row *first; // the pair that stands for them all in a view
    const Row *worst; // that with the gravest verdict, for what can show only one
    bool has_failure, has_bad_sidecar;
    bool all_lost_runs; // each variant that has a value lacks it in some run
} Standing;

typedef struct {
    Standing *items;
    size_t count;
    uint64_t fit; // a hash of the models and the lost rounds that they were last measured by
} Standings;

// For groups whose rows have been measured, which it points to their standings. May read sidecars.
Standings standings_of(const Groups *groups, int jobs, Arena *arena);
// Once the groups have had the same models applied, which are by variant.
void standings_apply_noise(Standings *all, const Groups *groups, const NoiseModel *models);
// Once the groups have been judged.
void standings_judge(const Standings *all, int jobs);

// NULL if the variant is not the baseline, and has no pair.
const Entry *standing_entry(const Standing *standing, size_t variant);

// A variant that failed has taken part, and lost.
static inline bool standing_is_contested(const Standing *standing) {
    return standing->measured > (standing->has_failure ? 0 : 1);
}

static inline size_t standing_best(const Standing *standing) {
    return standing->best ? standing->best->variant : NO_VARIANT;
}

bool standing_is_tie(const Standing *standing, size_t variant);
// NAN if the variant has none.
double standing_center(const Standing *standing, size_t variant);
// Against the baseline, which is SAME as itself. STATUS_COUNT if neither has the state.
Status standing_status(const Standing *standing, size_t variant);
// Likewise, as a fraction; or NAN.
double standing_diff(const Standing *standing, size_t variant);

// A copy in the arena, as if only some runs had been made: with `is_held_out`, those whose number
// leaves this remainder when divided by `folds`, and else the others.
const Standing *standing_of_fold(const Standing *standing, size_t fold, size_t folds,
                                 bool is_held_out, Arena *arena);

// These suit any row. One that is not of variants is its state's only pair.

static inline bool row_is_first(const Row *row) {
    return !row->standing || row->standing->first == row;
}

static inline size_t row_pair_count(const Row *row) {
    return row->standing ? row->standing->count - 1 : 1;
}

static inline const Row *row_pair(const Row *row, size_t index) {
    if (!row->standing)
        return row;
    const Entry *entry = &row->standing->entries[index];
    return entry[entry >= row->standing->baseline].pair;
}

// A state's pairs lie far apart, so a pass over thousands is bound by memory latency.
PREFETCHER pairs_prefetch(const Row *row, size_t index) {
    if (index + ROWS_AHEAD < row_pair_count(row))
        mem_prefetch(row_pair(row, index + ROWS_AHEAD), offsetof(Row, judgement.worsening));
}

static inline const Row *row_worst_pair(const Row *row) {
    return row->standing ? row->standing->worst : row;
}
