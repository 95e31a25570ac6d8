// Keeps the inspection of the current row. A row with very many samples is read by a worker, so
// that keys stay quick; until that is done its inspection is pending. All zeros is a new one.
#pragma once

#include "core/base/pool.h"
#include "ui/inspection.h"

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
