// An inspection is one row in detail: its samples, and its verdict worked out again with all the
// evidence. The Inspector keeps that of the current row only, which bounds the memory for samples.
#pragma once

#include "core/base/pool.h"
#include "core/chart/sample_chart.h"
#include "core/judge/evidence.h"
#include "core/judge/samples.h"
#include "core/session/comparison.h"
#include "core/session/file_rows.h"

// All zeros is an empty one. Owns the samples, and borrows from the row's results.
typedef struct {
    Row row;            // a copy
    Evidence *evidence; // owned, and lent to the row; NULL until it is gathered
    Checks checks;
    struct {
        Verdict verdict;
        Checks checks;
    } by_rule[RULE_COUNT];
    Symptoms symptoms[SIDE_COUNT];
    Samples samples;
    double ticks[SCALE_COUNT];
    bool is_current;           // clear it when the criteria change
    bool is_pending;           // the worker has not finished; any times are borrowed from it
    bool disagrees_with_table; // the sidecars have changed since the table was judged
} Inspection;

// Makes it the inspection of the row, reading the samples on this thread if it lacks them.
void inspection_update(Inspection *inspection, const Row *row, const Criteria *criteria);
void inspection_release(Inspection *inspection);

// Whether the samples just read cannot be those that the table's row was judged by.
bool inspection_contradicts(const Inspection *inspection, const Row *row);
// Whether the row compares a state with itself, as when a single result is browsed.
bool inspection_is_one_sided(const Inspection *inspection);
// The unit of the samples. A rate's samples are the times that it was derived from.
Unit inspection_unit(const Inspection *inspection);
bool inspection_has_samples(const Inspection *inspection, Scale scale);
Histogram inspection_histogram(const Inspection *inspection, HistogramStyle style);

// A row with very many samples is read by a worker thread, so that keys stay quick. Until that is
// done, its inspection is pending. All zeros is a new Inspector.
typedef struct {
    Inspection inspection;
    RowsRef *rows;    // owned reference, which keeps alive what the inspection borrows; or NULL
    Pool *pool;       // made when it is first needed
    bool is_busy;     // the worker is reading a row
    bool is_outdated; // the criteria have changed since the worker began
} Inspector;

// Makes `inspection` that of the row, which is one of `rows`. Takes its own reference to them.
void inspector_select(Inspector *inspector, RowsRef *rows, const Row *row,
                      const Criteria *criteria);
void inspector_rejudge(Inspector *inspector);
// Readable when inspector_collect has something to do; negative unless it is busy.
int inspector_fd(const Inspector *inspector);
// Takes in the worker's inspection, without blocking. Returns whether there was one.
bool inspector_collect(Inspector *inspector);
void inspector_wait(Inspector *inspector);
// Waits for the worker.
void inspector_release(Inspector *inspector);
