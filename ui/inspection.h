// A close look at one row: its samples, and its verdict worked out again with all the evidence.
// It keeps the samples of the latest row only, which bounds the explorer's memory for them.
#pragma once

#include "core/base/pool.h"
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
    bool is_current;           // clear it when the criteria change
    bool is_pending;           // it has the row's verdicts, and at most borrows the times
    bool disagrees_with_table; // with the table's verdict, so the sidecars have changed since that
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

// Keeps the inspection of the current row. A row with very many samples is read by a worker, so
// that keys stay quick; until that is done its inspection is pending. All zeros is a new one.

typedef struct {
    Inspection inspection;
    Pool *pool; // made when it is first needed
    // The worker is reading through a row, so the comparison must not collect, which may free it.
    bool is_busy;
    bool is_outdated; // the criteria have changed since the worker began
} Inspector;

// Makes `inspection` that of the row.
void inspector_look(Inspector *inspector, const Row *row, const Criteria *criteria);
void inspector_rejudge(Inspector *inspector);
// Readable when inspector_collect has something to do; negative unless it is busy.
int inspector_fd(const Inspector *inspector);
// Takes in the worker's inspection, without blocking. Returns whether there was one.
bool inspector_collect(Inspector *inspector);
void inspector_wait(Inspector *inspector);
// Waits for the worker.
void inspector_release(Inspector *inspector);
