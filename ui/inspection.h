// A close look at one row: its samples, and its verdict worked out again with all the evidence.
// It keeps the samples of the latest row only, which bounds the explorer's memory for them.
#pragma once

#include "core/chart/histogram.h"
#include "core/judge/evidence.h"
#include "core/judge/sheet.h"
#include "core/judge/symptoms.h"

// All zeros is an empty one. Owns the samples, and borrows from the row's results.
typedef struct {
    Row row; // a copy
    Checks checks;
    struct {
        Verdict verdict;
        Checks checks;
    } by_rule[RULE_COUNT];
    Symptoms symptoms[SIDE_COUNT];
    Samples samples;
    double ticks[SCALE_COUNT];
    bool is_current; // clear it when the criteria change
    bool is_pending; // it has the row's verdicts, and at most borrows the times
    bool is_at_odds; // with the table's verdict, so the sidecars have changed since that
} Inspection;

void inspection_update(Inspection *inspection, const Row *row, const Criteria *criteria);
// Finds the row's samples, and reads none.
void inspection_start(Inspection *inspection, const Row *row);
// Makes it a pending one.
void inspection_await(Inspection *inspection, const Row *row, const Criteria *criteria);
bool inspection_is_of(const Inspection *inspection, const Row *row);
void inspection_release(Inspection *inspection);

// A state against itself, as in a result that is only browsed.
bool inspection_is_one_sided(const Inspection *inspection);
// Of the samples, which for a rate are those of its time.
Unit inspection_unit(const Inspection *inspection);
bool inspection_has_samples(const Inspection *inspection, Scale scale);
Histogram inspection_histogram(const Inspection *inspection, HistogramStyle style);
